#pragma once

#include <array>
#include <numbers>

#include "base/random.h"
#include "base/simd.h"

namespace tabboost {

// One xorshift32 generator per SIMD lane, for kernels that need a random number per row or bin.
class SimdRandom {
 public:
  explicit SimdRandom(Random seeds) {
    std::array<uint32_t, kLanes> words{};
    for (uint32_t& word : words) word = static_cast<uint32_t>(seeds.nextBits()) | 1;
    state_ = Uint32x4::load_unaligned(words.data());
  }

  // Uniform in the open interval (0, 1).
  Float32x4 nextUniform() {
    return xsimd::bitwise_cast<float>(nextBits() >> 9 | 0x3f800000U) - (1 - 0x1p-24F);
  }

  // Approximately standard normal: the standardized sum of four uniform bytes (Irwin-Hall), much faster than
  // Box-Muller.
  Float32x4 nextApproximateNormal() {
    const Uint32x4 bits = nextBits();
    const Uint32x4 pairs = (bits & 0x00ff00ffU) + (bits >> 8 & 0x00ff00ffU);
    const Float32x4 sum = toFloats(xsimd::bitwise_cast<int32_t>((pairs & 0xffffU) + (pairs >> 16)));
    return (sum - 510) * (std::numbers::sqrt3_v<float> / 256);
  }

 private:
  Uint32x4 nextBits() {
    state_ ^= state_ << 13;
    state_ ^= state_ >> 17;
    state_ ^= state_ << 5;
    return state_;
  }

  Uint32x4 state_;
};

}  // namespace tabboost
