#pragma once

#include <string_view>
#include <vector>

namespace tabboost {

// Views into the scanned text. `name` excludes its quotes, and `value` is unparsed JSON.
struct JsonMember {
  std::string_view name;
  std::string_view value;
};

// Locates the top-level members of a JSON object without parsing their values. nlohmann_json cannot skip a
// value or return its source text, and a model file needs both: `trees` is a string of many megabytes, and
// `details` is kept verbatim. Throws InvalidModel if the text is truncated or exceeds kMaxJsonDepth.
std::vector<JsonMember> scanJsonObject(std::string_view text);

// The value of the first member with that name, or an empty view.
std::string_view findMemberText(const std::vector<JsonMember>& members, std::string_view name);

}  // namespace tabboost
