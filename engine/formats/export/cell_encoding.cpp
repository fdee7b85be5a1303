#include "formats/export/cell_encoding.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/text_utils.h"

namespace tabboost {
namespace {

using CategoryCodeMap = std::map<std::string, uint32_t>;

std::string toAsciiLowercase(std::string text) {
  for (char& character : text) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character + 'a' - 'A');
  }
  return text;
}

std::optional<double> parseFiniteNumber(const std::string& text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

// The ways in which the target languages print the same boolean or number.
std::vector<std::string> listLiteralAliases(const std::string& category, size_t categoryCount) {
  static const std::array<std::vector<std::string>, 2> kBooleanAliases{
      {{"true", "yes", "t", "y", "1", "1.0"}, {"false", "no", "f", "n", "0", "0.0"}}};
  for (const auto& aliases : kBooleanAliases) {
    if (categoryCount <= 2 && std::ranges::count(aliases, toAsciiLowercase(category)) > 0) return aliases;
  }
  const std::optional<double> number = parseFiniteNumber(category);
  if (!number) return {};
  if (std::abs(*number) >= 1e15 || *number != std::floor(*number)) return {formatRoundTrip(*number)};
  const std::string digits = concat(static_cast<int64_t>(*number));
  return {digits, digits + ".0"};
}

// An ambiguous alias, such as 7 for both 07 and 007, is omitted.
void addLiteralAliases(const std::vector<std::string>& categories, CategoryCodeMap& codes) {
  std::multimap<std::string, uint32_t> candidates;
  for (uint32_t code = 0; code < categories.size(); code++) {
    for (const std::string& alias : listLiteralAliases(categories[code], categories.size()))
      candidates.emplace(alias, code);
  }
  for (const auto& [alias, code] : candidates) {
    if (candidates.count(alias) == 1) codes.emplace(alias, code);
  }
}

}  // namespace

CellEncoding::CellEncoding(const ColumnSpec& column) {
  const ColumnFormat& format = column.getFormat();
  if (format.otherCategoryCode && *format.otherCategoryCode < column.categories.size())
    otherCode = static_cast<int32_t>(*format.otherCategoryCode);
  for (const std::string& token : format.missingTokens) {
    if (const auto number = parseFiniteNumber(token)) missingValues.push_back(*number);
  }

  CategoryCodeMap exactCodes;
  CategoryCodeMap lowercaseCodes;
  for (uint32_t code = 0; code < column.categories.size(); code++) {
    exactCodes.emplace(column.categories[code], code);
    ignoresCase &= lowercaseCodes.emplace(toAsciiLowercase(column.categories[code]), code).second;
  }
  CategoryCodeMap& codes = ignoresCase ? lowercaseCodes : exactCodes;
  const auto toKey = [this](const std::string& text) { return ignoresCase ? toAsciiLowercase(text) : text; };
  for (const auto& [alias, category] : format.categoryAliases) {
    if (const auto match = codes.find(toKey(category)); match != codes.end())
      codes.emplace(toKey(alias), match->second);
  }
  addLiteralAliases(column.categories, codes);
  categoryCodes.assign(codes.begin(), codes.end());
}

OrderedJson serializeCellEncoding(const ColumnSpec& column) {
  const CellEncoding encoding(column);
  OrderedJson object;
  object["name"] = column.name;
  object["kind"] = kColumnKindNames[static_cast<size_t>(column.kind)];
  if (column.kind == ColumnKind::Category) {
    object["ignoresCase"] = encoding.ignoresCase;
    object["other"] = encoding.otherCode;
    object["codes"] = encoding.categoryCodes;
  } else {
    object["missing"] = toJsonNumbers(encoding.missingValues);
  }
  return object;
}

OrderedJson serializeCellEncodings(const Schema& schema) {
  OrderedJson array = OrderedJson::array();
  for (const ColumnSpec& column : schema) array.push_back(serializeCellEncoding(column));
  return array;
}

}  // namespace tabboost
