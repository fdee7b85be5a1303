#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/binary_io.h"
#include "model/predict.h"
#include "model/serialization.h"
#include "transform/identity.h"

using namespace tabboost;
using Catch::Matchers::ContainsSubstring;

namespace {

using Scores = std::vector<double>;

// Its raw score is `leftValue` where the column is at most `threshold`, and otherwise `rightValue`.
Model createStump(uint32_t column, double threshold, double leftValue, double rightValue,
                  Link link = Link::Identity) {
  const Tree tree{.nodes = {{.threshold = threshold, .left = ~0, .right = ~1}},
                  .leafValues = {leftValue, rightValue},
                  .leafCovers = {1, 1}};
  return {.outputStage = {link}, .body = TreeEnsemble{{createIdentityTransform(column)}, {0.0}, {tree}}};
}

Model createConstantModel(Scores scores) { return {.body = TreeEnsemble{.baseScores = std::move(scores)}}; }

// The columns are x and an unused one.
Model loadBytes(std::string_view bytes, Task task = Task::Regression, size_t classCount = 0) {
  Model model{.dataSpec = {.schema = {{"x"}, {"unused"}}, .task = task}};
  model.dataSpec.classes.resize(classCount);
  deserializeModel(bytes, model);
  validateModel(model);
  return model;
}

// The raw scores of the rows x = -1 and x = 1.
Scores predictTwoRows(const Model& model) {
  ThreadPool pool;
  return predictRaw(model, {2, {Column::fromValues({-1, 1}), Column::fromValues({5, 7})}}, pool);
}

Scores predictAfterRoundTrip(ModelBody body, Task task = Task::Regression, size_t classCount = 0) {
  const Model original{.body = std::move(body)};
  const std::string bytes = serializeModel(original);
  const Model loaded = loadBytes(bytes, task, classCount);
  CHECK(loaded.body.index() == original.body.index());
  CHECK(serializeModel(loaded) == bytes);
  CHECK(predictTwoRows(loaded) == predictTwoRows(original));
  return predictTwoRows(loaded);
}

// One record of docs/model-format.md, with the identity link, one output, and no features or trees.
std::string encodeRecord(double baseScore, uint8_t combiner, const Scores& weights,
                         const std::vector<std::string>& members) {
  BinaryWriter writer;
  writer.writeValue<uint16_t>(0);
  writer.writeVector(Scores{baseScore});
  writer.writeValue<uint16_t>(0);
  writer.writeValue(combiner);
  writer.writeVector(weights);
  writer.writeVarint(members.empty() ? 0 : 1);
  if (!members.empty()) writer.writeVarint(members.size());
  std::string bytes = std::move(writer).releaseBytes();
  for (const std::string& member : members) bytes += member;
  return bytes;
}

}  // namespace

TEST_CASE("a linear model multiplies the columns by its coefficients") {
  const Model model{.body = LinearModel{{100, 200}, {1, 10, -2, 0}}};
  CHECK(predictTwoRows(model) == Scores{149, 202, 171, 198});
  CHECK_THROWS_WITH(serializeModel(model), ContainsSubstring("only as a stack's final model"));
}

TEST_CASE("a weighted ensemble averages its members' predictions after their link functions") {
  const ModelLayer members{createStump(0, 0, 0, 0, Link::Exp), createStump(0, 0, 5, 9)};
  CHECK(predictAfterRoundTrip(WeightedEnsemble{.members = members, .weights = {3, 1}}) == Scores{2, 3});
}

TEST_CASE("a weighted ensemble counts votes by threshold, or by argmax for a multiclass task") {
  constexpr auto kVote = WeightedEnsemble::Method::Vote;
  const ModelLayer binary{createStump(0, 0, 0.4, 0.6), createStump(0, 0, 0.9, 0.9)};
  CHECK(predictAfterRoundTrip(WeightedEnsemble{kVote, Task::Binary, binary, {3, 1}}, Task::Binary, 2) ==
        Scores{0.25, 1});
  const ModelLayer multiclass{createConstantModel({0.3, 0.4, 0.3}), createConstantModel({0.2, 0.35, 0.45})};
  CHECK(predictAfterRoundTrip(WeightedEnsemble{kVote, Task::Multiclass, multiclass, {3, 1}}, Task::Multiclass,
                              3) == Scores{0, 0.75, 0.25, 0, 0.75, 0.25});
}

