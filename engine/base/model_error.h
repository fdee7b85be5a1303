#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"

namespace tabboost {

template <class... Parts>
[[noreturn]] void throwInvalidModel(const Parts&... parts) {
  throwError(ErrorCode::InvalidModel, "Invalid model: ", parts..., ".");
}

template <class... Parts>
void checkModel(bool condition, const Parts&... messageParts) {
  if (!condition) throwInvalidModel(messageParts...);
}

template <class T>
bool areAllFinite(const std::vector<T>& values) {
  return std::ranges::all_of(values, [](T value) { return std::isfinite(value); });
}

}  // namespace tabboost
