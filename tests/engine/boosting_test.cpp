#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "boosting_fixture.h"
#include "reference_booster.h"

using namespace tabboost;
using namespace tabboost::testing;
using Catch::Matchers::WithinAbs;

namespace {

// Features have 12 distinct values, so binning is lossless. Continuous weights make ties in gain improbable.
BoostingDataset makeRandomBoostingDataset(Random& random, size_t rowCount, size_t classCount) {
  BoostingDataset dataset{std::vector<std::vector<double>>(4), {}, {}, classCount};
  for (size_t row = 0; row < rowCount; row++) {
    for (std::vector<double>& column : dataset.columns) column.push_back(random.nextBelow(12));
    const double response = dataset.columns[0][row] * dataset.columns[1][row] / 30 +
                            dataset.columns[2][row] / 4 + random.nextNormal();
    dataset.targets.push_back(
        classCount == 0 ? response
                        : std::fmod(std::floor(std::abs(response)), static_cast<double>(classCount)));
    dataset.weights.push_back(static_cast<float>(0.5 + random.nextUniform()));
  }
  return dataset;
}

const char* getBoostingLossName(size_t classCount) {
  return classCount == 0 ? "squared" : classCount == 2 ? "logistic" : "softmax";
}

}  // namespace

TEST_CASE_METHOD(BoostingFixture, "The booster matches the reference booster", "[boosting]") {
  const size_t classCount = GENERATE(0U, 2U, 3U);
  const uint64_t seed = GENERATE(range(0U, 6U));
  CAPTURE(classCount, seed);
  Random random(seed);
  const BoostingDataset dataset = makeRandomBoostingDataset(random, 80, classCount);
  settings.loss.name = getBoostingLossName(classCount);
  settings.learningRate = 0.1 + 0.4 * random.nextUniform();
  settings.grow.l2 = settings.leaves.l2 = 0.5 + 2 * random.nextUniform();
  settings.grow.maxDepth = 1 + seed % 3;
  monitorSettings.maxRounds = 8;

  ReferenceBooster reference(dataset, {settings.learningRate, settings.leaves.l2, settings.grow.maxDepth});
  for (size_t round = 0; round < monitorSettings.maxRounds; round++) reference.trainOneIteration();
  const std::vector<double> scores = trainAndPredict(dataset);

  const size_t outputCount = reference.getOutputCount();
  REQUIRE(scores.size() == dataset.targets.size() * outputCount);
  // Softmax scores are defined only up to a common constant.
  const double shift = outputCount > 1 ? scores[0] - reference.getScore(0, 0) : 0;
  for (size_t index = 0; index < scores.size(); index++) {
    REQUIRE_THAT(scores[index] - shift,
                 WithinAbs(reference.getScore(index / outputCount, index % outputCount), 1e-4));
  }
}

TEST_CASE_METHOD(BoostingFixture, "Shrinkage and L2 reduce the residual geometrically", "[boosting]") {
  settings.learningRate = GENERATE(0.1, 0.7);
  settings.leaves.l2 = GENERATE(0.0, 5.0);
  monitorSettings.maxRounds = 6;
  const BoostingDataset dataset = makeStepDataset(3);
  const auto learner = createLearner(dataset);
  const std::vector<double> scores = predictScores(trainToCompletion(*learner), dataset);

  // Each leaf has 20 rows.
  const double decay = 1 - settings.learningRate * 20 / (20 + settings.leaves.l2);
  CHECK_THAT(scores[1], WithinAbs(3 * (1 - std::pow(decay, 6)), 1e-6));
  CHECK_THAT(scores[0], WithinAbs(-scores[1], 1e-6));
  REQUIRE(learner->getHistory().size() == 6);
  for (const RoundReport& report : learner->getHistory())
    CHECK_THAT(report.train[0].value, WithinAbs(3 * std::pow(decay, report.round), 1e-6));
}

TEST_CASE_METHOD(BoostingFixture, "DART with dropRate 1 follows its normalization recurrence", "[boosting]") {
  constexpr double kRate = 0.3;
  settings.boosting = BoostingType::Dart;
  settings.dropRate = 1;
  settings.learningRate = kRate;
  monitorSettings.maxRounds = 7;
  const BoostingDataset dataset = makeStepDataset(1);
  const auto learner = createLearner(dataset);
  const std::vector<double> scores = predictScores(trainToCompletion(*learner), dataset);

  // With all k earlier trees dropped, the new tree fits the whole target, which is 1.
  double expected = kRate;
  for (int k = 1; k < 7; k++) expected = (k * expected + kRate) / (k + kRate);
  CHECK_THAT(scores[1], WithinAbs(expected, 1e-6));
  CHECK_THAT(learner->getHistory().back().train[0].value, WithinAbs(1 - expected, 1e-6));
}

