#pragma once

#include <array>
#include <numbers>

#include "base/simd.h"

// xsimd's exp and log handle all inputs, with branches and, on Wasm, conversions through memory. The
// classification losses need only a narrow range, where a degree-5 polynomial has a relative error of about
// 1e-6.
namespace tabboost {

// Estrin's scheme, whose dependency chain is half as long as Horner's. `coefficients` are in descending
// degree.
inline Float32x4 evaluateQuintic(Float32x4 x, const std::array<float, 6>& coefficients) {
  const auto evaluateLinear = [&](size_t i) { return x * coefficients[i] + coefficients[i + 1]; };
  const Float32x4 square = x * x;
  return evaluateLinear(0) * (square * square) + (evaluateLinear(2) * square + evaluateLinear(4));
}

// e^x for x <= 0, exactly 1 at 0. Clamped below at 2^-50 to avoid slow denormals.
inline Float32x4 expNonPositive(Float32x4 x) {
  // Adding this leaves the nearest integer in the low bits.
  constexpr float kRoundingConstant = 0x1.8p23F;
  constexpr std::array kPowerOfTwo{1.3266971e-3F, 9.6754601e-3F, 5.5507425e-2F,
                                   0.24022122F,   0.69314694F,   1.0F};
  const Float32x4 power = xsimd::max(x * std::numbers::log2e_v<float>, Float32x4(-50.0F));
  const Float32x4 rounded = power + kRoundingConstant;
  const Float32x4 mantissa = evaluateQuintic(power - (rounded - kRoundingConstant), kPowerOfTwo);
  return xsimd::bitwise_cast<float>(xsimd::bitwise_cast<uint32_t>(mantissa) +
                                    (xsimd::bitwise_cast<uint32_t>(rounded) << 23));
}

// log(1 + x) for x in [0, 1], as 2 artanh(x / (2 + x)).
inline Float32x4 log1pUnitInterval(Float32x4 x) {
  constexpr std::array kSeries{2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2.0F};
  const Float32x4 ratio = x / (x + 2.0F);
  return ratio * evaluateQuintic(ratio * ratio, kSeries);
}

// log(1 + x) for x >= 0.
inline Float32x4 log1pNonNegative(Float32x4 x) {
  const Uint32x4 bits = xsimd::bitwise_cast<uint32_t>(x + 1.0F);
  const Float32x4 mantissa = xsimd::bitwise_cast<float>((bits & 0x007fffffU) | 0x3f800000U);
  const Float32x4 exponent = xsimd::bitwise_cast<float>((bits >> 23) | 0x4b000000U) - (0x1p23F + 127);
  return exponent * std::numbers::ln2_v<float> +
         log1pUnitInterval(xsimd::select(x < 0.5F, x, mantissa - 1.0F));
}

}  // namespace tabboost
