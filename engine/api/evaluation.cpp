#include "api/evaluation.h"

#include "api/custom_objective.h"
#include "api/threads.h"
#include "config/config_parser.h"

namespace tabboost::api {

Evaluator createEvaluator(const LoadedModel& model, const MetaInfo& metaInfo, const std::string& paramsJson) {
  return {model.getModel().dataSpec, metaInfo, parseModelLoss(model.getModel(), paramsJson),
          model.getModel().outputStage.link};
}

std::vector<MetricValue> computeMetrics(const Evaluator& evaluator,
                                        const std::vector<std::string>& metricNames,
                                        const std::vector<double>& rawScores) {
  std::vector<MetricValue> metrics;
  for (const std::string& name : evaluator.resolveMetricNames(metricNames))
    setMetric(metrics, {name, evaluator.computeScore(name, rawScores)});
  return metrics;
}

EvaluationResult evaluateRawScores(const Evaluator& evaluator, const std::vector<std::string>& metricNames,
                                   const std::vector<double>& rawScores) {
  EvaluationResult result{.scoredRowCount = evaluator.findScoredRows(rawScores).size(),
                          .metrics = computeMetrics(evaluator, metricNames, rawScores),
                          .targets = getRowMajorTargets(evaluator.metaInfo, 0, evaluator.metaInfo.rowCount),
                          .predictions = evaluator.computePredictions(rawScores)};
  for (const MetricValue& metric : result.metrics)
    result.baseline.push_back({metric.name, evaluator.computeBaselineScore(metric.name, rawScores)});
  return result;
}

EvaluationResult evaluateModel(LoadedModel& model, const Table& table, const MetaInfo& metaInfo,
                               const EvaluationOptions& options) {
  model.validateTable(table);
  validateMetaInfo(metaInfo, table.rowCount);
  Evaluator evaluator = createEvaluator(model, metaInfo, options.paramsJson);
  evaluator.decision = options.decision;
  return evaluateRawScores(evaluator, options.metrics,
                           model.getPredictor().predictRaw(table, getThreadPool()));
}

}  // namespace tabboost::api