TEST_CASE_METHOD(BoostingFixture, "Leaf renewal for absolute loss yields each leaf's median", "[boosting]") {
  settings.loss.name = "absolute";
  settings.learningRate = 1;
  monitorSettings.maxRounds = 1;
  const std::vector<double> scores =
      trainAndPredict({{{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}}, {-500, 1, 2, 3, 4, 10, 20, 30, 40, 900}, {}});
  CHECK_THAT(scores.front(), WithinAbs(2, 1e-9));
  CHECK_THAT(scores.back(), WithinAbs(30, 1e-9));
}

TEST_CASE_METHOD(BoostingFixture, "The reported training RMSE is that of the final model", "[boosting]") {
  settings.boosting = GENERATE(BoostingType::Plain, BoostingType::Ordered, BoostingType::Dart);
  settings.sampling.method = GENERATE(SamplingMethod::None, SamplingMethod::Uniform, SamplingMethod::Goss,
                                      SamplingMethod::Importance, SamplingMethod::Bayesian);
  CAPTURE(settings.boosting, settings.sampling.method);
  settings.sampling.rate = 0.5;
  settings.dropRate = 0.3;
  settings.grow.maxLeaves = 6;
  monitorSettings.maxRounds = 12;
  Random random(7);
  const BoostingDataset dataset = makeRandomBoostingDataset(random, 300, 0);
  const auto learner = createLearner(dataset);
  const std::vector<double> scores = predictScores(trainToCompletion(*learner), dataset);

  double squaredErrorSum = 0;
  double weightSum = 0;
  for (size_t row = 0; row < scores.size(); row++) {
    squaredErrorSum += dataset.weights[row] * std::pow(scores[row] - dataset.targets[row], 2);
    weightSum += dataset.weights[row];
  }
  const double rmse = std::sqrt(squaredErrorSum / weightSum);
  CHECK_THAT(learner->getHistory().back().train[0].value, WithinAbs(rmse, 1e-6));
  CHECK(rmse < 0.9 * learner->getHistory().front().train[0].value);
}

// One output parallelizes within the tree, five outputs across trees, and folds across boosters.
TEST_CASE_METHOD(BoostingFixture, "Boosting gives identical scores for any thread count",
                 "[boosting][threads]") {
  const size_t classCount = GENERATE(0U, 5U);
  const std::string variant = GENERATE("plain", "goss", "dart", "ordered oblivious", "folds");
  CAPTURE(classCount, variant);
  constexpr uint32_t kRowCount = 6000;
  Random random(11);
  const BoostingDataset dataset = makeRandomBoostingDataset(random, kRowCount, classCount);
  settings.loss.name = getBoostingLossName(classCount);
  settings.grow.l2 = settings.leaves.l2 = 1;
  monitorSettings.maxRounds = 3;
  if (variant == "goss") settings.sampling.method = SamplingMethod::Goss;
  if (variant == "dart") {
    settings.boosting = BoostingType::Dart;
    settings.dropRate = 0.7;
  }
  if (variant == "ordered oblivious") {
    settings.boosting = BoostingType::Ordered;
    settings.grow.growth = GrowthPolicy::Oblivious;
    settings.grow.maxDepth = 4;
  }
  std::vector<RowSplit> folds(variant == "folds" ? 3 : 0);
  for (uint32_t fold = 0; fold < folds.size(); fold++) {
    for (uint32_t row = 0; row < kRowCount; row++)
      (row % 3 == fold ? folds[fold].validationRows : folds[fold].trainRows).push_back(row);
  }
  const auto trainWithThreads = [&](size_t threadCount) {
    pool.resize(threadCount);
    return predictScores(trainToCompletion(*createLearner(dataset, nullptr, folds)), dataset);
  };

  const std::vector<double> expected = trainWithThreads(1);
  REQUIRE(std::set<double>(expected.begin(), expected.end()).size() > 20);
  for (const size_t threadCount : {2U, 4U})
    CHECK(std::ranges::equal(trainWithThreads(threadCount), expected));
}
