#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "base/sort.h"

namespace tabboost {

// SplitMix64. The distributions of <random> differ between standard libraries; these are portable.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // An independent generator for each `stream`. One stream per task makes results independent of task order.
  Random forkStream(uint64_t stream) const {
    return Random(mixBits(mixBits(state_) + (stream + 1) * kIncrement));
  }

  uint64_t nextBits() { return mixBits(state_ += kIncrement); }
  uint32_t nextBelow(uint32_t bound) { return static_cast<uint32_t>(((nextBits() >> 32) * bound) >> 32); }
  double nextUniform() { return static_cast<double>(nextBits() >> 11) * 0x1p-53; }
  double nextNormal() {
    const double radius = std::sqrt(-2 * std::log(1 - nextUniform()));
    return radius * std::cos(2 * std::numbers::pi * nextUniform());
  }

  // Partial Fisher-Yates shuffle: moves a uniform sample of `count` items, in random order, to the front.
  template <class T>
  void shufflePrefix(std::span<T> items, size_t count) {
    for (size_t i = 0; i < count; i++) {
      std::swap(items[i], items[i + nextBelow(static_cast<uint32_t>(items.size() - i))]);
    }
  }

  std::vector<uint32_t> makePermutation(size_t count) {
    std::vector<uint32_t> order = makeIndexRange(count);
    shufflePrefix(std::span(order), count);
    return order;
  }

  static constexpr uint64_t mixBits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
  }

 private:
  static constexpr uint64_t kIncrement = 0x9e3779b97f4a7c15ULL;
  uint64_t state_;
};

}  // namespace tabboost
