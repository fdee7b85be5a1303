#include "loss/loss.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "loss/fast_math.h"
#include "loss/metrics.h"

using namespace tabboost;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr size_t kRows = 301;
constexpr size_t kStride = 304;

struct LossCase {
  LossSettings settings;
  Task task;
  size_t targetCount = 1;
  // The row loss is this times the sum of the terms that the gradients belong to.
  double lossScale = 1;
};

struct LossFixture {
  explicit LossFixture(const LossCase& lossCase, bool hasOffsets = false) : settings(lossCase.settings) {
    Random random(7);
    dataSpec.task = lossCase.task;
    dataSpec.classes.resize(lossCase.task == Task::Multiclass ? 5 : 2);
    metaInfo.rowCount = kRows;
    for (size_t index = 0; index < kRows * lossCase.targetCount; index++) {
      const bool isRegression = lossCase.task == Task::Regression;
      metaInfo.targets.push_back(isRegression ? std::exp(random.nextNormal())
                                              : random.nextBelow(dataSpec.classes.size()));
    }
    for (uint32_t row = 0; row < kRows; row++) {
      metaInfo.weights.push_back(static_cast<float>(1 + random.nextBelow(3)));
      metaInfo.groups.push_back(row / 7 * (row / 7) / 20);
      if (hasOffsets) metaInfo.offsets.push_back(random.nextNormal());
    }
    loss = makeLoss(settings, dataSpec, metaInfo);
    outputCount = loss->getOutputCount();
    for (size_t index = 0; index < kStride * outputCount; index++) scores.push_back(random.nextNormal());
    gradients.resize(scores.size());
    hessians.resize(scores.size());
    std::iota(rows.begin(), rows.end(), 0U);
  }

  double computeMeanLoss() {
    ThreadPool pool;
    loss->prepareIteration({scores.data(), kStride}, metaInfo.weights, pool);
    for (const auto& [begin, end] : {std::pair<size_t, size_t>{0, 16}, {16, kRows}}) {
      loss->computeGradients({scores.data(), kStride}, begin, end, {gradients.data(), kStride},
                             {hessians.data(), kStride}, &losses[begin]);
    }
    return std::inner_product(metaInfo.weights.begin(), metaInfo.weights.end(), losses.begin(), 0.0) /
           std::accumulate(metaInfo.weights.begin(), metaInfo.weights.end(), 0.0);
  }

  LossFixture& shiftScores(size_t output, double step) {
    for (size_t row = 0; row < kRows; row++) scores[output * kStride + row] += step;
    return *this;
  }

  double computeLossMetric() const {
    return computeMetric(
        loss->getMetricName(),
        {dataSpec, metaInfo, settings, loss->getLink(), outputCount, {scores.data(), kStride}, rows});
  }

  LossSettings settings;
  DataSpec dataSpec;
  MetaInfo metaInfo;
  std::unique_ptr<Loss> loss;
  size_t outputCount = 0;
  std::vector<double> scores;
  std::vector<double> losses = std::vector<double>(kStride);
  std::vector<uint32_t> rows = std::vector<uint32_t>(kRows);
  std::vector<float> gradients, hessians;
};

std::vector<LossCase> makeLossCases() {
  return {{{.name = "squared"}, Task::Regression, 1, 2},
          {{.name = "squared"}, Task::Regression, 3, 2.0 / 3},
          {{.name = "logistic"}, Task::Binary},
          {{.name = "logistic"}, Task::Multilabel, 3, 1.0 / 3},
          {{.name = "softmax", .softmaxHessianFactor = 1}, Task::Multiclass},
          {{.name = "shares"}, Task::Multiclass, 1, 2},
          {{.name = "shares"}, Task::Binary, 1, 2},
          {{.name = "absolute"}, Task::Regression, 2, 0.5},
          {{.name = "huber", .huberDelta = 0.7}, Task::Regression},
          {{.name = "quantile", .quantiles = {0.9}}, Task::Regression},
          {{.name = "poisson"}, Task::Regression, 1, 2},
          {{.name = "gamma"}, Task::Regression, 1, 2},
          {{.name = "tweedie", .tweediePower = 1.3}, Task::Regression, 1, 2}};
}

}  // namespace

