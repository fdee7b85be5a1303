#pragma once

#include <algorithm>
#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/thread_pool.h"

namespace tabboost {

enum class ValueType : uint8_t { UInt8, Float32, Float64 };

// Training and prediction both clamp infinite values to the finite range.
inline double clampToFinite(double value) { return std::clamp(value, -DBL_MAX, DBL_MAX); }

// A view of one numeric column. Copies share the underlying buffer.
struct Column {
  ValueType type = ValueType::Float64;
  const void* values = nullptr;
  // In elements. Greater than 1 for a column of a row-major matrix.
  size_t stride = 1;
  // A sparse column stores values only for `rowIndices` (ascending). All other rows are 0.
  bool isSparse = false;
  std::span<const uint32_t> rowIndices;
  std::shared_ptr<const void> owner;

  static Column fromValues(std::vector<double> values);

  // Calls visitor with `values` as a pointer to its real type.
  template <class Visitor>
  decltype(auto) visitValues(const Visitor& visitor) const {
    if (type == ValueType::UInt8) return visitor(static_cast<const uint8_t*>(values));
    if (type == ValueType::Float32) return visitor(static_cast<const float*>(values));
    return visitor(static_cast<const double*>(values));
  }

  // Copy a contiguous row range, or arbitrary rows. Infinities are clamped to +/-DBL_MAX, so that a finite
  // threshold exists between any two values.
  void readRows(size_t firstRow, std::span<double> out) const;
  void gatherRows(std::span<const uint32_t> rows, double* out) const;
};

struct Table {
  size_t rowCount = 0;
  std::vector<Column> columns;

  static Table fromMatrix(ValueType type, const std::shared_ptr<const void>& values, size_t rowCount,
                          size_t columnCount);
  // Converts a CSR matrix to sparse columns. Rejects column indices that are out of range or duplicated.
  static Table fromSparseRows(std::span<const uint32_t> rowStarts, std::span<const uint32_t> indices,
                              const Column& values, size_t columnCount, ThreadPool& pool);
};

}  // namespace tabboost
