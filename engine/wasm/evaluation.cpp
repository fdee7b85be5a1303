#include "api/evaluation.h"

#include "api/cross_validation.h"
#include "wasm/metrics_converter.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(evaluation) {
  emscripten::register_type<std::vector<MetricValue>>("Record<string, number>");
  bindStruct<DecisionRule>("DecisionRule")
      .field("positiveClass", &DecisionRule::positiveClass)
      .field("threshold", &DecisionRule::threshold);
  bindStruct<api::EvaluationOptions>("EvaluationOptions")
      .field("paramsJson", &api::EvaluationOptions::paramsJson)
      .field("metrics", &api::EvaluationOptions::metrics)
      .field("decision", &api::EvaluationOptions::decision);
  bindStruct<api::EvaluationResult>("EvaluationResult")
      .field("scoredRowCount", &api::EvaluationResult::scoredRowCount)
      .field("metrics", &api::EvaluationResult::metrics)
      .field("baseline", &api::EvaluationResult::baseline)
      .field("targets", &api::EvaluationResult::targets)
      .field("predictions", &api::EvaluationResult::predictions);
  bindFunction<&api::evaluateModel>("evaluateModel(model, table, metaInfo, options)");

  bindStruct<api::ScoredRows>("ScoredRows")
      .field("scores", &api::ScoredRows::scores)
      .field("outputs", &api::ScoredRows::outputCount)
      .field("targets", &api::ScoredRows::targets)
      .field("weights", &api::ScoredRows::weights)
      .field("groups", &api::ScoredRows::groups)
      .field("predictions", &api::ScoredRows::predictions);
  bindStruct<api::FoldResult>("FoldResult")
      .field("trainRows", &api::FoldResult::trainRowCount)
      .field("testRows", &api::FoldResult::testRowCount)
      .field("metrics", &api::FoldResult::metrics);
  bindStruct<api::CrossValidationResult>("CrossValidationResult")
      .field("pooled", &api::CrossValidationResult::pooled)
      .field("folds", &api::CrossValidationResult::folds)
      .field("mean", &api::CrossValidationResult::mean)
      .field("standardDeviation", &api::CrossValidationResult::standardDeviation)
      .field("foldOfRow", &api::CrossValidationResult::foldOfRow)
      .field("notes", &api::CrossValidationResult::notes);
  bindHandle<api::CrossValidationScorer>("CrossValidationScorer");
  bindFunction<&api::CrossValidationScorer::getFoldCount>("getFoldCount(scorer)");
  bindFunction<&api::CrossValidationScorer::getHeldOutRows>("getHeldOutRows(scorer, foldIndex)");
  bindFunction<&api::CrossValidationScorer::recordCustomMetric>(
      "recordFoldMetric(scorer, name, value, foldIndex)");
  bindFunction<&api::CrossValidationScorer::computeResult>("computeCrossValidationResult(scorer)");
}

}  // namespace tabboost::wasm
