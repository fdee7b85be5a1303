#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "config/config_parser.h"
#include "config/config_writer.h"
#include "config/tree_defaults.h"
#include "config/validation.h"
#include "training/builtin_learners.h"

using namespace tabboost;
using Catch::Matchers::ContainsSubstring;

namespace {

const DatasetStatistics kStatistics{.task = Task::Binary, .rowCount = 1000, .columnCount = 16};

TrainConfig parseConfig(const std::string& json) {
  return parseTrainConfig(json, getBuiltinLearners().getPresetNames());
}

TrainConfig resolveConfig(const TrainConfig& given) {
  TrainConfig config = given;
  applyTreeDefaults(config, kStatistics);
  validateConfig(given, config, kStatistics);
  return config;
}

}  // namespace

TEST_CASE("parsing sets the typed members, and distinguishes false from unset") {
  const TrainConfig config = parseConfig(
      R"({"growth": "oblivious", "storage": "sparse", "task": "ranking", "maxDepth": 3, "maxLeaves": false, "metrics": "auc"})");
  CHECK(config.growth.get() == GrowthPolicy::Oblivious);
  CHECK(config.storage.get() == BinStorage::Sparse);
  CHECK(config.task.get() == Task::Ranking);
  CHECK(config.maxDepth.get() == 3);
  CHECK(config.metrics.get() == StringList{"auc"});
  CHECK(config.maxLeaves.isSet());
  CHECK_FALSE(config.maxLeaves.isEnabled());
  CHECK_FALSE(config.rounds.isSet());
}

TEST_CASE("every type of option survives a round trip through JSON") {
  const std::string json =
      R"({"classWeights":"balanced","folds":false,"interactions":[["a","b"]],"l2":0.25,"monotone":{"a":-1},)"
      R"("quantiles":[0.1,0.9],"seed":9007199254740992,"stack":{"combiner":"vote","combinerOptions":{},)"
      R"("folds":3,"layers":[[{"preset":"tree"},{}]]},"stopOn":"auc","tailBins":true})";
  CHECK(toJson(parseConfig(json)) == json);
}

TEST_CASE("a parse error names the option and the value") {
  const auto [json, expected] = GENERATE(table<std::string, std::string>({
      {R"({"rounds": 2.5})", "'rounds' must be an integer that is at least 1 and at most 1000000, not 2.5"},
      {R"({"rounds": false})", "not false"},
      {R"({"loss": "shares"})", R"('lambdarank', not "shares")"},
      {R"({"stack": [{}, {"threads": 2}]})", "stack.layers[0][1] cannot set 'threads'"},
      {R"({"stack": {"layers": [[{}]], "folds": 1}})", "stack.folds must be an integer from 2 to 100, not 1"},
  }));
  CHECK_THROWS_WITH(parseConfig(json), ContainsSubstring(expected));
}

TEST_CASE("an explicit option overrides a preset, and the preset's dependent defaults follow it") {
  const TrainConfig config = resolveConfig({.preset = "forest", .rounds = 7, .learningRate = 0.5});
  CHECK(config.learningRate.get() == 0.5);
  CHECK(config.bags.get() == 7);
  CHECK(config.columnsPerNode.get() == 0.25);
}

TEST_CASE("a single classification tree uses the Brier loss, unless it is boosted") {
  CHECK(resolveConfig({.preset = "tree"}).loss.get() == LossType::Brier);
  CHECK(resolveConfig({.preset = "tree", .rounds = 2}).loss.get() == LossType::Logistic);
}

TEST_CASE("an explicit option without effect is rejected") {
  CHECK_THROWS_WITH(resolveConfig({.sampling = RowSampling::None, .gossTop = 0.3}),
                    "The option 'gossTop' needs sampling 'goss'.");
  CHECK(resolveConfig({.gossTop = 0.3}).sampling.get() == RowSampling::Goss);
}
