#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tabboost {

// Every cell reaches the engine as a number: a category as its index in `categories`, a date as milliseconds
// since the Unix epoch. NaN is a missing value or an unseen category.
enum class ColumnKind : uint8_t { Number, Category, Date };
constexpr std::array<std::string_view, 3> kColumnKindNames{"number", "category", "date"};

// How a column's text was parsed in training, so that prediction and the exports parse new data the same way.
// formats/column_format.h converts it to and from JSON.
struct ColumnFormat {
  enum class DecimalSeparator : uint8_t { Point, Comma };
  enum class DateOrder : uint8_t { DayMonthYear, MonthDayYear, YearMonthDay };
  enum class MagnitudeHint : uint8_t { SmallFractions, LargeIntegers };

  struct MatrixPosition {
    uint32_t columnIndex = 0;
    uint32_t columnCount = 0;

    bool operator==(const MatrixPosition&) const = default;
  };

  std::optional<DecimalSeparator> decimalSeparator;
  std::optional<DateOrder> dateOrder;
  // The range of the training values, which decides whether "1.234" in new data has a thousands separator.
  std::optional<MagnitudeHint> magnitudeHint;
  // The unit that the numbers were written with, such as "kg".
  std::optional<std::string> unit;
  // The expected fraction of non-missing cells in new data that are unseen categories or cannot be parsed.
  std::optional<double> unmatchedRate;
  // Strings that the user declared to be missing values.
  std::vector<std::string> missingTokens;
  // (alias, category) for each alias that case folding alone does not resolve.
  std::vector<std::pair<std::string, std::string>> categoryAliases;
  // In an imported model, the category code of every number that is not a listed category.
  std::optional<uint32_t> otherCategoryCode;
  // The column's position in the training matrix, if some of that matrix's columns were not features.
  std::optional<MatrixPosition> matrixPosition;

  bool operator==(const ColumnFormat&) const = default;
};

// A format with its JSON text, which is saved verbatim. Create one with formats/column_format.h.
struct StoredColumnFormat {
  ColumnFormat fields;
  std::string json;
};

struct ColumnSpec {
  std::string name;
  ColumnKind kind = ColumnKind::Number;
  std::vector<std::string> categories;
  // Null for the default format. Shared, because a wide table has many columns and few distinct formats.
  std::shared_ptr<const StoredColumnFormat> format;

  const ColumnFormat& getFormat() const {
    static const ColumnFormat kDefaultFormat;
    return format ? format->fields : kDefaultFormat;
  }
};

using Schema = std::vector<ColumnSpec>;

}  // namespace tabboost
