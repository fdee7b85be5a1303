#pragma once

// What training records about a model. formats/metadata_json.h converts it to and from Model::details.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tabboost {

struct MetricValue {
  std::string name;
  double value = 0;
};

// Replaces the value of the metric with that name, or appends the metric.
inline void setMetric(std::vector<MetricValue>& metrics, const MetricValue& metric) {
  const auto found = std::ranges::find(metrics, metric.name, &MetricValue::name);
  if (found == metrics.end()) {
    metrics.push_back(metric);
  } else {
    found->value = metric.value;
  }
}

// The metrics after one boosting round. In each list, the loss's own metric is first.
struct RoundReport {
  // 1-based.
  size_t round = 0;
  std::vector<MetricValue> train;
  std::vector<MetricValue> validation;
};

// Metrics on rows that the model did not train on.
struct HeldOutScore {
  // "validation", "out-of-bag" or "forward".
  std::string kind;
  std::vector<MetricValue> metrics;
};

// One trial of a hyperparameter search. The members are those of `model.leaderboard[i]`.
struct TrialRecord {
  size_t trial = 0;
  std::string optionsJson = "{}";
  std::string metric;
  double score = 0;
  size_t rounds = 0;
  std::string status;
  double weight = 0;
};

struct ModelMetadata {
  // A JSON object of every option in effect. It stays text: an imported model, or one from another release,
  // may have options that TrainConfig does not.
  std::string paramsJson = "{}";
  // 1-based.
  size_t bestRound = 0;
  std::optional<HeldOutScore> score;
  // For a binary task: each bin's upper probability, then the held-out weight of class 0 and of class 1.
  std::vector<std::array<double, 3>> probabilityBins;
  std::vector<std::string> notes;
  // Best first. Empty unless a search produced the model.
  std::vector<TrialRecord> leaderboard;
  std::vector<RoundReport> history;
};

}  // namespace tabboost
