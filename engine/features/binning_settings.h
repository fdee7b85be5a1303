#pragma once

#include <cstddef>
#include <cstdint>

#include "features/feature.h"

namespace tabboost {

enum class BinStorage : uint8_t { Auto, Dense, Sparse };

struct BinningSettings {
  size_t maxBins = kMaxValueBins;
  // One bin per distinct value, for exact and sketch split finding.
  bool useRankBins = false;
  // LightGBM's min_data_in_bin. Rarer values merge into an adjacent bin; a rarer category is missing.
  size_t minBinRows = 1;
  BinStorage storage = BinStorage::Auto;
  bool useBundling = true;
  // The maximum fraction of rows in which the features of one bundle may conflict.
  double conflictRate = 0;
  // Narrows the bins in both tails of a column, and puts an edge at zero.
  bool useTailBins = false;
  // Categories are sorted by descending frequency and split into shards of kMaxValueBins. Only the shard
  // with this index is binned; the other categories are missing.
  size_t categoryShard = 0;

  bool operator==(const BinningSettings&) const = default;
};

}  // namespace tabboost
