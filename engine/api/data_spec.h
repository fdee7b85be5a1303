#pragma once

#include <cstdint>
#include <vector>

#include "api/byte_string.h"
#include "data/data_spec.h"

namespace tabboost::api {

// A DataSpec without its strings, which is all that prediction needs.
struct DataShape {
  Task task = Task::Regression;
  size_t classCount = 0;
  // Dictionary-encoded: column c has the kind kinds[kindIndices[c]].
  std::vector<ColumnKind> kinds;
  std::vector<uint32_t> kindIndices;
  // [column]
  std::vector<uint32_t> categoryCounts;
};

// Concatenated UTF-8 strings: string i ends at offset ends[i].
struct PackedStrings {
  ByteString bytes;
  std::vector<uint32_t> ends;
};

// Every name, class and category of the result is an empty string.
DataSpec createUnnamedDataSpec(const DataShape& shape);

// `strings` holds each class as JSON, the `targetCount` target names, and then each column's name, format
// (as a model file stores it) and categories.
DataSpec createDataSpec(const DataShape& shape, size_t targetCount, const PackedStrings& strings);

}  // namespace tabboost::api
