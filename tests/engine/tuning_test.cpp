#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "config/config_writer.h"
#include "tuning/ensemble_selection.h"
#include "tuning/pruning.h"
#include "tuning/search_space.h"

using namespace tabboost;
using Catch::Approx;

namespace {

// cost(round) = limit + 1 / round: each doubling of the rounds halves the improvement.
std::vector<double> createLearningCurve(size_t roundCount, double limit) {
  std::vector<double> curve;
  for (size_t round = 1; round <= roundCount; round++)
    curve.push_back(limit + 1 / static_cast<double>(round));
  return curve;
}

// Three trials, best first, on rows whose targets are 0. Each predicts a constant.
struct SelectionFixture {
  EnsembleSelection select(size_t rowCount, bool favorsFirstTrial) {
    const MetaInfo labels{.rowCount = rowCount, .targets = std::vector<double>(rowCount)};
    for (const auto& [number, prediction] : {std::pair{2U, 1.0}, {3U, -3.0}, {1U, 5.0}}) {
      results.push_back({.number = number,
                         .score = std::abs(prediction),
                         .heldOutScores = std::vector<double>(rowCount, prediction)});
    }
    return selectEnsemble(results, {dataSpec, labels, {.name = "squared"}, Link::Identity}, "rmse",
                          favorsFirstTrial, pool);
  }

  DataSpec dataSpec;
  ThreadPool pool;
  std::vector<TrialResult> results;
};

}  // namespace

TEST_CASE("a trial is pruned if its extrapolated cost exceeds the best cost by more than 4%") {
  CHECK(shouldPruneTrial(createLearningCurve(64, 0.105), 0.1));
  // Its current cost, 0.119, is higher than that limit, but its extrapolated cost is not.
  CHECK_FALSE(shouldPruneTrial(createLearningCurve(64, 0.103), 0.1));
}

TEST_CASE("pruning is tested only at powers of two from 64 rounds") {
  CHECK_FALSE(shouldPruneTrial(createLearningCurve(32, 1), 0.1));
  CHECK_FALSE(shouldPruneTrial(createLearningCurve(100, 1), 0.1));
  CHECK(shouldPruneTrial(createLearningCurve(128, 1), 0.1));
}

TEST_CASE("samples stay in their domains and do not depend on the order of the hyperparameters") {
  const Hyperparameter leaves = makeLogUniform<&TrainConfig::maxLeaves>(2, 200);
  const Hyperparameter l2 = makeDiscrete<&TrainConfig::l2>(0, 7.5);
  const SearchSpace space({leaves, l2});
  const SearchSpace reversedSpace({l2, leaves});
  Random random(3);
  Random sameRandom(3);
  constexpr size_t kSampleCount = 400;
  size_t belowMedianCount = 0;
  for (size_t i = 0; i < kSampleCount; i++) {
    const TrainConfig sample = space.sampleUniformly(random);
    const TrainConfig neighbor = space.sampleNear(sample, random);
    REQUIRE(toJson(neighbor) ==
            toJson(reversedSpace.sampleNear(reversedSpace.sampleUniformly(sameRandom), sameRandom)));
    REQUIRE((neighbor.maxLeaves.get() >= 2 && neighbor.maxLeaves.get() <= 200));
    REQUIRE((neighbor.l2 == 0 || neighbor.l2 == 7.5));
    if (sample.maxLeaves.get() <= 20) belowMedianCount++;
  }
  CHECK(static_cast<double>(belowMedianCount) / kSampleCount == Approx(0.5).margin(0.08));
}

TEST_CASE_METHOD(SelectionFixture, "ensemble selection finds the weights at which errors cancel") {
  const EnsembleSelection selection = select(10, false);
  CHECK(selection.score == Approx(0).margin(1e-12));
  CHECK(results[0].weight == 0.75);
  CHECK(results[1].weight == 0.25);
  CHECK(results[2].weight == 0);
}

TEST_CASE_METHOD(SelectionFixture, "a favored first trial keeps half of the weight on 1000 held-out rows") {
  select(1000, true);
  CHECK(results[2].weight == 0.5);
}
