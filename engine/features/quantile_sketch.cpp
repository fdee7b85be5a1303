#include "features/quantile_sketch.h"

#include <algorithm>

namespace tabboost {

QuantileSketch::QuantileSketch(std::span<const WeightedValue> values) {
  entries_.reserve(values.size());
  double cumulativeWeight = 0;
  for (const auto& [value, weight] : values) {
    entries_.push_back({value, cumulativeWeight, cumulativeWeight + weight, weight});
    cumulativeWeight += weight;
  }
}

QuantileSketch QuantileSketch::fromValues(std::span<const WeightedValue> values, size_t intervalCount) {
  // Chunks are pruned at 8 times the resolution, so they add 1/8 to the error of the final pruning.
  const size_t chunkIntervalCount = 8 * intervalCount;
  const auto mergeHalves = [chunkIntervalCount](const auto& self,
                                                std::span<const WeightedValue> chunk) -> QuantileSketch {
    if (chunk.size() <= 16 * chunkIntervalCount) return QuantileSketch(chunk).pruneTo(chunkIntervalCount);
    return self(self, chunk.first(chunk.size() / 2)).mergeWith(self(self, chunk.subspan(chunk.size() / 2)));
  };
  return mergeHalves(mergeHalves, values).pruneTo(intervalCount);
}

// `nextIndex` is the index of the first entry whose value is >= `value`.
QuantileSketch::Entry QuantileSketch::getRankBoundsBefore(size_t nextIndex, double value) const {
  if (nextIndex < entries_.size() && entries_[nextIndex].value == value) return entries_[nextIndex];
  const double minRank =
      nextIndex == 0 ? 0 : entries_[nextIndex - 1].minRank + entries_[nextIndex - 1].weight;
  if (nextIndex == entries_.size()) return {value, minRank, getTotalWeight(), 0};
  return {value, minRank, entries_[nextIndex].maxRank - entries_[nextIndex].weight, 0};
}

QuantileSketch::Entry QuantileSketch::queryRank(double value) const {
  const auto successor = std::ranges::lower_bound(entries_, value, {}, &Entry::value);
  return getRankBoundsBefore(static_cast<size_t>(successor - entries_.begin()), value);
}

QuantileSketch QuantileSketch::mergeWith(const QuantileSketch& other) const {
  QuantileSketch result;
  for (size_t i = 0, j = 0; i < entries_.size() || j < other.entries_.size();) {
    const bool isFromThis =
        j == other.entries_.size() || (i < entries_.size() && entries_[i].value <= other.entries_[j].value);
    const double value = isFromThis ? entries_[i].value : other.entries_[j].value;
    const Entry a = getRankBoundsBefore(i, value);
    const Entry b = other.getRankBoundsBefore(j, value);
    result.entries_.push_back({value, a.minRank + b.minRank, a.maxRank + b.maxRank, a.weight + b.weight});
    j += j < other.entries_.size() && other.entries_[j].value == value ? 1 : 0;
    i += isFromThis ? 1 : 0;
  }
  return result;
}

QuantileSketch QuantileSketch::pruneTo(size_t intervalCount) const {
  if (entries_.size() <= intervalCount + 1) return *this;
  QuantileSketch result;
  result.entries_.push_back(entries_.front());
  size_t index = 0;
  for (size_t step = 1; step <= intervalCount; step++) {
    const double twiceRank =
        2 * getTotalWeight() * static_cast<double>(step) / static_cast<double>(intervalCount);
    while (index + 2 < entries_.size() &&
           twiceRank >= entries_[index + 1].minRank + entries_[index + 1].maxRank)
      index++;
    const Entry& lower = entries_[index];
    const Entry& upper = entries_[index + 1];
    const bool isLowerNearer =
        step < intervalCount && twiceRank < lower.minRank + lower.weight + upper.maxRank - upper.weight;
    const Entry& nearest = isLowerNearer ? lower : upper;
    if (nearest.value > result.entries_.back().value) result.entries_.push_back(nearest);
  }
  return result;
}

}  // namespace tabboost
