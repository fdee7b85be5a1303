#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "base/error.h"
#include "config/config_parser.h"
#include "config/config_writer.h"
#include "data/folds.h"
#include "ensemble/row_subset.h"
#include "training/training_job.h"

using namespace tabboost;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr double kTrueSlope = 3;
constexpr size_t kRowCount = 200;

// Ridge regression on a single column, without an intercept: slope = sum(x * y) / (sum(x * x) + l2).
class RidgeLearner final : public Learner {
 public:
  RidgeLearner(double l2, TrainingSet set, ThreadPool& pool) : l2_(l2), set_(std::move(set)), pool_(pool) {}

  bool step() override {
    std::vector<double> x(set_.rows.size());
    set_.dataset->features.columns[0].gatherRows(set_.rows, x.data());
    double sumXy = 0;
    double sumXx = 0;
    for (size_t i = 0; i < x.size(); i++) {
      sumXy += x[i] * set_.dataset->metaInfo.targets[set_.rows[i]];
      sumXx += x[i] * x[i];
    }
    slope_ = sumXy / (sumXx + l2_);
    return false;
  }
  Model finish() override { return createModel(); }
  const std::vector<RoundReport>& getHistory() const override { return history_; }
  double getProgress() const override { return 1; }
  size_t getBestRound() const override { return 0; }
  std::vector<double> getOutOfFoldScores() const override {
    if (!set_.validation) return {};
    return predictRows(createModel(), set_.validation->features, set_.validationRows, pool_);
  }

 private:
  Model createModel() const {
    return {.dataSpec = *set_.dataSpec, .body = LinearModel{.intercepts = {0}, .coefficients = {slope_}}};
  }

  double l2_;
  TrainingSet set_;
  ThreadPool& pool_;
  double slope_ = 0;
  std::vector<RoundReport> history_;
};

LearnerDefinition defineRidgeLearner() {
  return {.name = "ridge",
          .presets = {"ridge"},
          .searchSpace = {.portfolio = {{.l2 = 0.01}},
                          .hyperparameters = {makeLogUniform<&TrainConfig::l2>(0.01, 100)}},
          .applyDefaults = [](TrainConfig& config, const DatasetStatistics&) { config.l2.setDefault(0.5); },
          .createLearner =
              [](const TrainConfig& config, const DatasetStatistics&, TrainingSet set, ThreadPool& pool) {
                return std::make_unique<RidgeLearner>(config.l2.get(), std::move(set), pool);
              }};
}

// y = kTrueSlope * x + noise, with x ~ N(0, 1) and noise ~ N(0, 0.1^2).
TrainingSet createLinearSet() {
  Random random(1);
  auto dataset = std::make_shared<LabeledDataset>(LabeledDataset{{kRowCount}, {kRowCount}});
  std::vector<double> x;
  for (size_t row = 0; row < kRowCount; row++) {
    x.push_back(random.nextNormal());
    dataset->metaInfo.targets.push_back(kTrueSlope * x.back() + 0.1 * random.nextNormal());
  }
  dataset->features.columns = {Column::fromValues(x)};
  return {std::make_shared<DataSpec>(DataSpec{{{"x"}}}), dataset, findUsableRows(dataset->metaInfo)};
}

struct RidgeFixture {
  RidgeFixture() { learners.registerLearner(defineRidgeLearner()); }

  TrainingResult train(const std::string& options, decltype(TrainingRequest::mode) mode = {}) {
    TrainingJob job({parseTrainConfig(options, learners.getPresetNames()), std::move(mode)},
                    createLinearSet(), pool, learners);
    while (job.step()) {
    }
    TrainingResult result = job.finish();
    leaderboard = job.getLeaderboard();
    return result;
  }

  ThreadPool pool;
  LearnerRegistry learners = getBuiltinLearners();
  std::vector<LeaderboardEntry> leaderboard;
};

double getSlope(const Model& model) { return std::get<LinearModel>(model.body).coefficients[0]; }

}  // namespace

TEST_CASE_METHOD(RidgeFixture, "a registered learner is selected by its preset and gets its own defaults") {
  const TrainingResult result = train(R"({"preset": "ridge"})");
  CHECK(getSlope(result.model) == Approx(kTrueSlope).margin(0.05));
  CHECK(toJson(result.params) == R"({"l2":0.5,"loss":"squared","preset":"ridge"})");
  CHECK(getSlope(train(R"({"preset": "ridge", "l2": 1e6})").model) < 0.01);
}

TEST_CASE_METHOD(RidgeFixture, "a registered learner can be cross-validated") {
  const TrainingResult result = train(R"({"preset": "ridge"})", CrossValidationRequest{.foldCount = 4});
  REQUIRE(result.score.at(0).name == "rmse");
  CHECK(result.score[0].value == Approx(0.1).margin(0.02));
}

TEST_CASE_METHOD(RidgeFixture, "a registered learner can be a member of a stack") {
  const TrainingResult result =
      train(R"({"stack": [{"preset": "tree", "maxDepth": 1}, {"preset": "ridge"}]})");
  // The decision stump alone has an RMSE of about 1.8.
  CHECK(result.score.at(0).value == Approx(0.1).margin(0.02));
}

TEST_CASE_METHOD(RidgeFixture, "a search with a preset samples only that learner's space") {
  train(R"({"preset": "ridge", "timeLimit": 1000})", TuningRequest{.trialCount = 5});
  std::set<double> l2Values;
  for (const LeaderboardEntry& entry : leaderboard) {
    l2Values.insert(entry.options.l2.get());
    CHECK(toJson(entry.options) == toJson({.l2 = entry.options.l2}));
  }
  CHECK(l2Values.size() == 5);
}

TEST_CASE_METHOD(RidgeFixture, "a search without a preset compares all registered learners") {
  const TrainingResult result =
      train(R"({"rounds": 5, "timeLimit": 1000})", TuningRequest{.trialCount = 20, .ensemble = true});
  const auto isRidge = [](const LeaderboardEntry& entry) { return entry.options.preset == "ridge"; };
  // One is from the portfolio, and the others from local search around it.
  CHECK(std::ranges::count_if(leaderboard, isRidge) > 1);
  CHECK_FALSE(std::ranges::all_of(leaderboard, isRidge));
  CHECK(result.params.preset == "ridge");
  CHECK(getSlope(result.model) == Approx(kTrueSlope).margin(0.1));
}

TEST_CASE_METHOD(RidgeFixture, "an option that needs a missing capability is rejected") {
  CHECK_THROWS_WITH(train(R"({"preset": "ridge", "folds": 3})"),
                    "The learner 'ridge' does not support the option 'folds'.");
  CHECK_THROWS_WITH(train(R"({"preset": "ridge", "monotone": {"x": 1}})"), ContainsSubstring("'monotone'"));
  CHECK_THROWS_WITH(train(R"({"preset": "ridge", "loss": "custom"})"), ContainsSubstring("custom loss"));
}

TEST_CASE_METHOD(RidgeFixture, "the choices of the option preset come from the registry") {
  CHECK_THAT(describeOptions(learners.getPresetNames()), ContainsSubstring(R"("tree","ridge"])"));
  CHECK_THROWS_WITH(parseTrainConfig(R"({"preset": "ridge"})", getBuiltinLearners().getPresetNames()),
                    ContainsSubstring("must be one of 'lightgbm'"));
  CHECK_THROWS_WITH(learners.registerLearner(defineRidgeLearner()), ContainsSubstring("already registered"));
}
