#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "ensemble/non_negative_linear_solver.h"
#include "ensemble/stacking.h"
#include "model/predict.h"
#include "training/training_job.h"

using namespace tabboost;
using Catch::Approx;

namespace {

// Predicts the sum of 2^row over its training rows, so a prediction is a bit mask of those rows.
class SpyLearner final : public Learner {
 public:
  explicit SpyLearner(const TrainingSet& trainingSet) {
    for (const uint32_t row : trainingSet.rows) signature_ += std::exp2(row);
  }
  bool step() override { return false; }
  Model finish() override { return {.body = TreeEnsemble{.baseScores = {signature_}}}; }
  const std::vector<RoundReport>& getHistory() const override { return history_; }
  double getProgress() const override { return 1; }
  size_t getBestRound() const override { return 0; }

 private:
  double signature_ = 0;
  std::vector<RoundReport> history_;
};

TrainingSet createNoisyLinearData(size_t rowCount) {
  Random random(1);
  LabeledDataset dataset{{rowCount}, {rowCount}};
  std::vector<double> x;
  for (size_t row = 0; row < rowCount; row++) {
    x.push_back(random.nextNormal());
    dataset.metaInfo.targets.push_back(x.back() + 0.3 * random.nextNormal());
  }
  dataset.features.columns = {Column::fromValues(x)};
  return {std::make_shared<DataSpec>(DataSpec{{{"x"}}}), std::make_shared<LabeledDataset>(dataset),
          findUsableRows(dataset.metaInfo)};
}

}  // namespace

TEST_CASE("later stack layers and the combiner train only on out-of-fold predictions", "[ensemble]") {
  size_t checkedCount = 0;
  const LearnerFactory spyFactory = [&](const TrainingSet& trainingSet) {
    for (const Column& column : std::span(trainingSet.dataset->features.columns).subspan(1)) {
      for (const uint32_t& row : trainingSet.rows) {
        double signature = 0;
        column.gatherRows({&row, 1}, &signature);
        REQUIRE(signature > 0);
        REQUIRE(((static_cast<uint64_t>(signature) >> row) & 1) == 0);
        checkedCount++;
      }
    }
    return std::make_unique<SpyLearner>(trainingSet);
  };
  ThreadPool pool;
  const auto stacker =
      createStackingLearner({{{spyFactory, spyFactory}, {spyFactory}}, Combiner::Trees, spyFactory},
                            createNoisyLinearData(40), pool);
  while (stacker->step()) {
  }
  REQUIRE(stacker->getProgress() == 1);
  REQUIRE(stacker->finish().getSummary().layerCount == 2);
  REQUIRE(checkedCount == 2 * (40 + 5 * 32) + 40);
}

TEST_CASE("the linear combiner recovers the generating weights and clamps a negative weight to 0",
          "[ensemble]") {
  const std::string loss = GENERATE("squared", "absolute", "huber", "logistic", "gamma");
  CAPTURE(loss);
  Random random(2);
  MetaInfo metaInfo{.rowCount = 20000};
  std::vector<std::vector<double>> memberScores(3);
  for (size_t row = 0; row < metaInfo.rowCount; row++) {
    for (auto& member : memberScores) member.push_back(random.nextNormal());
    const double score =
        0.3 + 0.9 * memberScores[0][row] + 0.4 * memberScores[1][row] - 0.05 * memberScores[2][row];
    double target = score + random.nextNormal();
    if (loss == "logistic") target = random.nextUniform() < 1 / (1 + std::exp(-score)) ? 1 : 0;
    if (loss == "gamma") target = -std::exp(score) * std::log(1 - random.nextUniform());
    metaInfo.targets.push_back(target);
  }
  ThreadPool pool(2);
  const LinearFit fit = fitNonNegativeLinear({.name = loss}, {}, metaInfo, memberScores, pool);
  REQUIRE(fit.intercepts[0] == Approx(0.3).margin(0.04));
  REQUIRE(fit.weights[0] == Approx(0.9).margin(0.04));
  REQUIRE(fit.weights[1] == Approx(0.4).margin(0.04));
  REQUIRE(fit.weights[2] == 0);
}

TEST_CASE("the tuner's blend is the weighted mean of several trials", "[ensemble]") {
  ThreadPool pool(2);
  const TrainingSet trainingSet = createNoisyLinearData(300);
  TrainingJob job({{.timeLimit = 1000, .rounds = 40}, TuningRequest{.trialCount = 6, .ensemble = true}},
                  trainingSet, pool);
  while (job.getLearner().step()) {
  }
  std::vector<std::vector<double>> trialPredictions;
  for (const TrialResult& result : job.getTuner()->getResults())
    trialPredictions.push_back(predictRaw(result.model, trainingSet.dataset->features, pool));
  const std::vector<double> blended = predictRaw(job.finish().model, trainingSet.dataset->features, pool);
  REQUIRE(trialPredictions.size() == 6);
  REQUIRE(std::ranges::count_if(job.getTuner()->getResults(),
                                [](const TrialResult& result) { return result.weight > 0; }) >= 2);
  for (size_t row = 0; row < blended.size(); row++) {
    double sum = 0;
    for (size_t trial = 0; trial < trialPredictions.size(); trial++)
      sum += job.getTuner()->getResults()[trial].weight * trialPredictions[trial][row];
    REQUIRE(blended[row] == Approx(sum).margin(1e-6));
  }
}
