#include "features/tile_copy.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/simd.h"

namespace tabboost {
namespace {

template <class From, class To>
TABBOOST_KERNEL void copyRows(const From* source, size_t stride, std::span<const uint32_t> rows, To* out) {
  for (size_t i = 0; i < rows.size(); i++) out[i] = static_cast<To>(source[rows[i] * stride]);
}

// Transposes four adjacent columns of a row-major matrix, in 4 x 4 blocks.
TABBOOST_KERNEL void transposeRows(const float* source, size_t stride, std::span<const uint32_t> rows,
                                   float* out, size_t outStride) {
  for (size_t i = 0; i < rows.size(); i += kLanes) {
    std::array<Float32x4, kLanes> block;
    for (size_t k = 0; k < kLanes; k++) {
      block[k] = Float32x4::load_unaligned(source + rows[std::min(i + k, rows.size() - 1)] * stride);
    }
    transposeLanes(block);
    for (size_t k = 0; k < kLanes; k++) block[k].store_unaligned(out + k * outStride + i);
  }
}

}  // namespace

template <class T>
size_t copyToTile(const Table& table, std::span<const uint32_t> columns, std::span<const uint32_t> rows,
                  T* out, size_t outStride) {
  const Column& column = table.columns[columns[0]];
  if (column.isSparse) {
    std::vector<double> values(rows.size());
    column.gatherRows(rows, values.data());
    std::ranges::transform(values, out, [](double value) { return static_cast<T>(value); });
    return 1;
  }
  if constexpr (std::is_same_v<T, float>) {
    const auto* source = static_cast<const float*>(column.values);
    if (column.type == ValueType::Float32 && column.stride >= kLanes && columns.size() >= kLanes &&
        table.columns[columns[kLanes - 1]].values == source + kLanes - 1) {
      transposeRows(source, column.stride, rows, out, outStride);
      return kLanes;
    }
  }
  column.visitValues([&](const auto* source) { copyRows(source, column.stride, rows, out); });
  return 1;
}

template size_t copyToTile(const Table&, std::span<const uint32_t>, std::span<const uint32_t>, float*,
                           size_t);
template size_t copyToTile(const Table&, std::span<const uint32_t>, std::span<const uint32_t>, double*,
                           size_t);

}  // namespace tabboost
