#include "loss/metrics.h"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "base/error.h"
#include "base/random.h"
#include "base/sort.h"

using namespace tabboost;
using Catch::Approx;

namespace {

double evaluateMetric(const std::string& name, Task task, Link link, const MetaInfo& metaInfo,
                      const std::vector<double>& scores) {
  std::vector<uint32_t> rows = makeIndexRange(metaInfo.rowCount);
  return computeMetric(
      name,
      {{.task = task}, metaInfo, {}, link, scores.size() / rows.size(), {scores.data(), rows.size()}, rows});
}

}  // namespace

TEST_CASE("AUC and average precision match brute force, with weights and ties", "[metrics]") {
  Random random(3);
  MetaInfo metaInfo{.rowCount = 200};
  std::vector<double> scores;
  for (size_t row = 0; row < metaInfo.rowCount; row++) {
    metaInfo.targets.push_back(random.nextBelow(2));
    metaInfo.weights.push_back(static_cast<float>(1 + random.nextBelow(4)));
    scores.push_back(random.nextBelow(6) + metaInfo.targets[row]);
  }
  double concordantWeight = 0;
  double totalPairWeight = 0;
  double precision = 0;
  double positives = 0;
  for (size_t a = 0; a < metaInfo.rowCount; a++) {
    if (metaInfo.targets[a] == 0) continue;
    double predictedPositives = 0;
    double truePositives = 0;
    for (size_t b = 0; b < metaInfo.rowCount; b++) {
      const double pairWeight = metaInfo.getWeight(a) * metaInfo.getWeight(b) * (1 - metaInfo.targets[b]);
      totalPairWeight += pairWeight;
      if (scores[a] >= scores[b]) concordantWeight += scores[a] == scores[b] ? pairWeight / 2 : pairWeight;
      if (scores[b] < scores[a]) continue;
      predictedPositives += metaInfo.getWeight(b);
      truePositives += metaInfo.getWeight(b) * metaInfo.targets[b];
    }
    precision += metaInfo.getWeight(a) * truePositives / predictedPositives;
    positives += metaInfo.getWeight(a);
  }
  REQUIRE(evaluateMetric("auc", Task::Binary, Link::Sigmoid, metaInfo, scores) ==
          Approx(concordantWeight / totalPairWeight));
  REQUIRE(evaluateMetric("average_precision", Task::Binary, Link::Sigmoid, metaInfo, scores) ==
          Approx(precision / positives));
}

TEST_CASE("classification metrics match a worked example", "[metrics]") {
  const MetaInfo metaInfo{.rowCount = 4, .targets = {0, 1, 2, 2}};
  const std::vector<double> probabilities{0.6, 0.5, 0.1, 0.2, 0.3, 0.4, 0.1, 0.3, 0.1, 0.1, 0.8, 0.5};
  const auto evaluateByName = [&](const char* name) {
    return evaluateMetric(name, Task::Multiclass, Link::Probability, metaInfo, probabilities);
  };
  REQUIRE(evaluateByName("accuracy") == 0.75);
  REQUIRE(evaluateByName("logloss") == Approx(-std::log(0.6 * 0.4 * 0.8 * 0.5) / 4));
  REQUIRE(evaluateByName("f1") == Approx((2.0 / 3 + 0 + 1) / 3));
  REQUIRE(evaluateByName("auc") == 1);
}

TEST_CASE("regression metrics match a worked example", "[metrics]") {
  const MetaInfo metaInfo{.rowCount = 3, .targets = {1, 2, 6}, .weights = {2, 1, 1}};
  const auto evaluateByName = [&](const char* name) {
    return evaluateMetric(name, Task::Regression, Link::Identity, metaInfo, {2, 2, 3});
  };
  REQUIRE(evaluateByName("rmse") == Approx(std::sqrt(11.0 / 4)));
  REQUIRE(evaluateByName("mae") == Approx(5.0 / 4));
  REQUIRE(evaluateByName("r2") == Approx(1 - 11.0 / 17));
  REQUIRE(evaluateByName("poisson") == Approx((4 * (std::log(0.5) + 1) + 2 * (6 * std::log(2.0) - 3)) / 4));
}

TEST_CASE("NDCG is the mean over every order of tied rows", "[metrics]") {
  const MetaInfo metaInfo{.rowCount = 7, .targets = {3, 0, 0, 1, 2, 0, 0}, .groups = {5, 9, 5, 5, 5, 9, 5}};
  const std::vector<double> scores{1, 0, 1, 2, 1, 3, 0};
  std::vector<size_t> order{0, 2, 3, 4, 6};
  double idealDcg = 0;
  double sum = 0;
  double orderCount = 0;
  do {
    double dcg = 0;
    for (size_t rank = 0; rank < 3; rank++)
      dcg += (std::exp2(metaInfo.targets[order[rank]]) - 1) / std::log2(rank + 2);
    idealDcg = std::max(idealDcg, dcg);
    if (!std::ranges::is_sorted(order, std::greater{}, [&](size_t row) { return scores[row]; })) continue;
    sum += dcg;
    orderCount++;
  } while (std::ranges::next_permutation(order).found);
  REQUIRE(evaluateMetric("ndcg@3", Task::Ranking, Link::Identity, metaInfo, scores) ==
          Approx((sum / orderCount / idealDcg + 1) / 2));
}

TEST_CASE("metric aliases are resolved and validated against the task", "[metrics]") {
  REQUIRE(getCanonicalMetricName("Log_Loss") == "logloss");
  REQUIRE(getCanonicalMetricName("aucpr") == "averagePrecision");
  REQUIRE(getCanonicalMetricName("NDCG@05") == "ndcg@5");
  for (const char* name : {"", "loss", "auc@3", "ndcg@0", "ndcg@", "ndcg@2x"})
    REQUIRE_THROWS_AS(getCanonicalMetricName(name), Error);
  REQUIRE_THROWS_AS(validateMetric("auc", {.task = Task::Regression}), Error);
  REQUIRE_THROWS_AS(validateMetric("rmse", {.task = Task::Multiclass}), Error);
}
