#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/model_error.h"

namespace tabboost {

// Rounds to the nearest float32 below FLT_MAX, so that a format that compares with `<` has a larger value.
inline float roundToFloat32(double value) {
  const double upperLimit = std::nextafter(FLT_MAX, 0.0F);
  return static_cast<float>(std::clamp(value, -double{FLT_MAX}, upperLimit));
}

// Converts a number from a model file. Throws InvalidModel if it would round to infinity.
inline float narrowToFloat32(double value) {
  if (!(std::abs(value) <= 3.40282356e38)) throwInvalidModel("the number ", value, " overflows float32");
  return static_cast<float>(value);
}

// The largest double that rounds to at most `threshold`. Comparing a double with it is equivalent to rounding
// that double to float32 and comparing with `threshold`.
inline double widenFloat32Threshold(float threshold) {
  if (threshold >= std::nextafter(FLT_MAX, 0.0F)) return DBL_MAX;
  if (threshold < -FLT_MAX) return -DBL_MAX;
  const double midpoint = (double{threshold} + std::nextafter(threshold, FLT_MAX)) / 2;
  return static_cast<float>(midpoint) == threshold ? midpoint : std::nextafter(midpoint, -DBL_MAX);
}

}  // namespace tabboost
