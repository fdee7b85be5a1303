#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "features/bin_edges.h"
#include "features/binning_settings.h"
#include "features/feature.h"

namespace tabboost {

// Rows [0, trainRowCount) determine the bin edges; the remaining rows are only mapped to bins.
struct BinningRows {
  size_t rowCount = 0;
  size_t trainRowCount = 0;
  // One per training row, or empty.
  std::span<const float> weights;
  double totalWeight = 0;
};

// Computes the bin edges of a column and maps its values to bins. Reuses its scratch buffers between columns.
template <class T>
class BinMapper {
 public:
  BinMapper(const BinningSettings& settings, BinningRows rows) : settings_(settings), rows_(rows) {}

  // `values` has one element per row, and may be read one SIMD batch past its end.
  Feature binDenseColumn(const T* values, bool isCategorical);
  // Rows that are not in `rows` have `defaultValue`.
  Feature binSparseColumn(std::span<const uint32_t> rows, const T* values, T defaultValue,
                          bool isCategorical);

 private:
  struct ColumnEntries;
  Feature buildFeature(const ColumnEntries& entries, bool isCategorical);
  std::vector<WeightedValue> sampleDistinctValues(const ColumnEntries& entries, size_t sampleSize);
  void storeBins(const ColumnEntries& entries, Feature& feature);

  BinningSettings settings_;
  BinningRows rows_;
  Buffer<uint32_t> entryRows_;
  Buffer<T> entryValues_;
  Buffer<T> sample_;
  Buffer<uint8_t> bins_;
};

}  // namespace tabboost
