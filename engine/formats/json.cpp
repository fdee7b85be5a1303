#include "formats/json.h"

#include <algorithm>
#include <cmath>

#include "base/model_error.h"

namespace tabboost {
namespace {

bool isNestedDeeperThan(const Json& value, size_t maxDepth) {
  if (!value.is_structured()) return false;
  return maxDepth == 0 || std::any_of(value.begin(), value.end(), [maxDepth](const Json& child) {
           return isNestedDeeperThan(child, maxDepth - 1);
         });
}

[[noreturn]] void throwWrongJsonType(const Json& value, std::string_view name, const char* expectedType) {
  if (value.is_null()) throwInvalidModel('"', name, "\" is missing or null");
  throwInvalidModel('"', name, "\" has type ", value.type_name(), "; expected ", expectedType);
}

}  // namespace

std::string quoteForMessage(std::string_view text) { return dumpJson(Json(text.substr(0, 160))); }

OrderedJson toJsonNumber(double value) {
  const bool isNegativeZero = value == 0 && std::signbit(value);
  if (value != std::floor(value) || std::abs(value) > 0x1p53 || isNegativeZero) return value;
  return static_cast<int64_t>(value);
}

OrderedJson toJsonNumbers(std::span<const double> values) {
  OrderedJson array = OrderedJson::array();
  for (const double value : values) array.push_back(toJsonNumber(value));
  return array;
}

void throwJsonTooDeep() { throwInvalidModel("the JSON is nested more than ", kMaxJsonDepth, " levels deep"); }

const Json& getJsonMember(const Json& object, std::string_view name) {
  static const Json kNull;
  const auto member = object.find(name);
  return member == object.end() ? kNull : *member;
}

Json parseJsonText(std::string_view text, std::string_view name) {
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) throwInvalidModel('"', name, "\" is missing or is not valid JSON");
  if (isNestedDeeperThan(value, kMaxJsonDepth)) throwJsonTooDeep();
  return value;
}

double parseJsonNumber(const Json& value, std::string_view name) {
  if (!value.is_number()) throwWrongJsonType(value, name, "number");
  return value.get<double>();
}

uint32_t parseJsonIndex(const Json& value, size_t limit, std::string_view name) {
  if (!value.is_number()) throwWrongJsonType(value, name, "number");
  if (!value.is_number_integer() || value.get<int64_t>() < 0 || value.get<uint64_t>() >= limit)
    throwInvalidModel('"', name, "\" is ", dumpJson(value), "; expected an integer in [0, ", limit, ')');
  return value.get<uint32_t>();
}

const std::string& parseJsonString(const Json& value, std::string_view name) {
  if (!value.is_string()) throwWrongJsonType(value, name, "string");
  return value.get_ref<const std::string&>();
}

const Json::array_t& parseJsonArray(const Json& value, std::string_view name) {
  if (!value.is_array()) throwWrongJsonType(value, name, "array");
  return value.get_ref<const Json::array_t&>();
}

const Json::object_t& parseJsonObject(const Json& value, std::string_view name) {
  if (!value.is_object()) throwWrongJsonType(value, name, "object");
  return value.get_ref<const Json::object_t&>();
}

std::vector<std::string> parseJsonStringArray(const Json& value, std::string_view name) {
  std::vector<std::string> strings;
  for (const Json& element : parseJsonArray(value, name)) strings.push_back(parseJsonString(element, name));
  return strings;
}

size_t parseJsonChoice(const Json& value, std::span<const std::string_view> choices, std::string_view name) {
  const std::string& choice = parseJsonString(value, name);
  const auto match = std::ranges::find(choices, choice);
  if (match == choices.end())
    throwInvalidModel('"', name, "\" has the unknown value ", quoteForMessage(choice));
  return static_cast<size_t>(match - choices.begin());
}

}  // namespace tabboost