TEST_CASE("the polynomial exp and log1p match the standard library", "[loss]") {
  for (float x = 1e-12F; x < 34; x *= 1.01F) {
    REQUIRE(expNonPositive(Float32x4(-x)).get(0) == Approx(std::exp(-x)).epsilon(3e-6));
    REQUIRE(log1pNonNegative(Float32x4(x)).get(0) == Approx(std::log1p(x)).epsilon(1e-6));
  }
  REQUIRE(expNonPositive(Float32x4(0.0F)).get(0) == 1);
}

TEST_CASE("gradients and hessians match finite differences", "[loss]") {
  const LossCase lossCase = GENERATE(from_range(makeLossCases()));
  CAPTURE(lossCase.settings.name, lossCase.targetCount);
  LossFixture center(lossCase);
  center.computeMeanLoss();
  const double step = center.loss->needsLeafRenewal() ? 1e-7 : 1e-2;
  for (size_t output = 0; output < center.outputCount; output++) {
    LossFixture above(lossCase);
    LossFixture below(lossCase);
    above.shiftScores(output, step).computeMeanLoss();
    below.shiftScores(output, -step).computeMeanLoss();
    for (size_t row = 0; row < kRows; row++) {
      const size_t index = output * kStride + row;
      const double expectedGradient =
          (above.losses[row] - below.losses[row]) / (2 * step) / lossCase.lossScale;
      REQUIRE(center.gradients[index] == Approx(expectedGradient).margin(2e-4).epsilon(2e-4));
      const double expectedHessian = center.loss->needsLeafRenewal()
                                         ? 1
                                         : (above.gradients[index] - below.gradients[index]) / (2 * step);
      REQUIRE(center.hessians[index] == Approx(expectedHessian).margin(2e-4).epsilon(2e-4));
    }
  }
}

TEST_CASE("the base scores minimize the loss over constants", "[loss]") {
  const LossCase lossCase = GENERATE(from_range(makeLossCases()));
  const bool hasOffsets = GENERATE(false, true);
  CAPTURE(lossCase.settings.name, hasOffsets);
  LossFixture fixture(lossCase, hasOffsets);
  const std::vector<double> baseScores = fixture.loss->computeBaseScores(fixture.metaInfo.weights);
  for (size_t output = 0; output < fixture.outputCount; output++) {
    for (size_t row = 0; row < kRows; row++) {
      fixture.scores[output * kStride + row] =
          baseScores[output] + (hasOffsets ? fixture.metaInfo.offsets[row] : 0);
    }
  }
  const double minLoss = fixture.computeMeanLoss();
  for (size_t output = 0; output < fixture.outputCount; output++) {
    REQUIRE(fixture.shiftScores(output, 0.01).computeMeanLoss() >= minLoss - 1e-12);
    REQUIRE(fixture.shiftScores(output, -0.02).computeMeanLoss() >= minLoss - 1e-12);
    fixture.shiftScores(output, 0.01);
  }
}

TEST_CASE("the mean row loss is the loss's own metric", "[loss]") {
  const LossCase lossCase = GENERATE(from_range(makeLossCases()));
  CAPTURE(lossCase.settings.name);
  LossFixture fixture(lossCase);
  if (lossCase.settings.name == "shares") {
    for (size_t index = 0; index < fixture.scores.size(); index++) {
      const size_t output = index / kStride;
      fixture.scores[index] = static_cast<double>(output + 1) / 15;
    }
  }
  REQUIRE(fixture.loss->computeMetricValue(fixture.computeMeanLoss()) ==
          Approx(fixture.computeLossMetric()).epsilon(1e-5));
}

