#pragma once

// Helpers over nlohmann_json, through which every format reads and writes its JSON.

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tabboost {

// For parsing: it finds a member in logarithmic time.
using Json = nlohmann::json;
// For writing: it keeps members in insertion order, and finds one in linear time.
using OrderedJson = nlohmann::ordered_json;

// Serializes without whitespace. Doubles round-trip exactly, and invalid UTF-8 becomes U+FFFD.
template <class JsonType>
std::string dumpJson(const JsonType& value) {
  return value.dump(-1, ' ', false, JsonType::error_handler_t::replace);
}

// A JSON string literal of at most 160 bytes of `text`, for an error message.
std::string quoteForMessage(std::string_view text);

// A number that serializes as JavaScript writes it: 3, not 3.0. Above 2^53 it remains a double, because
// Python would parse the digits as an exact integer.
OrderedJson toJsonNumber(double value);
OrderedJson toJsonNumbers(std::span<const double> values);

// Copying and serializing a JSON value are recursive, so the depth of untrusted input is limited.
constexpr size_t kMaxJsonDepth = 64;
[[noreturn]] void throwJsonTooDeep();

// Null if `object` is not an object or has no such member.
const Json& getJsonMember(const Json& object, std::string_view name);

// The functions below throw InvalidModel for unexpected input. `name` identifies the value in the message.

Json parseJsonText(std::string_view text, std::string_view name);
double parseJsonNumber(const Json& value, std::string_view name);
// An integer in [0, limit).
uint32_t parseJsonIndex(const Json& value, size_t limit, std::string_view name);
const std::string& parseJsonString(const Json& value, std::string_view name);
const Json::array_t& parseJsonArray(const Json& value, std::string_view name);
const Json::object_t& parseJsonObject(const Json& value, std::string_view name);
std::vector<std::string> parseJsonStringArray(const Json& value, std::string_view name);
// The index of the string in `choices`.
size_t parseJsonChoice(const Json& value, std::span<const std::string_view> choices, std::string_view name);

// `choices` is in the order of the enumerators.
template <class Enum>
Enum parseJsonEnum(const Json& value, std::span<const std::string_view> choices, std::string_view name) {
  return static_cast<Enum>(parseJsonChoice(value, choices, name));
}

}  // namespace tabboost
