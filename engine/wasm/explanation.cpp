#include "api/explanation.h"

#include "api/partial_dependence.h"
#include "api/permutation_importance.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(explanation) {
  bindFunction<&api::computeExpectedValues>("computeExpectedValues(model)");
  bindFunction<&api::computeShapValues>("computeShapValues(model, table, beginRow, endRow, offsets)");
  bindFunction<&api::computeSplitImportance>("computeSplitImportance(model, useGain)");
  bindStruct<api::RoundContributions>("RoundContributions")
      .field("baseScores", &api::RoundContributions::baseScores)
      .field("contributions", &api::RoundContributions::contributions);
  bindFunction<&api::computeRoundContributions>("computeRoundContributions(model, table)");

  bindStruct<api::PermutationImportanceOptions>("PermutationImportanceOptions")
      .field("paramsJson", &api::PermutationImportanceOptions::paramsJson)
      .field("metric", &api::PermutationImportanceOptions::metric)
      .field("maxRows", &api::PermutationImportanceOptions::maxRows)
      .field("repeatCount", &api::PermutationImportanceOptions::repeatCount)
      .field("seed", &api::PermutationImportanceOptions::seed);
  bindHandle<api::PermutationImportance, emscripten::base<api::SteppedComputation>>("PermutationImportance");
  bindFunction<&construct<api::PermutationImportance, api::LoadedModel&, const Table&, const MetaInfo&,
                          const api::PermutationImportanceOptions&>>(
      "createPermutationImportance(model, table, metaInfo, options)");
  bindFunction<&api::PermutationImportance::getImportances>("getPermutationImportances(computation)");

  bindStruct<api::PartialDependenceOptions>("PartialDependenceOptions")
      .field("column", &api::PartialDependenceOptions::column)
      .field("maxGridSize", &api::PartialDependenceOptions::maxGridSize)
      .field("maxRows", &api::PartialDependenceOptions::maxRows)
      .field("seed", &api::PartialDependenceOptions::seed);
  bindStruct<api::PartialDependenceCurve>("PartialDependenceCurve")
      .field("grid", &api::PartialDependenceCurve::grid)
      .field("meanPredictions", &api::PartialDependenceCurve::meanPredictions);
  bindHandle<api::PartialDependence, emscripten::base<api::SteppedComputation>>("PartialDependence");
  bindFunction<&construct<api::PartialDependence, api::LoadedModel&, const Table&, const std::vector<double>&,
                          const api::PartialDependenceOptions&>>(
      "createPartialDependence(model, table, offsets, options)");
  bindFunction<&api::PartialDependence::getCurve>("getPartialDependenceCurve(computation)");
}

}  // namespace tabboost::wasm
