#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/sort.h"
#include "features/bin_mapper.h"
#include "transform/identity.h"

// Helpers shared by the inspect functions, which work on one column at a time.
namespace tabboost::api {

// Copies `values` to a zero-padded buffer, because SIMD kernels read past the last row.
template <class T>
Buffer<T> copyToPaddedBuffer(std::span<const double> values) {
  Buffer<T> buffer(values.size(), T{0});
  std::ranges::transform(values, buffer.begin(), [](double value) { return static_cast<T>(value); });
  return buffer;
}

inline Feature binNumericalColumn(std::span<const double> values, const BinningSettings& settings) {
  Feature feature = BinMapper<double>(settings, {.rowCount = values.size(), .trainRowCount = values.size()})
                        .binDenseColumn(copyToPaddedBuffer<double>(values).data(), false);
  feature.transform = createIdentityTransform(0);
  return feature;
}

inline std::vector<uint32_t> getRowBins(const Feature& feature, size_t rowCount) {
  std::vector<uint32_t> bins(rowCount);
  feature.column.gatherBins(makeIndexRange(rowCount), bins.data());
  return bins;
}

}  // namespace tabboost::api
