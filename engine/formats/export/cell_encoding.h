#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data/schema.h"
#include "formats/json.h"

namespace tabboost {

// The tables with which exported code converts a column's cells to numbers, derived from its ColumnSpec.
struct CellEncoding {
  explicit CellEncoding(const ColumnSpec& column);

  // (text, code) for each category and each alias, such as "7.0" for "7". Sorted by text, for binary search.
  std::vector<std::pair<std::string, uint32_t>> categoryCodes;
  // True unless two categories differ only in ASCII case. If true, `categoryCodes` is in lowercase.
  bool ignoresCase = true;
  // The code of a number that is not a category, or -1 if such a number is a missing value.
  int32_t otherCode = -1;
  // The numbers that the user declared to be missing values.
  std::vector<double> missingValues;
};

// An element of the recipe's `cells`: the column's name, kind and CellEncoding.
OrderedJson serializeCellEncoding(const ColumnSpec& column);
OrderedJson serializeCellEncodings(const Schema& schema);

}  // namespace tabboost