TEST_CASE("a stack passes its last layer's outputs to the final model") {
  // Raw scores 0 and 2. Predictions, in column 2 of the next layer's input: 1 and 7.39.
  const ModelLayer layer{createStump(0, 0, 0, 2, Link::Exp)};
  const Model readsPrediction = createStump(2, 5, 10, 20);
  SECTION("a linear model reads only raw scores") {
    CHECK(predictAfterRoundTrip(StackedModel({layer}, {.body = LinearModel{{1}, {3}}})) == Scores{1, 7});
  }
  SECTION("a tree ensemble reads predictions after the original columns") {
    CHECK(predictAfterRoundTrip(StackedModel({layer}, readsPrediction)) == Scores{10, 20});
  }
  SECTION("so do the members of a weighted ensemble") {
    const WeightedEnsemble average{.members = {readsPrediction, createStump(0, 0, 2, 4)}, .weights = {1, 1}};
    CHECK(predictAfterRoundTrip(StackedModel({layer}, {.body = average})) == Scores{6, 12});
  }
}

TEST_CASE("a stack uses only the columns that its members split on") {
  const ModelLayer layer{createStump(1, 0, 0, 2), createStump(1, 0, 0, 2)};
  std::vector<bool> isColumnUsed(2);
  StackedModel({layer}, {.body = LinearModel{{1}, {3, 4}}}).markUsedColumns(isColumnUsed);
  CHECK(isColumnUsed == std::vector<bool>{false, true});
}

TEST_CASE("stack records follow the layout of format version 1") {
  const std::vector<std::string> members{encodeRecord(4, 0, {}, {}), encodeRecord(8, 0, {}, {})};
  for (const auto& [bytes, expected] :
       {std::pair{encodeRecord(5, 0, {}, members), 5.0}, std::pair{encodeRecord(1, 1, {2, 3}, members), 33.0},
        std::pair{encodeRecord(0, 2, {3, 1}, members), 5.0},
        std::pair{encodeRecord(0, 3, {3, 1}, members), 1.0}}) {
    const Model model = loadBytes(bytes);
    CHECK(predictTwoRows(model) == Scores{expected, expected});
    CHECK(model.getSummary().layerCount == 1);
    CHECK(serializeModel(model) == bytes);
  }
}

TEST_CASE("a record without layers is a tree ensemble, whatever its combiner") {
  for (const uint8_t combiner : {1, 2, 3})
    CHECK(predictTwoRows(loadBytes(encodeRecord(6, combiner, {1, 2}, {}))) == Scores{6, 6});
}

TEST_CASE("an invalid stack record is rejected") {
  const std::vector<std::string> members{encodeRecord(4, 0, {}, {}), encodeRecord(8, 0, {}, {})};
  CHECK_THROWS_WITH(loadBytes(encodeRecord(0, 4, {}, members)), ContainsSubstring("unknown value 4"));
  CHECK_THROWS_WITH(loadBytes(encodeRecord(0, 1, {1}, members)), ContainsSubstring("1 coefficients"));
  CHECK_THROWS_WITH(loadBytes(encodeRecord(0, 2, {1}, members)),
                    ContainsSubstring("1 weights for 2 members"));
  CHECK_THROWS_WITH(loadBytes(encodeRecord(0, 2, {1, -1}, members)), ContainsSubstring("non-negative"));
  std::string nested = members[0];
  for (int depth = 0; depth < 9; depth++) nested = encodeRecord(0, 2, {1}, {nested});
  CHECK_THROWS_WITH(loadBytes(nested), ContainsSubstring("nested more than 8"));
}
