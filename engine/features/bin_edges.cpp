#include "features/bin_edges.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

#include "base/simd.h"
#include "data/table.h"

namespace tabboost {
namespace {

constexpr double kMaxFinite = std::numeric_limits<double>::max();

// LSD radix sort, several times faster here than a comparison sort. Skips bytes that are equal in all keys.
template <class Key>
TABBOOST_KERNEL void radixSort(std::vector<Key>& keys) {
  Key differingBits = 0;
  for (const Key key : keys) differingBits |= key ^ keys.front();
  std::vector<Key> scratch(keys.size());
  for (size_t shift = 0; shift < 8 * sizeof(Key); shift += 8) {
    if (((differingBits >> shift) & 255) == 0) continue;
    std::array<uint32_t, 256> offsets{};
    for (const Key key : keys) offsets[(key >> shift) & 255]++;
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
    for (const Key key : keys) scratch[offsets[(key >> shift) & 255]++] = key;
    keys.swap(scratch);
  }
}

// Returns the weight from which a value gets its own bin: the mean bin weight after all heavier values have
// one each.
double computeHeavyValueThreshold(std::span<const WeightedValue> distinct, size_t maxBins) {
  double heavyThreshold = std::numeric_limits<double>::infinity();
  for (size_t previousHeavyCount = maxBins;;) {
    size_t heavyCount = 0;
    double lightWeight = 0;
    for (const WeightedValue& entry : distinct) {
      heavyCount += entry.weight >= heavyThreshold ? 1 : 0;
      lightWeight += entry.weight >= heavyThreshold ? 0 : entry.weight;
    }
    if (heavyCount == previousHeavyCount || heavyCount >= maxBins) return heavyThreshold;
    previousHeavyCount = heavyCount;
    heavyThreshold = std::min(heavyThreshold, lightWeight / static_cast<double>(maxBins - heavyCount));
  }
}

}  // namespace

template <class T>
std::vector<WeightedValue> countDistinctValues(std::span<const T> sample) {
  using Key = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  std::vector<Key> keys(sample.size());
  for (size_t i = 0; i < sample.size(); i++) {
    const auto bits = std::bit_cast<Key>(sample[i] + T{0});  // adding zero turns -0 into 0
    keys[i] = (bits & kSign) != 0 ? ~bits : bits | kSign;
  }
  radixSort(keys);
  std::vector<WeightedValue> distinct;
  distinct.reserve(keys.size() + 1);
  for (const Key key : keys) {
    const double value = clampToFinite(std::bit_cast<T>((key & kSign) != 0 ? key ^ kSign : ~key));
    if (distinct.empty() || distinct.back().value != value) distinct.push_back({value, 0});
    distinct.back().weight++;
  }
  return distinct;
}

template std::vector<WeightedValue> countDistinctValues(std::span<const float>);
template std::vector<WeightedValue> countDistinctValues(std::span<const double>);

double computeMidpointThreshold(double lower, double upper) {
  // The midpoint with a clamped infinity would overflow float32 model formats.
  if (upper == kMaxFinite) return lower == -kMaxFinite ? 0 : lower;
  if (lower == -kMaxFinite) return std::max(upper - std::max(1.0, std::abs(upper)), lower);
  const double middle = lower / 2 + upper / 2;
  // Prefer a threshold that is representable in float32, so that it is identical in every export format.
  if (std::max(-lower, upper) < std::numeric_limits<float>::max()) {
    const auto asFloat = static_cast<float>(middle);
    if (lower <= asFloat && asFloat < static_cast<float>(upper)) return asFloat;
  }
  return middle >= lower && middle < upper ? middle : lower;
}

// The cumulative weight q, from 0 to 1, becomes q + c * logit(q).
void reweightTails(std::span<WeightedValue> distinct, size_t maxBins) {
  if (distinct.size() <= maxBins) return;
  constexpr double kMaxTailBins = 24;
  constexpr double kMaxTailFraction = 0.3;
  double total = 0;
  for (const WeightedValue& entry : distinct) total += entry.weight;
  // About two rows, which keeps the logit finite.
  const double padding = 2 * total / static_cast<double>(distinct.size());
  const auto computeLogit = [&](double cumulativeWeight) {
    return std::log((cumulativeWeight + padding) / (total - cumulativeWeight + padding));
  };
  const double fraction = std::min(kMaxTailFraction, kMaxTailBins / static_cast<double>(maxBins));
  const double scale = total * fraction / (1 - fraction) / (2 * computeLogit(total));
  double cumulativeWeight = 0;
  double previous = computeLogit(0);
  for (WeightedValue& entry : distinct) {
    const double logit = computeLogit(cumulativeWeight += entry.weight);
    entry.weight += scale * (logit - std::exchange(previous, logit));
  }
}

void moveEdgeToZero(std::span<double> edges, std::span<const WeightedValue> distinct) {
  const auto positive = std::ranges::lower_bound(distinct, 0.0, {}, &WeightedValue::value);
  if (edges.size() < 2 || positive == distinct.begin() || positive == distinct.end() || positive->value == 0)
    return;
  *std::min_element(edges.begin(), edges.end() - 1,
                    [](double a, double b) { return std::abs(a) < std::abs(b); }) = 0;
}

std::vector<double> computeQuantileEdges(std::span<const WeightedValue> distinct, size_t maxBins,
                                         double minBinWeight) {
  std::vector<double> edges;
  edges.reserve(std::min(distinct.size(), maxBins));
  const double heavyThreshold =
      distinct.size() <= maxBins ? 0 : computeHeavyValueThreshold(distinct, maxBins);
  const auto getCappedWeight = [&](size_t index) { return std::min(distinct[index].weight, heavyThreshold); };
  double remainingWeight = 0;
  for (size_t i = 0; i < distinct.size(); i++) remainingWeight += getCappedWeight(i);
  double cappedBinWeight = 0;
  double binWeight = 0;
  double targetWeight = remainingWeight / static_cast<double>(maxBins);
  for (size_t i = 0; i + 1 < distinct.size() && edges.size() + 1 < maxBins; i++) {
    cappedBinWeight += getCappedWeight(i);
    binWeight += distinct[i].weight;
    if (binWeight < minBinWeight) continue;
    if (getCappedWeight(i) < heavyThreshold && getCappedWeight(i + 1) < heavyThreshold &&
        cappedBinWeight + getCappedWeight(i + 1) / 2 < targetWeight)
      continue;
    edges.push_back(computeMidpointThreshold(distinct[i].value, distinct[i + 1].value));
    remainingWeight -= cappedBinWeight;
    cappedBinWeight = 0;
    binWeight = 0;
    targetWeight = remainingWeight / static_cast<double>(maxBins - edges.size());
  }
  edges.push_back(kMaxFinite);
  return edges;
}

}  // namespace tabboost