TEST_CASE("the renewed leaf value minimizes the loss", "[loss]") {
  LossFixture fixture(GENERATE(LossCase{{.name = "absolute"}, Task::Regression},
                               LossCase{{.name = "huber", .huberDelta = 0.05}, Task::Regression},
                               LossCase{{.name = "quantile", .quantiles = {0.1, 0.8}}, Task::Regression}));
  const size_t output = fixture.outputCount - 1;
  const double step = fixture.loss->computeOptimalLeafValue(output, &fixture.scores[output * kStride],
                                                            fixture.rows, fixture.metaInfo.weights.data());
  const double minLoss = fixture.shiftScores(output, step).computeMeanLoss();
  REQUIRE(fixture.shiftScores(output, 1e-4).computeMeanLoss() >= minLoss - 1e-12);
  REQUIRE(fixture.shiftScores(output, -2e-4).computeMeanLoss() >= minLoss - 1e-12);
}

TEST_CASE("extreme scores keep gradients finite, and a confident prediction keeps a nonzero hessian",
          "[loss]") {
  LossFixture fixture(GENERATE(from_range(makeLossCases())));
  CAPTURE(fixture.settings.name);
  for (double& score : fixture.scores) score *= 1e4;
  REQUIRE(std::isfinite(fixture.computeMeanLoss()));
  for (size_t row = 0; row < kRows; row++) {
    REQUIRE(std::isfinite(fixture.gradients[row]));
    REQUIRE(fixture.hessians[row] >= 0);
  }

  LossFixture confident({{.name = "softmax", .softmaxHessianFactor = 1}, Task::Multiclass});
  std::ranges::fill(confident.scores, 0.0);
  const size_t index = static_cast<size_t>(confident.metaInfo.targets[0]) * kStride;
  confident.scores[index] = 25;
  confident.computeMeanLoss();
  REQUIRE(confident.gradients[index] == Approx(-4 * std::exp(-25.0)).epsilon(1e-4));
  REQUIRE(confident.hessians[index] == Approx(4 * std::exp(-25.0)).epsilon(1e-4));
}

TEST_CASE("LambdaRank reports NDCG by query, and its Newton steps converge to the ideal ranking", "[loss]") {
  LossFixture fixture({{.name = "lambdarank"}, Task::Ranking});
  std::ranges::fill(fixture.metaInfo.weights, 1.0F);
  REQUIRE(fixture.loss->computeMetricValue(fixture.computeMeanLoss()) == Approx(fixture.computeLossMetric()));
  REQUIRE(fixture.computeLossMetric() < 0.9);
  for (int round = 0; round < 50; round++) {
    for (size_t row = 0; row < kRows; row++)
      fixture.scores[row] -= 0.3 * fixture.gradients[row] / (fixture.hessians[row] + 1e-6);
    fixture.computeMeanLoss();
  }
  REQUIRE(fixture.computeLossMetric() == Approx(1));
}

TEST_CASE("a target outside the loss's domain is rejected with its row number", "[loss]") {
  LossFixture fixture({{.name = "poisson"}, Task::Regression});
  const auto validateForLoss = [&](const char* name) {
    validateTargets({.name = name}, fixture.dataSpec, fixture.metaInfo);
  };
  fixture.metaInfo.targets[1] = NAN;
  fixture.metaInfo.targets[2] = 0;
  REQUIRE_NOTHROW(validateForLoss("poisson"));
  REQUIRE_THROWS_WITH(validateForLoss("gamma"), ContainsSubstring("row 3"));
  fixture.metaInfo.targets[4] = -1;
  REQUIRE_THROWS_WITH(validateForLoss("tweedie"), ContainsSubstring("row 5"));
  fixture.metaInfo.targets[8] = INFINITY;
  REQUIRE_THROWS_WITH(validateForLoss("squared"), ContainsSubstring("row 9"));
  REQUIRE_THROWS_WITH(validateForLoss("softmax"), ContainsSubstring("regression task"));
}
