#pragma once

#include <cstdlib>
#include <cstring>

#include "explain/shap.h"
#include "formats/base64.h"
#include "formats/export/export.h"
#include "formats/import/import.h"
#include "formats/model_file.h"
#include "model/predict.h"
#include "random_models.h"

namespace tabboost::testing {

inline void exerciseModel(const Model& model) {
  const std::string saved = saveModel(model);
  if (saveModel(loadModel(saved)) != saved) std::abort();
  if (model.dataSpec.schema.size() > 100 || model.getOutputCount() > 100) return;

  Random random(1);
  ThreadPool pool;
  Table table = createRandomTable(model.dataSpec.schema, 50, random);
  const std::vector<double> batchScores = predictRaw(model, table, pool);
  table.rowCount = 2;
  const std::vector<double> rowByRowScores = predictRaw(model, table, pool);
  for (size_t i = 0; i < rowByRowScores.size(); i++) {
    if (rowByRowScores[i] != batchScores[i] && !std::isnan(rowByRowScores[i])) std::abort();
  }
  if (!model.isTreeEnsemble()) return;
  computeExpectedValues(model.getTreeEnsemble());
  computeShapValues(model.getTreeEnsemble(), table, 0, 1, pool);
  constexpr std::array kFormats{"lightgbm", "xgboost", "onnx", "js", "python", "c", "sql"};
  exportModel(model, kFormats[std::hash<std::string>{}(saved) % kFormats.size()]);
}

// Any input must throw an Error, or load as a model that is safe to use. Returns whether it loaded.
inline bool checkLoader(std::string_view file) {
  Model model;
  try {
    model = importModel(file);
  } catch (const Error&) {
    return false;
  }
  try {
    exerciseModel(model);
  } catch (const Error& error) {
    if (error.code == ErrorCode::InvalidModel) throw;
  }
  return true;
}

// Base64 would hide the binary structure from a fuzzer, so fuzz inputs hold the raw bytes after this marker.
constexpr std::string_view kRawTreesMarker = R"("trees":!)";

inline std::string decodeTreesField(const std::string& file) {
  const size_t markerOffset = file.rfind(R"("trees":")");
  const size_t dataOffset = markerOffset + kRawTreesMarker.size();
  return concat(file.substr(0, markerOffset), kRawTreesMarker,
                decodeBase64(file.substr(dataOffset, file.rfind('"') - dataOffset)));
}

inline std::string encodeTreesField(std::string_view input) {
  const size_t markerOffset = input.find(kRawTreesMarker);
  if (markerOffset == std::string_view::npos) return std::string(input);
  std::string file = concat(input.substr(0, markerOffset), R"("trees":")");
  appendBase64(file, input.substr(markerOffset + kRawTreesMarker.size()));
  return file + "\"}";
}

// One layer of two single-output members.
inline Model createRandomStack(Model finalModel, Random& random) {
  const ModelLayer members{createRandomModel({.treeCount = 1, .leafCount = 3}, random),
                           createRandomModel({.treeCount = 1, .leafCount = 3}, random)};
  return {.dataSpec = members[0].dataSpec, .body = StackedModel({members}, std::move(finalModel))};
}

// Small native model files, and exports with their metadata, as (name, bytes).
inline std::vector<std::pair<std::string, std::string>> generateSeedFiles() {
  Random random(7);
  const Model ensembleModel = createRandomModel({.outputCount = 2, .treeCount = 2, .leafCount = 5}, random);
  return {
      {"native-trees", decodeTreesField(saveModel(ensembleModel))},
      {"native-oblivious",
       decodeTreesField(saveModel(createRandomModel(
           {.outputCount = 2, .treeCount = 1, .leafCount = 4, .isMultiOutput = true, .isOblivious = true},
           random)))},
      {"native-stack",
       decodeTreesField(saveModel(createRandomStack({.body = LinearModel{{0.5}, {0.25, 0.75}}}, random)))},
      {"lightgbm-export", exportLightGbm(ensembleModel)},
      {"xgboost-export", exportXgboost(ensembleModel)}};
}

}  // namespace tabboost::testing
