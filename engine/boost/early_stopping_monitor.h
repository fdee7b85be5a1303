#pragma once

#include <limits>
#include <string>
#include <vector>

#include "learner/learner.h"
#include "loss/metrics.h"

namespace tabboost {

struct MonitorSettings {
  size_t maxRounds = 100;
  // Stops after this many rounds without improvement. 0 disables early stopping, and keeps the last round.
  size_t earlyStoppingRounds = 0;
  // An improvement must exceed this, in the unit of the stopping metric.
  double minDelta = 0;
  // Canonical names of the metrics to report in addition to the loss's metric.
  std::vector<std::string> metrics;
  // One of `metrics`, or empty for the loss's metric.
  std::string stoppingMetric;
  // Whether the host computes gradients or a metric between rounds (see CustomObjectiveBuffers).
  bool usesCustomObjective = false;
};

// Early stopping: records the metrics of each round, tracks the best round on the validation set, and decides
// when training ends.
class EarlyStoppingMonitor {
 public:
  explicit EarlyStoppingMonitor(MonitorSettings settings) : settings_(std::move(settings)) {}

  // The training or validation set after a round: its weighted mean loss, and the input of the other metrics.
  // If metricInput.rows is empty, the set is absent.
  struct EvaluationSet {
    double meanLoss;
    MetricInput metricInput;
  };
  void recordRound(const Loss& loss, const EvaluationSet& train, const EvaluationSet& validation);
  // Adds a metric to the latest round. With `isStoppingMetric`, it replaces the stopping metric from then on.
  void recordCustomMetric(const std::string& metric, double train, double validation, bool isStoppingMetric,
                          bool isMaximized);

  // Throws if training has ended and the stopping metric was not finite in any round.
  void checkStoppingMetric() const;

  const MonitorSettings& getSettings() const { return settings_; }
  const std::vector<RoundReport>& getHistory() const { return history_; }
  // 1-based. The last round if early stopping is disabled or no round had a finite stopping metric.
  size_t getBestRound() const {
    return settings_.earlyStoppingRounds > 0 && bestRound_ > 0 ? bestRound_ : history_.size();
  }
  bool shouldStop() const {
    return history_.size() >= settings_.maxRounds ||
           (settings_.earlyStoppingRounds > 0 &&
            history_.size() - getBestRound() >= settings_.earlyStoppingRounds);
  }

  // Whether shouldStop() is provisional, because recordCustomMetric() may yet make the latest round the best.
  bool mayResumeOnCustomMetric() const {
    return stopsOnCustomMetric_ && history_.size() < settings_.maxRounds;
  }

 private:
  // `error` is the stopping metric, negated if higher is better.
  void updateBestRound(double error);

  MonitorSettings settings_;
  std::vector<RoundReport> history_;
  bool stopsOnCustomMetric_ = false;
  size_t bestRound_ = 0;
  double bestError_ = std::numeric_limits<double>::infinity();
};

}  // namespace tabboost
