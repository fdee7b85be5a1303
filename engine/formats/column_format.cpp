#include "formats/column_format.h"

#include <array>
#include <charconv>

#include "base/model_error.h"
#include "formats/json.h"

namespace tabboost {
namespace {

constexpr std::array<std::string_view, 2> kDecimalSeparatorNames{".", ","};
constexpr std::array<std::string_view, 3> kDateOrderNames{"dmy", "mdy", "ymd"};
constexpr std::array<std::string_view, 2> kMagnitudeHintNames{"small", "whole"};

const Json::array_t& parseJsonPair(const Json& value, std::string_view memberName) {
  const Json::array_t& pair = parseJsonArray(value, memberName);
  if (pair.size() != 2)
    throwInvalidModel('"', memberName, "\" has an array of size ", pair.size(), "; expected 2");
  return pair;
}

void parseFormatMember(std::string_view name, const Json& value, ColumnFormat& format) {
  if (name == "decimal") {
    format.decimalSeparator =
        parseJsonEnum<ColumnFormat::DecimalSeparator>(value, kDecimalSeparatorNames, name);
  } else if (name == "dateOrder") {
    format.dateOrder = parseJsonEnum<ColumnFormat::DateOrder>(value, kDateOrderNames, name);
  } else if (name == "size") {
    format.magnitudeHint = parseJsonEnum<ColumnFormat::MagnitudeHint>(value, kMagnitudeHintNames, name);
  } else if (name == "unit") {
    format.unit = parseJsonString(value, name);
  } else if (name == "unmatchedRate") {
    format.unmatchedRate = parseJsonNumber(value, name);
  } else if (name == "missing") {
    format.missingTokens = parseJsonStringArray(value, name);
  } else if (name == "joined") {
    for (const Json& element : parseJsonArray(value, name)) {
      const Json::array_t& pair = parseJsonPair(element, name);
      format.categoryAliases.emplace_back(parseJsonString(pair[0], name), parseJsonString(pair[1], name));
    }
  } else if (name == "other") {
    format.otherCategoryCode = parseJsonIndex(value, INT32_MAX, name);
  } else if (name == "place") {
    const Json::array_t& pair = parseJsonPair(value, name);
    format.matrixPosition = {parseJsonIndex(pair[0], INT32_MAX, name),
                             parseJsonIndex(pair[1], INT32_MAX, name)};
  }
}

// Fast path for {"place":[index,count]}. That text differs for each column of a matrix with an ignored
// column, so interning does not help, and a DOM for each of 100,000 columns takes 0.2 s.
std::optional<ColumnFormat::MatrixPosition> matchPositionOnlyFormat(std::string_view text) {
  const auto consumeNumber = [&text](std::string_view prefix, uint32_t& number) {
    if (!text.starts_with(prefix)) return false;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    return error == std::errc{} && number < INT32_MAX;
  };
  ColumnFormat::MatrixPosition position;
  if (consumeNumber(R"({"place":[)", position.columnIndex) && consumeNumber(",", position.columnCount) &&
      text == "]}")
    return position;
  return std::nullopt;
}

}  // namespace

ColumnFormat parseColumnFormat(std::string_view text) {
  ColumnFormat format{.matrixPosition = matchPositionOnlyFormat(text)};
  if (text.empty() || format.matrixPosition) return format;
  const Json members = parseJsonText(text, "reading");
  for (const auto& [name, value] : parseJsonObject(members, "reading")) {
    if (!value.is_null()) parseFormatMember(name, value, format);
  }
  return format;
}

std::string serializeColumnFormat(const ColumnFormat& format) {
  OrderedJson members;
  if (const auto& position = format.matrixPosition)
    members["place"] = std::array{position->columnIndex, position->columnCount};
  if (!format.missingTokens.empty()) members["missing"] = format.missingTokens;
  if (format.unmatchedRate) members["unmatchedRate"] = toJsonNumber(*format.unmatchedRate);
  if (format.dateOrder) members["dateOrder"] = kDateOrderNames[static_cast<size_t>(*format.dateOrder)];
  if (format.unit) members["unit"] = *format.unit;
  if (!format.categoryAliases.empty()) members["joined"] = format.categoryAliases;
  if (format.magnitudeHint) members["size"] = kMagnitudeHintNames[static_cast<size_t>(*format.magnitudeHint)];
  if (format.decimalSeparator)
    members["decimal"] = kDecimalSeparatorNames[static_cast<size_t>(*format.decimalSeparator)];
  if (format.otherCategoryCode) members["other"] = *format.otherCategoryCode;
  return members.is_null() ? "" : dumpJson(members);
}

std::shared_ptr<const StoredColumnFormat> storeColumnFormat(const ColumnFormat& format) {
  return ColumnFormatPool().internFormat(serializeColumnFormat(format));
}

std::shared_ptr<const StoredColumnFormat> ColumnFormatPool::internFormat(std::string_view text) {
  if (text.empty()) return nullptr;
  if (const auto match = formats_.find(text); match != formats_.end()) return match->second;
  auto format = std::make_shared<const StoredColumnFormat>(
      StoredColumnFormat{parseColumnFormat(text), std::string(text)});
  formats_.emplace(format->json, format);
  return format;
}

}  // namespace tabboost
