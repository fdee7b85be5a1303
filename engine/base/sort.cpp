#include "base/sort.h"

#include <algorithm>

#include "base/simd.h"

namespace tabboost {

TABBOOST_KERNEL void sortKeyIndexPairs(std::span<KeyIndexPair> entries) {
  std::ranges::sort(entries, [](const KeyIndexPair& a, const KeyIndexPair& b) {
    return a.first < b.first || (a.first == b.first && a.second < b.second);
  });
}

// For at most kMaxRankedKeys keys, a branchless comparison of all pairs is faster than sorting.
TABBOOST_KERNEL std::array<int32_t, kMaxRankedKeys> computeRanks(
    const std::array<float, kMaxRankedKeys>& keys, size_t count) {
  constexpr size_t kBatchCount = 4;
  std::array<int32_t, kMaxRankedKeys> ranks{};
  for (size_t first = 0; first < count; first += kBatchCount * kLanes) {
    std::array<Float32x4, kBatchCount> batchKeys;
    std::array<Int32x4, kBatchCount> smallerCounts;
    for (size_t k = 0; k < kBatchCount; k++) {
      batchKeys[k] = Float32x4::load_unaligned(&keys[first + k * kLanes]);
      smallerCounts[k] = Int32x4(0);
    }
    for (size_t other = 0; other < count; other++) {
      for (size_t k = 0; k < kBatchCount; k++)
        smallerCounts[k] -= toLaneMask(Float32x4(keys[other]) < batchKeys[k]);
    }
    for (size_t k = 0; k < kBatchCount; k++) smallerCounts[k].store_unaligned(&ranks[first + k * kLanes]);
  }
  std::array<uint8_t, kMaxRankedKeys> tieCounts{};
  for (size_t i = 0; i < count; i++) ranks[i] += tieCounts[ranks[i]]++;
  return ranks;
}

}  // namespace tabboost
