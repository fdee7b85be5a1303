#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/loaded_model.h"
#include "loss/evaluator.h"
#include "model/model_metadata.h"

namespace tabboost::api {

struct EvaluationOptions {
  // ModelMetadata::paramsJson, from which the loss is read.
  std::string paramsJson = "{}";
  // Computed after the loss's own metric. If empty, the task's default metrics.
  std::vector<std::string> metrics;
  // For the metrics of predicted classes. Without one, the most probable class is predicted.
  std::optional<DecisionRule> decision;
};

struct EvaluationResult {
  // The number of rows that have a target, a weight > 0 and a prediction.
  size_t scoredRowCount = 0;
  std::vector<MetricValue> metrics;
  // The same metrics for the best constant prediction.
  std::vector<MetricValue> baseline;
  // [row][target]
  std::vector<double> targets;
  // [row][output], after the offsets and the link function.
  std::vector<double> predictions;
};

EvaluationResult evaluateModel(LoadedModel& model, const Table& table, const MetaInfo& metaInfo,
                               const EvaluationOptions& options);

// `model` and `metaInfo` must outlive the result.
Evaluator createEvaluator(const LoadedModel& model, const MetaInfo& metaInfo, const std::string& paramsJson);

// `rawScores` is [row][output], without offsets.
std::vector<MetricValue> computeMetrics(const Evaluator& evaluator,
                                        const std::vector<std::string>& metricNames,
                                        const std::vector<double>& rawScores);
EvaluationResult evaluateRawScores(const Evaluator& evaluator, const std::vector<std::string>& metricNames,
                                   const std::vector<double>& rawScores);

}  // namespace tabboost::api
