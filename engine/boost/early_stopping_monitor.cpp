#include "boost/early_stopping_monitor.h"

#include <cmath>

#include "base/error.h"

namespace tabboost {

void EarlyStoppingMonitor::recordRound(const Loss& loss, const EvaluationSet& train,
                                       const EvaluationSet& validation) {
  const auto computeMetrics = [&](const EvaluationSet& evaluationSet) {
    std::vector<MetricValue> values;
    if (evaluationSet.metricInput.rows.empty()) return values;
    values.push_back({loss.getMetricName(), loss.computeMetricValue(evaluationSet.meanLoss)});
    for (const std::string& name : settings_.metrics) {
      if (name != values[0].name) values.push_back({name, computeMetric(name, evaluationSet.metricInput)});
    }
    return values;
  };
  history_.push_back({history_.size() + 1, computeMetrics(train), computeMetrics(validation)});
  const std::vector<MetricValue>& values = history_.back().validation;
  if (values.empty() || stopsOnCustomMetric_) return;
  // The loss's metric may increase as the loss decreases, as NDCG does.
  double error = loss.computeMetricValue(1) < loss.computeMetricValue(0) ? -values[0].value : values[0].value;
  for (const auto& [name, value] : values) {
    if (name == settings_.stoppingMetric) error = isHigherBetter(name) ? -value : value;
  }
  updateBestRound(error);
}

void EarlyStoppingMonitor::recordCustomMetric(const std::string& metric, double train, double validation,
                                              bool isStoppingMetric, bool isMaximized) {
  if (history_.empty()) return;
  RoundReport& report = history_.back();
  report.train.push_back({metric, train});
  if (report.validation.empty()) return;
  report.validation.push_back({metric, validation});
  if (!isStoppingMetric) return;
  if (!stopsOnCustomMetric_) bestRound_ = 0;
  stopsOnCustomMetric_ = true;
  settings_.stoppingMetric = metric;
  updateBestRound(isMaximized ? -validation : validation);
}

void EarlyStoppingMonitor::checkStoppingMetric() const {
  if (!shouldStop() || settings_.earlyStoppingRounds == 0 || bestRound_ > 0 ||
      history_.back().validation.empty())
    return;
  throwError(ErrorCode::InvalidData, "The early stopping metric '",
             settings_.stoppingMetric.empty() ? history_.back().validation[0].name : settings_.stoppingMetric,
             "' was not finite on the validation set in any of ", history_.size(),
             " rounds. AUC, for example, requires both classes. Change 'stopOn' or the validation set.");
}

void EarlyStoppingMonitor::updateBestRound(double error) {
  if (!std::isfinite(error) || (bestRound_ > 0 && !(error < bestError_ - settings_.minDelta))) return;
  bestError_ = error;
  bestRound_ = history_.size();
}

}  // namespace tabboost
