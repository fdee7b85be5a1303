#pragma once

#include <optional>
#include <span>
#include <string>

#include "loss/loss.h"

namespace tabboost {

// Predicts `positiveClass` if and only if its probability is >= `threshold`.
struct DecisionRule {
  size_t positiveClass = 1;
  double threshold = 0.5;
};

// The input of a metric: raw scores (offsets included) and the rows on which to evaluate them.
struct MetricInput {
  const DataSpec& dataSpec;
  const MetaInfo& metaInfo;
  const LossSettings& loss;
  Link link;
  size_t outputCount;
  ColumnMajorView<const double> scores;
  // Ascending row indices, weighted by `metaInfo.weights`.
  std::span<const uint32_t> rows;
  // If unset, the most probable class is predicted.
  std::optional<DecisionRule> decision{};
};

// Resolves an alias: 'logloss' for 'log_loss' or 'multi_logloss'. Rejects an unknown name. The functions
// below accept any alias.
std::string getCanonicalMetricName(const std::string& name);

// Rejects a name that is unknown or incompatible with the task.
void validateMetric(const std::string& name, const DataSpec& dataSpec);
bool isHigherBetter(const std::string& name);
double computeMetric(const std::string& name, const MetricInput& input);

}  // namespace tabboost
