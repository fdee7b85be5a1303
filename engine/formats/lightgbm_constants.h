#pragma once

// The bit fields of `decision_type` in LightGBM's text format.

#include <cstdint>

namespace tabboost {

constexpr int32_t kLightGbmCategoricalMask = 1;
constexpr int32_t kLightGbmDefaultLeftMask = 2;
constexpr int32_t kLightGbmMissingTypeShift = 2;
enum class LightGbmMissingType : uint8_t { None, Zero, Nan };

}  // namespace tabboost
