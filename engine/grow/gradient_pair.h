#pragma once

#include <cstdint>

namespace tabboost {

// A quantized gradient pair: the int32 gradient in the high half, the non-negative hessian in the low half.
// One integer addition sums both, and a sum does not depend on the order of its terms.
using PackedGradientPair = uint64_t;
constexpr int32_t getGradient(PackedGradientPair pair) { return static_cast<int32_t>(pair >> 32); }
constexpr int32_t getHessian(PackedGradientPair pair) { return static_cast<int32_t>(pair); }

// quantized value = real value * scale. Both scales are powers of two.
struct QuantizationScale {
  double gradient = 1;
  double hessian = 1;

  // The real value of a gain of 1 that was computed from quantized sums.
  double getGainUnit() const { return hessian / gradient / gradient; }
};

}  // namespace tabboost
