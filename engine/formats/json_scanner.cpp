#include "formats/json_scanner.h"

#include <algorithm>

#include "base/model_error.h"
#include "formats/json.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

size_t findClosingQuote(std::string_view text, size_t openingOffset) {
  for (size_t offset = openingOffset;;) {
    offset = text.find('"', offset + 1);
    checkModel(offset != std::string_view::npos, "the JSON is truncated inside a string");
    const size_t backslashCount = offset - 1 - text.find_last_not_of('\\', offset - 1);
    if (backslashCount % 2 == 0) return offset;
  }
}

JsonMember scanMember(std::string_view text) {
  checkModel(text.starts_with('"'), "a JSON member has no name");
  const size_t nameEnd = findClosingQuote(text, 0);
  const std::string_view remainder = stripWhitespace(text.substr(nameEnd + 1));
  checkModel(remainder.starts_with(':'), "a JSON member has no colon after its name");
  return {text.substr(1, nameEnd - 1), stripWhitespace(remainder.substr(1))};
}

}  // namespace

std::vector<JsonMember> scanJsonObject(std::string_view text) {
  text = stripWhitespace(text);
  checkModel(text.starts_with('{'), "the file is not a JSON object");
  std::vector<JsonMember> members;
  size_t depth = 0;
  size_t memberStart = 1;
  for (size_t offset = 0; offset < text.size(); offset++) {
    const char character = text[offset];
    if (character == '"') offset = findClosingQuote(text, offset);
    if ((character == '{' || character == '[') && ++depth > kMaxJsonDepth) throwJsonTooDeep();
    if (character == '}' || character == ']') depth--;
    if (depth > 1 || (depth == 1 && character != ',')) continue;
    const std::string_view member = stripWhitespace(text.substr(memberStart, offset - memberStart));
    if (depth == 1 || !member.empty()) members.push_back(scanMember(member));
    memberStart = offset + 1;
    if (depth == 0) {
      if (character != '}' || memberStart != text.size())
        throwInvalidModel("the JSON is malformed at byte offset ", offset);
      return members;
    }
  }
  throwInvalidModel("the JSON is truncated");
}

std::string_view findMemberText(const std::vector<JsonMember>& members, std::string_view name) {
  const auto match = std::ranges::find(members, name, &JsonMember::name);
  return match == members.end() ? std::string_view{} : match->value;
}

}  // namespace tabboost
