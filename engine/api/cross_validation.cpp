#include "api/cross_validation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ensemble/row_subset.h"

namespace tabboost::api {
namespace {

// Skips the folds in which the metric is undefined, such as AUC with one class.
std::vector<double> collectFoldValues(std::span<const FoldResult> folds, const std::string& metricName) {
  std::vector<double> values;
  for (const FoldResult& fold : folds) {
    const auto metric = std::ranges::find(fold.metrics, metricName, &MetricValue::name);
    if (metric != fold.metrics.end() && !std::isnan(metric->value)) values.push_back(metric->value);
  }
  return values;
}

double computeMean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return values.empty() ? NAN : sum / static_cast<double>(values.size());
}

double computeStandardDeviation(std::span<const double> values) {
  const double mean = computeMean(values);
  double sumOfSquares = 0;
  for (const double value : values) sumOfSquares += (value - mean) * (value - mean);
  return values.size() < 2 ? NAN : std::sqrt(sumOfSquares / static_cast<double>(values.size() - 1));
}

}  // namespace

CrossValidationScorer::CrossValidationScorer(const Evaluator& evaluator,
                                             const std::vector<std::string>& metricNames,
                                             std::span<const RowSplit> folds, std::vector<double> rawScores,
                                             std::vector<std::string> notes)
    : metaInfo_(evaluator.metaInfo),
      rawScores_(std::move(rawScores)),
      result_{.pooled = evaluateRawScores(evaluator, metricNames, rawScores_),
              .foldOfRow = std::vector<int32_t>(metaInfo_.rowCount, -1),
              .notes = std::move(notes)} {
  const size_t outputCount = rawScores_.size() / metaInfo_.rowCount;
  for (const RowSplit& fold : folds) {
    for (const uint32_t row : fold.validationRows)
      result_.foldOfRow[row] = static_cast<int32_t>(getFoldCount());
    const MetaInfo foldMetaInfo = metaInfo_.selectRows(fold.validationRows);
    const Evaluator foldEvaluator{evaluator.dataSpec, foldMetaInfo, evaluator.loss, evaluator.link};
    const std::vector<double> foldScores = gatherRows(rawScores_, outputCount, fold.validationRows);
    result_.folds.push_back({.trainRowCount = fold.trainRows.size(),
                             .testRowCount = foldEvaluator.findScoredRows(foldScores).size(),
                             .metrics = computeMetrics(foldEvaluator, metricNames, foldScores)});
  }
}

ScoredRows CrossValidationScorer::getHeldOutRows(std::optional<uint32_t> foldIndex) const {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < metaInfo_.rowCount; row++) {
    const int32_t foldOfRow = result_.foldOfRow[row];
    if (foldIndex ? std::cmp_equal(foldOfRow, *foldIndex) : foldOfRow >= 0) rows.push_back(row);
  }
  if (rows.empty()) return {};
  const size_t outputCount = rawScores_.size() / metaInfo_.rowCount;
  std::vector<double> scores = gatherRows(rawScores_, outputCount, rows);
  for (size_t index = 0; index < scores.size(); index++)
    scores[index] += metaInfo_.getOffset(rows[index / outputCount]);
  ScoredRows scoredRows = createScoredRows(std::move(scores), metaInfo_.selectRows(rows), 0, rows.size());
  scoredRows.predictions = gatherRows(result_.pooled.predictions, outputCount, rows);
  return scoredRows;
}

void CrossValidationScorer::recordCustomMetric(const std::string& name, double value,
                                               std::optional<uint32_t> foldIndex) {
  setMetric(foldIndex ? result_.folds.at(*foldIndex).metrics : result_.pooled.metrics, {name, value});
}

CrossValidationResult CrossValidationScorer::computeResult() const {
  CrossValidationResult result = result_;
  for (const MetricValue& metric : result.pooled.metrics) {
    const std::vector<double> values = collectFoldValues(result.folds, metric.name);
    result.mean.push_back({metric.name, computeMean(values)});
    result.standardDeviation.push_back({metric.name, computeStandardDeviation(values)});
  }
  return result;
}

}  // namespace tabboost::api
