#pragma once

#include <span>
#include <string>
#include <vector>

#include "loss/metrics.h"

namespace tabboost {

// Computes metrics from raw scores in prediction layout: [rowCount][outputCount], row-major, without offsets.
// Rows with a NaN target, weight 0 or NaN scores are excluded.
struct Evaluator {
  const DataSpec& dataSpec;
  const MetaInfo& metaInfo;
  LossSettings loss;
  Link link;
  std::optional<DecisionRule> decision{};

  std::vector<uint32_t> findScoredRows(std::span<const double> rawScores) const;
  double computeScore(const std::string& metric, std::span<const double> rawScores) const;
  // The standard error of computeScore(), estimated from up to 16 interleaved subsets of the rows.
  double computeStandardError(const std::string& metric, std::span<const double> rawScores) const;
  // The metric of the optimal constant prediction, on the rows of findScoredRows().
  double computeBaselineScore(const std::string& metric, std::span<const double> rawScores) const;
  // Adds the offsets and applies the link.
  std::vector<double> computePredictions(std::vector<double> rawScores) const;
  std::string getLossMetricName() const;
  // The loss's metric, followed by `requestedNames` or, if that is empty, the task's default metrics.
  std::vector<std::string> resolveMetricNames(const std::vector<std::string>& requestedNames) const;
};

struct LossTraits {
  std::string metric;
  Link link;
};

LossTraits getLossTraits(const LossSettings& loss, const DataSpec& dataSpec, const MetaInfo& metaInfo);

}  // namespace tabboost
