#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/custom_objective.h"
#include "api/evaluation.h"
#include "data/folds.h"

namespace tabboost::api {

struct FoldResult {
  size_t trainRowCount = 0;
  // The held-out rows that were scored.
  size_t testRowCount = 0;
  std::vector<MetricValue> metrics;
};

struct CrossValidationResult {
  // Of the out-of-fold predictions, pooled over the folds. A row that no fold held out has NaN predictions.
  EvaluationResult pooled;
  std::vector<FoldResult> folds;
  // Over the folds in which the metric is defined. The standard deviation is the sample's: n - 1 divides.
  std::vector<MetricValue> mean;
  std::vector<MetricValue> standardDeviation;
  // [row]: the index of the fold that held the row out, or -1.
  std::vector<int32_t> foldOfRow;
  std::vector<std::string> notes;
};

// Scores the completed folds of a cross-validation. Before it takes the result, a host may add its own
// metrics.
class CrossValidationScorer {
 public:
  // `rawScores` is [row][output] for every row of `evaluator.metaInfo`: out-of-fold and without offsets.
  CrossValidationScorer(const Evaluator& evaluator, const std::vector<std::string>& metricNames,
                        std::span<const RowSplit> folds, std::vector<double> rawScores,
                        std::vector<std::string> notes);

  size_t getFoldCount() const { return result_.folds.size(); }

  // In both, an absent `foldIndex` means the held-out rows of all folds.
  ScoredRows getHeldOutRows(std::optional<uint32_t> foldIndex) const;
  void recordCustomMetric(const std::string& name, double value, std::optional<uint32_t> foldIndex);

  CrossValidationResult computeResult() const;

 private:
  MetaInfo metaInfo_;
  std::vector<double> rawScores_;
  CrossValidationResult result_;
};

}  // namespace tabboost::api
