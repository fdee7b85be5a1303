#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/bin_edges.h"

namespace tabboost {

// The weighted quantile sketch of Chen and Guestrin (2016). A sketch with error e bounds any value's rank to
// within e times the total weight. Merging keeps the larger error; pruning to b + 1 entries adds 1 / b.
class QuantileSketch {
 public:
  struct Entry {
    double value = 0;
    // A lower bound on the weight of values < `value`, and an upper bound on the weight of values <= `value`.
    double minRank = 0;
    double maxRank = 0;
    double weight = 0;
  };

  QuantileSketch() = default;
  // The exact sketch of distinct ascending values.
  explicit QuantileSketch(std::span<const WeightedValue> values);
  // Sketches chunks of `values`, merges them pairwise and prunes, for an error of 1.125 / intervalCount.
  static QuantileSketch fromValues(std::span<const WeightedValue> values, size_t intervalCount);

  QuantileSketch mergeWith(const QuantileSketch& other) const;
  QuantileSketch pruneTo(size_t intervalCount) const;

  const std::vector<Entry>& getEntries() const { return entries_; }
  double getTotalWeight() const { return entries_.empty() ? 0 : entries_.back().maxRank; }
  // The rank bounds for any value, whether or not it is an entry.
  Entry queryRank(double value) const;

 private:
  Entry getRankBoundsBefore(size_t nextIndex, double value) const;

  std::vector<Entry> entries_;
};

}  // namespace tabboost
