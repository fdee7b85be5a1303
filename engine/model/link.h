#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace tabboost {

// The inverse link function, which maps a row's raw scores to its prediction. A binary model has one output,
// for the second class. Model files store these values.
enum class Link : uint8_t {
  Identity,
  Sigmoid,  // elementwise
  Softmax,
  Exp,
  Sorted,       // sorts quantile outputs, to prevent quantile crossing
  Probability,  // the identity, for raw scores that are already class probabilities
};

// The name in model files and exports.
constexpr std::string_view getLinkName(Link link) {
  constexpr std::array kNames{"identity", "sigmoid", "softmax", "exp", "sorted", "shares"};
  return kNames[static_cast<size_t>(link)];
}

// Converts raw scores to predictions in place. `scores` is [row][output].
void applyLink(Link link, size_t outputCount, std::span<double> scores);

}  // namespace tabboost
