// Uses the engine as a binding would: through engine/api alone.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "api/dataset.h"
#include "api/evaluation.h"
#include "api/explanation.h"
#include "api/model_io.h"
#include "api/options.h"
#include "api/partial_dependence.h"
#include "api/permutation_importance.h"
#include "api/training_session.h"
#include "api/tree_description.h"

namespace tabboost::api {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

// A full factorial design, repeated: target = 10 x [a >= 5] + 3 x [b >= 2]. Column c has no effect.
constexpr size_t kRowCount = 800;
constexpr size_t kColumnCount = 3;

double getFeature(size_t row, size_t column) {
  return static_cast<double>(std::array{row % 10, row / 10 % 4, row / 40 % 5}[column]);
}
double getEffectOfA(size_t row) { return getFeature(row, 0) >= 5 ? 10 : 0; }
double getEffectOfB(size_t row) { return getFeature(row, 1) >= 2 ? 3 : 0; }
double getTarget(size_t row) { return getEffectOfA(row) + getEffectOfB(row); }

Table createFeatures() {
  FeatureMatrix matrix{.rowCount = kRowCount};
  for (size_t index = 0; index < kRowCount * kColumnCount; index++)
    matrix.values.push_back(getFeature(index / kColumnCount, index % kColumnCount));
  return createTable(std::move(matrix), kColumnCount);
}

MetaInfo createLabels() {
  MetaInfo labels{.rowCount = kRowCount};
  for (size_t row = 0; row < kRowCount; row++) labels.targets.push_back(getTarget(row));
  return labels;
}

TrainingData createData() {
  return {DataSpec{.schema = {{.name = "a"}, {.name = "b"}, {.name = "c"}}, .targetNames = {"y"}},
          createFeatures(), createLabels()};
}

// Unregularized stumps on every row.
std::string createOptionsJson(const std::string& otherMembers) {
  return R"({"maxLeaves":2,"l2":0,"sampling":"none","columnsPerTree":1,"columnsPerNode":1,"splitNoise":0,"folds":false,"validation":false,"autoGroup":false,)" +
         otherMembers + "}";
}

std::unique_ptr<LoadedModel> trainModel(TrainingData&& data, const SessionOptions& options) {
  TrainingSession session(std::move(data), options);
  session.runToCompletion();
  return session.finishTraining();
}

// The first stump fits the effect of a, and the second that of b.
std::unique_ptr<LoadedModel> trainExactModel() {
  return trainModel(createData(), {.optionsJson = createOptionsJson(R"("rounds":2,"learningRate":1)"),
                                   .provenance = {.paramsJson = R"({"target":"y"})", .notes = {"A note."}}});
}

double getMetric(const std::vector<MetricValue>& metrics, const std::string& name) {
  const auto metric = std::ranges::find(metrics, name, &MetricValue::name);
  REQUIRE(metric != metrics.end());
  return metric->value;
}

constexpr double kTolerance = 1e-3;

TEST_CASE("a trained model predicts the target function, and is the same after saving and loading") {
  const auto model = trainExactModel();
  const std::vector<double> predictions = model->predict(createFeatures(), {}, true);
  for (size_t row = 0; row < kRowCount; row++)
    REQUIRE_THAT(predictions[row], WithinAbs(getTarget(row), kTolerance));

  const ByteString file = saveModel(*model);
  const auto loadedModel = loadModel(file);
  CHECK(loadedModel->predict(createFeatures(), {}, true) == predictions);
  CHECK(saveModel(*loadedModel).bytes == file.bytes);

  const ModelMetadata metadata = getMetadata(*loadedModel);
  CHECK_THAT(metadata.paramsJson, ContainsSubstring(R"("target":"y")") && ContainsSubstring(R"("rounds":2)"));
  CHECK(metadata.bestRound == 2);
  CHECK(metadata.notes.at(0) == "A note.");
  CHECK(!metadata.score);
  REQUIRE(metadata.history.size() == 2);
  // After the first stump, only the effect of b remains: a residual of 1.5 in every row.
  CHECK_THAT(getMetric(metadata.history[0].train, "rmse"), WithinAbs(1.5, kTolerance));
}

TEST_CASE("evaluation scores the model and the best constant") {
  MetaInfo shiftedLabels = createLabels();
  for (double& target : shiftedLabels.targets) target += 2;
  const EvaluationResult result = evaluateModel(*trainExactModel(), createFeatures(), shiftedLabels, {});
  CHECK(result.scoredRowCount == kRowCount);
  CHECK_THAT(getMetric(result.metrics, "rmse"), WithinAbs(2, kTolerance));
  CHECK_THAT(getMetric(result.baseline, "rmse"), WithinAbs(std::hypot(5, 1.5), 1e-9));
}

TEST_CASE("cross-validation metrics follow from the out-of-fold predictions") {
  TrainingSession session(
      createData(), {.optionsJson = createOptionsJson(R"("rounds":1,"learningRate":1)"), .foldCount = 4});
  session.runToCompletion();
  const CrossValidationResult result = session.finishCrossValidation()->computeResult();

  REQUIRE(result.folds.size() == 4);
  std::array<double, 4> squaredErrors{};
  for (size_t row = 0; row < kRowCount; row++)
    squaredErrors.at(result.foldOfRow[row]) += std::pow(result.pooled.predictions[row] - getTarget(row), 2);
  double sum = 0;
  double sumOfSquares = 0;
  for (size_t fold = 0; fold < 4; fold++) {
    const double rmse = std::sqrt(squaredErrors[fold] / 200);
    CHECK(result.folds[fold].trainRowCount == 600);
    CHECK(result.folds[fold].testRowCount == 200);
    CHECK_THAT(getMetric(result.folds[fold].metrics, "rmse"), WithinAbs(rmse, 1e-9));
    sum += rmse;
    sumOfSquares += rmse * rmse;
  }
  CHECK_THAT(getMetric(result.mean, "rmse"), WithinAbs(sum / 4, 1e-9));
  CHECK_THAT(std::pow(getMetric(result.standardDeviation, "rmse"), 2),
             WithinAbs((sumOfSquares - sum * sum / 4) / 3, 1e-9));
  // One stump cannot fit the effect of b.
  CHECK_THAT(getMetric(result.pooled.metrics, "rmse"), WithinAbs(1.5, 0.05));
}

TEST_CASE(
    "SHAP values of an additive model are its centered effects, and an offset is its own contribution") {
  const auto model = trainExactModel();
  CHECK_THAT(computeExpectedValues(*model).at(0), WithinAbs(6.5, kTolerance));
  const std::vector<double> offsets{0.25, -4};
  const std::vector<double> values = computeShapValues(*model, createFeatures(), 19, 21, offsets);
  const std::vector<double> expectedValues{5, -1.5, 0, 0.25, -5, 1.5, 0, -4};
  REQUIRE(values.size() == expectedValues.size());
  for (size_t index = 0; index < values.size(); index++)
    CHECK_THAT(values[index], WithinAbs(expectedValues[index], kTolerance));
}

TEST_CASE("importance and partial dependence recover the size of each effect") {
  const auto model = trainExactModel();
  CHECK(computeSplitImportance(*model, /*useGain=*/false) == std::vector<double>{1, 1, 0});

  // A permutation moves half of the rows across the threshold, so the RMSE becomes effect / sqrt(2).
  PermutationImportance importance(*model, createFeatures(), createLabels(), {.repeatCount = 10});
  importance.runToCompletion();
  CHECK_THAT(importance.getImportances()[0], WithinAbs(10 / std::sqrt(2), 0.2));
  CHECK_THAT(importance.getImportances()[1], WithinAbs(3 / std::sqrt(2), 0.06));
  CHECK(importance.getImportances()[2] == 0);

  PartialDependence dependence(*model, createFeatures(), {}, {.column = 1});
  dependence.runToCompletion();
  REQUIRE(dependence.getCurve().grid == std::vector<double>{0, 1, 2, 3});
  for (size_t point = 0; point < 4; point++)
    CHECK_THAT(dependence.getCurve().meanPredictions.at(point).at(0),
               WithinAbs(point >= 2 ? 8 : 5, kTolerance));
}

TEST_CASE("a tree description and a decision path name the split that generated the data") {
  const auto model = trainExactModel();
  const TreeDescription tree = describeTree(*model, 0);
  REQUIRE(tree.splits.size() == 1);
  CHECK(tree.splits[0].columns == std::vector<uint32_t>{0});
  CHECK(std::floor(tree.splits[0].threshold.value()) == 4);
  CHECK(tree.leafCovers == std::vector<float>{400, 400});

  const std::vector<DecisionStep> steps = traceDecisionPath(*model, 0, createFeatures(), 7);
  REQUIRE(steps.size() == 1);
  CHECK(steps[0].value == 7);
  CHECK(!steps[0].goesLeft);
}

TEST_CASE("continued training extends the init model's history") {
  const SessionOptions oneRound{.optionsJson = createOptionsJson(R"("rounds":1,"learningRate":1)")};
  const auto initModel = trainModel(createData(), oneRound);
  TrainingData data = createData();
  data.setInitModel(*initModel, initModel->getModel().details);
  const ModelMetadata metadata = getMetadata(*trainModel(std::move(data), oneRound));
  CHECK(metadata.bestRound == 2);
  REQUIRE(metadata.history.size() == 2);
  CHECK(metadata.history[1].round == 2);
  CHECK_THAT(getMetric(metadata.history[0].train, "rmse"), WithinAbs(1.5, kTolerance));
  CHECK_THAT(getMetric(metadata.history[1].train, "rmse"), WithinAbs(0, kTolerance));
}

TEST_CASE("a stopped session finishes with the rounds so far") {
  TrainingSession session(createData(),
                          {.optionsJson = createOptionsJson(R"("rounds":50,"learningRate":0.1)")});
  while (session.getRoundCount() < 3) REQUIRE(session.step());
  session.requestStop();
  CHECK(!session.step());
  CHECK(session.getMaxRound() == 50);
  CHECK(session.finishTraining()->getModel().getSummary().roundCount == 3);
}

TEST_CASE("invalid arguments are rejected by name") {
  const auto model = trainExactModel();
  CHECK_THROWS_WITH(validateOptions(R"({"maxLeaves":-1})"), ContainsSubstring("maxLeaves"));
  CHECK_THROWS_WITH(model->predict(createTable({.rowCount = 1, .values = {1, 2}}, 2), {}, true),
                    ContainsSubstring("2 columns"));
  CHECK_THROWS_WITH(model->predict(createFeatures(), {1.0}, true), ContainsSubstring("offsets"));
  CHECK_THROWS_WITH(describeTree(*model, 2), ContainsSubstring("treeIndex (2)"));
  CHECK_THROWS_WITH(createRowMajorTable(DataBuffer(16), {.offset = 8, .length = 2}, 1, 2),
                    ContainsSubstring("16 bytes"));
}

}  // namespace
}  // namespace tabboost::api
