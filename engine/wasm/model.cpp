#include "api/model_io.h"
#include "api/tree_description.h"
#include "wasm/byte_string_binding.h"
#include "wasm/data_shape_binding.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(model) {
  bindHandle<api::LoadedModel>("LoadedModel");
  bindFunction<&api::loadUnnamedModel>("loadUnnamedModel(shape, file)");
  bindFunction<&api::saveModel>("saveModel(model)");
  bindFunction<&api::LoadedModel::predict>("predict(model, table, offsets, applyLink, maxRounds)");
  bindFunction<&api::LoadedModel::predictLeaves>("predictLeaves(model, table)");

  bindStruct<api::SplitDescription>("SplitDescription")
      .field("left", &api::SplitDescription::left)
      .field("right", &api::SplitDescription::right)
      .field("gain", &api::SplitDescription::gain)
      .field("transformName", &api::SplitDescription::transformName)
      .field("columns", &api::SplitDescription::columns)
      .field("missingLeft", &api::SplitDescription::missingLeft)
      .field("threshold", &api::SplitDescription::threshold)
      .field("leftCategories", &api::SplitDescription::leftCategories);
  bindStruct<api::TreeDescription>("TreeDescription")
      .field("splits", &api::TreeDescription::splits)
      .field("leafValues", &api::TreeDescription::leafValues)
      .field("leafCovers", &api::TreeDescription::leafCovers)
      .field("firstOutput", &api::TreeDescription::firstOutput)
      .field("outputCount", &api::TreeDescription::outputCount)
      .field("round", &api::TreeDescription::round);
  bindStruct<api::DecisionStep>("DecisionStep")
      .field("value", &api::DecisionStep::value)
      .field("goesLeft", &api::DecisionStep::goesLeft);
  bindFunction<&api::describeTree>("describeTree(model, treeIndex)");
  bindFunction<&api::traceDecisionPath>("traceDecisionPath(model, treeIndex, table, row)");
}

}  // namespace tabboost::wasm
