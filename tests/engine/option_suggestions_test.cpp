#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <string>
#include <utility>

#include "base/error.h"
#include "config/config_parser.h"

using namespace tabboost;

namespace {

std::string getErrorMessage(const std::string& name) {
  try {
    parseTrainConfig(concat("{\"", name, "\": 1}"), {});
  } catch (const Error& error) {
    CHECK(error.code == ErrorCode::UnknownOption);
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("an alias, another casing or one typo suggests the option") {
  const auto [name, expected] = GENERATE(table<std::string, std::string>({
      {"num_leaves", "maxLeaves"},
      {"numLeaves", "maxLeaves"},
      {"max-depth", "maxDepth"},
      {"eta", "learningRate"},
      {"reg_alpha", "l1"},
      {"lambda_l2", "l2"},
      {"L1", "l1"},
      {"targt", "target"},
      {"seeds", "seed"},
      {"thraeds", "threads"},
      {"learningRats", "learningRate"},
      {"n_estimator", "rounds"},
  }));
  CHECK(getErrorMessage(name) == concat("There is no option '", name, "'. Did you mean '", expected, "'?"));
}

TEST_CASE("an unrelated name gets no suggestion") {
  const std::string name =
      GENERATE("alpha", "interval", "repeats", "beta", "step", "min_depth", "minLeaves", "minSampleRate",
               "max_delta", "l1_regularization", "lambda_l3", "l3", "x", "");
  CHECK(getErrorMessage(name) == concat("There is no option '", name, "'."));
}
