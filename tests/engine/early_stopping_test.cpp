#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "boosting_fixture.h"

using namespace tabboost;
using namespace tabboost::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

namespace {

// At the default learning rate of 0.1, the prediction for makeStepDataset(1) after `round` rounds.
double computeStepPrediction(size_t round) { return 1 - std::pow(0.9, static_cast<double>(round)); }

}  // namespace

TEST_CASE_METHOD(BoostingFixture, "Early stopping keeps the round with the minimum validation loss",
                 "[early stopping]") {
  const size_t bestRound = GENERATE(1U, 7U, 28U);
  monitorSettings.earlyStoppingRounds = GENERATE(1U, 4U);
  monitorSettings.maxRounds = 30;
  CAPTURE(bestRound, monitorSettings.earlyStoppingRounds);
  // The predictions equal these validation targets at bestRound, and overshoot them afterward.
  const BoostingDataset validation = makeStepDataset(computeStepPrediction(bestRound));
  const auto learner = createLearner(makeStepDataset(1), &validation);
  const Model model = trainToCompletion(*learner);

  CHECK(learner->getBestRound() == bestRound);
  CHECK(learner->getHistory().size() ==
        std::min<size_t>(30, bestRound + monitorSettings.earlyStoppingRounds));
  CHECK(model.getTreeEnsemble().trees.size() == bestRound);
  CHECK_THAT(predictScores(model, validation)[1], WithinAbs(validation.targets[1], 1e-6));
  CHECK_THAT(learner->getOutOfFoldScores().at(1), WithinAbs(validation.targets[1], 1e-6));
}

TEST_CASE_METHOD(BoostingFixture, "All rounds are kept without earlyStoppingRounds or a validation set",
                 "[early stopping]") {
  const bool hasValidation = GENERATE(false, true);
  monitorSettings.earlyStoppingRounds = hasValidation ? 0 : 2;
  monitorSettings.maxRounds = 12;
  const BoostingDataset validation = makeStepDataset(computeStepPrediction(3));
  const auto learner = createLearner(makeStepDataset(1), hasValidation ? &validation : nullptr);
  CHECK(trainToCompletion(*learner).getTreeEnsemble().trees.size() == 12);
}

TEST_CASE_METHOD(BoostingFixture, "minDelta is measured from the best round, not the previous round",
                 "[early stopping]") {
  monitorSettings.earlyStoppingRounds = 2;
  monitorSettings.minDelta = 0.1;
  const BoostingDataset dataset = makeStepDataset(1);
  const auto learner = createLearner(dataset, &dataset);
  trainToCompletion(*learner);
  // The RMSE is 0.9^round. No single round gains 0.1, but two rounds gain 0.19 * 0.9^round, which exceeds 0.1
  // from rounds 1, 3 and 5, and not from round 7.
  CHECK(learner->getBestRound() == 7);
  CHECK(learner->getHistory().size() == 9);
}

TEST_CASE_METHOD(BoostingFixture, "stoppingMetric replaces the loss, in its own direction",
                 "[early stopping]") {
  // Nine in ten validation rows have their target at round 4, and the others at 1. The MAE is minimal at
  // their median, and R2 is maximal at their mean, 0.41, which round 5 reaches.
  BoostingDataset validation = makeStepDataset(computeStepPrediction(4));
  std::ranges::copy(std::array{-1.0, 1.0, -1.0, 1.0}, validation.targets.begin());
  const auto [metric, bestRound] = GENERATE(table<std::string, size_t>({{"mae", 4}, {"r2", 5}, {"", 5}}));
  CAPTURE(metric);
  monitorSettings.earlyStoppingRounds = 3;
  monitorSettings.metrics = {"mae", "r2"};
  monitorSettings.stoppingMetric = metric;
  const auto learner = createLearner(makeStepDataset(1), &validation);
  trainToCompletion(*learner);
  CHECK(learner->getBestRound() == bestRound);
}

TEST_CASE_METHOD(BoostingFixture, "Early stopping on a random custom metric matches its definition",
                 "[early stopping]") {
  const uint64_t seed = GENERATE(range(0U, 40U));
  CAPTURE(seed);
  Random random(seed);
  const bool isMaximized = seed % 2 == 0;
  monitorSettings.maxRounds = 25;
  monitorSettings.earlyStoppingRounds = 1 + random.nextBelow(5);
  // By round - 1. Integer errors produce ties, which are not improvements; NaN is skipped.
  std::vector<double> errors;
  for (size_t index = 0; index < monitorSettings.maxRounds; index++) {
    const bool isNan = index > 0 && random.nextBelow(8) == 0;
    errors.push_back(isNan ? std::nan("") : random.nextBelow(10) - static_cast<double>(index));
  }
  const auto findBestRound = [&](size_t roundCount) {
    const auto prefix = std::span(errors).first(roundCount);
    return static_cast<size_t>(std::ranges::min_element(prefix) - prefix.begin()) + 1;
  };
  size_t expectedRoundCount = 1;
  while (expectedRoundCount < errors.size() &&
         expectedRoundCount < findBestRound(expectedRoundCount) + monitorSettings.earlyStoppingRounds)
    expectedRoundCount++;
  const size_t expectedBestRound = findBestRound(expectedRoundCount);

  const BoostingDataset dataset = makeStepDataset(1);
  const auto learner = createLearner(dataset, &dataset);
  size_t recordedCount = 0;
  for (bool hasMoreWork = true; hasMoreWork;) {
    hasMoreWork = learner->step();
    if (learner->getHistory().size() == recordedCount) continue;
    const double error = errors[recordedCount++];
    learner->recordCustomMetric("custom", 0, isMaximized ? -error : error, true, isMaximized);
  }
  CHECK(learner->getHistory().size() == expectedRoundCount);
  CHECK(learner->finish().getTreeEnsemble().trees.size() == expectedBestRound);
  CHECK_THAT(learner->getOutOfFoldScores().at(1), WithinAbs(computeStepPrediction(expectedBestRound), 1e-6));
}

TEST_CASE_METHOD(BoostingFixture, "A stopping metric that is never finite is an error", "[early stopping]") {
  const BoostingDataset train{{{0, 0, 1, 1}}, {0, 0, 1, 1}, {}, 2};
  const BoostingDataset singleClassValidation{{{0, 1}}, {1, 1}, {}, 2};
  settings.loss.name = "logistic";
  monitorSettings = {.maxRounds = 5, .earlyStoppingRounds = 2, .metrics = {"auc"}, .stoppingMetric = "auc"};
  const auto learner = createLearner(train, &singleClassValidation);
  CHECK_THROWS_WITH(trainToCompletion(*learner),
                    ContainsSubstring("'auc' was not finite") && ContainsSubstring("5 rounds"));
}
