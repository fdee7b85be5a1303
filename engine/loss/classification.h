#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "loss/loss_factories.h"

// Shared by the logistic and softmax losses.
namespace tabboost {

// The Newton step is about 1 / p for a confidently wrong prediction, so it must be bounded.
constexpr double kMaxLogitStep = 10;

inline Buffer<float> convertTargetsToFloat(const MetaInfo& metaInfo) {
  Buffer<float> targets(metaInfo.targets.size(), 0.0F);
  std::ranges::transform(metaInfo.targets, targets.begin(), [](double y) { return static_cast<float>(y); });
  return targets;
}

// Returns the log of each class's weighted frequency. An absent class counts as 0.1 of an average row.
inline std::vector<double> computeLogPriors(const double* rowClasses, size_t classCount,
                                            std::span<const float> weights) {
  std::vector<double> priors(classCount);
  double totalWeight = 0;
  double rowCount = 0;
  forEachWeightedRow(weights, [&](size_t row, double weight) {
    priors[static_cast<size_t>(rowClasses[row])] += weight;
    totalWeight += weight;
    rowCount++;
  });
  for (double& prior : priors) prior = std::log(prior > 0 ? prior / totalWeight : 0.1 / (rowCount + 1));
  return priors;
}

}  // namespace tabboost
