#pragma once

#include <algorithm>
#include <cmath>

// The loss of one prediction, shared by the losses and the metrics.
namespace tabboost {

inline double computePinballLoss(double residual, double quantile) {
  return residual * (residual >= 0 ? quantile : quantile - 1);
}

inline double computeHuberLoss(double residual, double delta) {
  const double clipped = std::min(std::abs(residual), delta);
  return clipped * (std::abs(residual) - clipped / 2);
}

// A prediction of the Tweedie family: power 1 is Poisson and power 2 is Gamma.
struct TweediePoint {
  TweediePoint(double y, double rawScore, double variancePower)
      : target(y),
        logMean(std::clamp(rawScore, -kMaxLogMean, kMaxLogMean)),
        power(variancePower),
        observed(power == 1 ? y : y * std::exp((1 - power) * logMean)),
        expected(power == 2 ? 1 : std::exp((2 - power) * logMean)) {}

  double getGradient() const { return expected - observed; }
  double getHessian() const { return (2 - power) * expected + (power - 1) * observed; }
  double computeDeviance() const {
    if (target == 0) return 2 * expected / (2 - power);
    if (power == 1) return 2 * (target * (std::log(target) - logMean) + getGradient());
    if (power == 2) return 2 * (logMean - std::log(target) - getGradient());
    const double saturated = std::pow(target, 2 - power);
    return 2 * ((expected - saturated) / (2 - power) + (observed - saturated) / (power - 1));
  }

  static constexpr double kMaxLogMean = 80;
  double target, logMean, power, observed, expected;
};

}  // namespace tabboost
