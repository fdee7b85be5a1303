#pragma once

// Helpers that embed a model's data in a larger text.

#include <string>
#include <string_view>

#include "base/error.h"
#include "formats/json.h"

namespace tabboost {

// Serializes as ASCII, with ' and < escaped too, so that no string in it can end a Python literal or a
// <script>.
inline std::string dumpEmbeddableJson(const OrderedJson& value) {
  std::string text;
  for (const char character : value.dump(-1, ' ', true, OrderedJson::error_handler_t::replace)) {
    if (character == '\'' || character == '<') {
      text += character == '<' ? "\\u003c" : "\\u0027";
    } else {
      text += character;
    }
  }
  return text;
}

// Fills the last array of `documentJson`, which must be empty, with one line of JSON for each tree.
// Serializing one tree at a time avoids a DOM of the whole model, which would be several times the size of
// the output.
template <class Serializer>
std::string insertTreeJson(std::string_view documentJson, size_t treeCount, const Serializer& serializeTree) {
  const size_t insertionOffset = documentJson.rfind("[]") + 1;
  std::string text(documentJson.substr(0, insertionOffset));
  for (size_t index = 0; index < treeCount; index++)
    text.append(index == 0 ? "\n" : ",\n").append(dumpJson(serializeTree(index)));
  text += documentJson.substr(insertionOffset);
  return text;
}

// Replaces the placeholder in the source of a file in runtime/.
inline std::string fillRuntimeTemplate(std::string_view source, std::string_view placeholder,
                                       std::string_view modelData) {
  const size_t offset = source.find(placeholder);
  return concat(source.substr(0, offset), modelData, source.substr(offset + placeholder.size()));
}

}  // namespace tabboost
