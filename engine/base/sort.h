#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace tabboost {

inline std::vector<uint32_t> makeIndexRange(size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

// Returns at most `maxCount` evenly spaced items, in their original order.
inline std::vector<uint32_t> sampleEvenly(std::span<const uint32_t> items, size_t maxCount) {
  std::vector<uint32_t> sample(std::min(items.size(), maxCount));
  for (size_t i = 0; i < sample.size(); i++)
    sample[i] = items[static_cast<size_t>(uint64_t{i} * items.size() / sample.size())];
  return sample;
}

// A sort key and the index of its item.
using KeyIndexPair = std::pair<double, uint32_t>;

// Each instantiation of std::sort adds kilobytes of Wasm, so the engine shares this one.
void sortKeyIndexPairs(std::span<KeyIndexPair> entries);

constexpr size_t kMaxRankedKeys = 256;

// Returns the index of each of the first `count` keys in a stable ascending sort. They must not be NaN.
std::array<int32_t, kMaxRankedKeys> computeRanks(const std::array<float, kMaxRankedKeys>& keys, size_t count);

// A stable sort by getKey(item), which must not be NaN.
template <class T, class GetKey>
void sortAscending(std::vector<T>& items, const GetKey& getKey) {
  std::vector<KeyIndexPair> order(items.size());
  for (uint32_t i = 0; i < order.size(); i++) order[i] = {static_cast<double>(getKey(items[i])), i};
  sortKeyIndexPairs(order);
  std::vector<T> sorted(items.size());
  for (size_t i = 0; i < order.size(); i++) sorted[i] = std::move(items[order[i].second]);
  items.swap(sorted);
}

template <class T, class GetKey>
void sortDescending(std::vector<T>& items, const GetKey& getKey) {
  sortAscending(items, [&](const T& item) { return -static_cast<double>(getKey(item)); });
}

}  // namespace tabboost
