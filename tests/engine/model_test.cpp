#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <fstream>
#include <functional>

#include "loader_check.h"
#include "model/transformed_rows.h"

using namespace tabboost;
using namespace tabboost::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

namespace {

// The tree's expected output given the features in `knownFeatureMask`. Other splits are averaged by cover.
double computeConditionalExpectation(const Tree& tree, int32_t index, const double* featureValues,
                                     uint32_t knownFeatureMask, size_t output) {
  if (index < 0) return tree.leafValues[~index * tree.outputCount + output];
  const Node& node = tree.nodes[index];
  const auto evaluateChild = [&](int32_t child) {
    return computeConditionalExpectation(tree, child, featureValues, knownFeatureMask, output);
  };
  const double value = featureValues[node.featureIndex];
  if ((knownFeatureMask >> node.featureIndex & 1) != 0) {
    if (std::isnan(value)) return evaluateChild(node.missingLeft ? node.left : node.right);
    const bool goesLeft = node.categorySetIndex < 0
                              ? value <= node.threshold
                              : std::ranges::count(tree.categorySets[node.categorySetIndex], value) > 0;
    return evaluateChild(goesLeft ? node.left : node.right);
  }
  const std::function<double(int32_t)> computeCover = [&](int32_t child) {
    return child < 0 ? tree.leafCovers[~child]
                     : computeCover(tree.nodes[child].left) + computeCover(tree.nodes[child].right);
  };
  const double leftFraction = computeCover(index) > 0 ? computeCover(node.left) / computeCover(index) : 0.5;
  return leftFraction * evaluateChild(node.left) + (1 - leftFraction) * evaluateChild(node.right);
}

double computeExpectedScore(const TreeEnsemble& ensemble, const double* featureValues,
                            uint32_t knownFeatureMask, size_t output) {
  double sum = 0;
  for (const Tree& tree : ensemble.trees) {
    if (output - tree.firstOutput < tree.outputCount)
      sum += computeConditionalExpectation(tree, tree.getRootIndex(), featureValues, knownFeatureMask,
                                           output - tree.firstOutput);
  }
  return ensemble.baseScores[output] + sum;
}

std::vector<double> computeReferenceScores(const TreeEnsemble& ensemble, const Table& table) {
  const TransformedRows transformedRows(ensemble.features, table, 0, table.rowCount);
  std::vector<double> scores;
  for (size_t row = 0; row < table.rowCount; row++) {
    for (size_t output = 0; output < ensemble.getOutputCount(); output++)
      scores.push_back(computeExpectedScore(ensemble, transformedRows.getRow(row), ~0U, output));
  }
  return scores;
}

std::string getLoadResult(const Model& model) {
  try {
    loadModel(saveModel(model));
  } catch (const Error& error) {
    return concat(getErrorCodeName(error.code), ' ', error.what());
  }
  return "loaded";
}

std::string mutateBytes(std::string bytes, Random& random) {
  constexpr std::array kReplacements{"-1",  "0",    "1",  "99",   "4294967295",          "1e999",
                                     "NaN", "null", "[]", "\"\"", "\xff\xff\xff\xff\x0f"};
  for (uint32_t editCount = 1 + random.nextBelow(3); editCount > 0 && !bytes.empty(); editCount--) {
    const size_t offset = random.nextBelow(bytes.size());
    const size_t digitIndex = std::min(bytes.find_first_of("0123456789", offset), bytes.size() - 1);
    switch (random.nextBelow(5)) {
      case 0:
        bytes[offset] = static_cast<char>(random.nextBelow(256));
        break;
      case 1:
        bytes[offset] = static_cast<char>(bytes[offset] ^ 1 << random.nextBelow(3));
        break;
      case 2:
        bytes.erase(offset, random.nextBelow(20));
        break;
      case 3:
        bytes.insert(offset, bytes.substr(random.nextBelow(bytes.size()), random.nextBelow(20)));
        break;
      default:
        bytes.replace(digitIndex, 1, kReplacements[random.nextBelow(kReplacements.size())]);
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("batch prediction equals a reference traversal, bit for bit, at any thread count") {
  const RandomModelConfig config =
      GENERATE(RandomModelConfig{}, RandomModelConfig{.outputCount = 3},
               RandomModelConfig{.outputCount = 3, .isMultiOutput = true}, RandomModelConfig{.leafCount = 1},
               RandomModelConfig{.treeCount = 40, .leafCount = 255}, RandomModelConfig{.leafCount = 256},
               RandomModelConfig{.outputCount = 2, .leafCount = 3000, .isMultiOutput = true},
               RandomModelConfig{.leafCount = 256, .isOblivious = true},
               RandomModelConfig{.leafCount = 8, .isOblivious = true},
               RandomModelConfig{.leafCount = 512, .isOblivious = true},
               RandomModelConfig{.categoryCount = 1023}, RandomModelConfig{.categoryCount = 1100},
               RandomModelConfig{.categoryCount = 3000, .randomCategoryInterval = 4},
               RandomModelConfig{.categoryCount = 3000, .randomCategoryInterval = 2});
  Random random(config.leafCount + config.outputCount);
  const Model model = createRandomModel(config, random);
  for (const size_t rowCount : {0, 1, 47, 130, 1300}) {
    const Table table = createRandomTable(model.dataSpec.schema, rowCount, random);
    for (const size_t threadCount : {1, 3}) {
      ThreadPool pool(threadCount);
      REQUIRE(predictRaw(model, table, pool) == computeReferenceScores(model.getTreeEnsemble(), table));
    }
  }
}

TEST_CASE("a sparse table gives the same predictions as its dense equivalent") {
  Random random(3);
  const Model model = createRandomModel({.treeCount = 30}, random);
  const size_t rowCount = 700;
  std::vector<uint32_t> rowOffsets{0};
  std::vector<uint32_t> indices;
  std::vector<double> storedValues;
  const auto dense = std::make_shared<std::vector<double>>(rowCount * 5);
  for (size_t row = 0; row < rowCount; row++) {
    for (uint32_t column = 0; column < 5; column++) {
      if (random.nextBelow(3) > 0) continue;
      indices.push_back(column);
      storedValues.push_back(
          (*dense)[row * 5 + column] =
              random.nextBelow(9) == 0 ? NAN : (column < 2 ? drawNumber(random) : random.nextBelow(3)));
    }
    rowOffsets.push_back(indices.size());
  }
  ThreadPool pool;
  CHECK(predictRaw(model,
                   Table::fromSparseRows(rowOffsets, indices, Column::fromValues(storedValues), 5, pool),
                   pool) ==
        computeReferenceScores(model.getTreeEnsemble(),
                               Table::fromMatrix(ValueType::Float64, {dense, dense->data()}, rowCount, 5)));
}

TEST_CASE("SHAP values equal the Shapley sum over every coalition") {
  const RandomModelConfig config = GENERATE(
      RandomModelConfig{.treeCount = 2, .leafCount = 40}, RandomModelConfig{.outputCount = 2, .treeCount = 4},
      RandomModelConfig{.outputCount = 2, .treeCount = 2, .isMultiOutput = true},
      RandomModelConfig{.treeCount = 1, .leafCount = 64, .isOblivious = true});
  Random random(config.leafCount + config.treeCount);
  const Model model = createRandomModel(config, random);
  const TreeEnsemble& ensemble = model.getTreeEnsemble();
  const Table table = createRandomTable(model.dataSpec.schema, 3, random);
  ThreadPool pool(2);
  const std::vector<double> values = computeShapValues(ensemble, table, 0, table.rowCount, pool);
  const TransformedRows transformedRows(ensemble.features, table, 0, table.rowCount);
  const auto featureCount = static_cast<int>(ensemble.features.size());

  for (size_t rowOutput = 0; rowOutput < table.rowCount * config.outputCount; rowOutput++) {
    std::vector<double> coalitionValues;
    for (uint32_t knownFeatureMask = 0; knownFeatureMask < 1U << featureCount; knownFeatureMask++)
      coalitionValues.push_back(computeExpectedScore(ensemble,
                                                     transformedRows.getRow(rowOutput / config.outputCount),
                                                     knownFeatureMask, rowOutput % config.outputCount));
    CHECK_THAT(computeExpectedValues(ensemble)[rowOutput % config.outputCount],
               WithinAbs(coalitionValues[0], 1e-12));
    std::vector<double> expected(table.columns.size());
    for (int feature = 0; feature < featureCount; feature++) {
      for (uint32_t knownFeatureMask = 0; knownFeatureMask < coalitionValues.size(); knownFeatureMask++) {
        if ((knownFeatureMask >> feature & 1) != 0) continue;
        const int size = std::popcount(knownFeatureMask);
        const double shapleyWeight =
            std::tgamma(size + 1) * std::tgamma(featureCount - size) / std::tgamma(featureCount + 1);
        const auto& columns = ensemble.features[feature]->getColumns();
        for (const uint32_t column : columns)
          expected[column] +=
              shapleyWeight *
              (coalitionValues[knownFeatureMask | 1U << feature] - coalitionValues[knownFeatureMask]) /
              columns.size();
      }
    }
    for (size_t column = 0; column < expected.size(); column++)
      CHECK_THAT(values[rowOutput * expected.size() + column], WithinAbs(expected[column], 1e-11));
  }
}

TEST_CASE("saving and loading preserves a tree ensemble or a stack") {
  Random random(5);
  ThreadPool pool;
  for (const Model& model : {createRandomModel({.outputCount = 3, .leafCount = 300}, random),
                             createRandomStack({.body = LinearModel{{0.5}, {0.25, 0.75}}}, random),
                             createRandomStack(createRandomModel({}, random), random)}) {
    const Model loaded = loadModel(saveModel(model));
    const Table table = createRandomTable(model.dataSpec.schema, 200, random);
    CHECK(predictRaw(loaded, table, pool) == predictRaw(model, table, pool));
    CHECK(saveModel(loaded) == saveModel(model));
  }
}

TEST_CASE("loading an invalid model reports the violated invariant") {
  Random random(2);
  Model model = createRandomModel({.treeCount = 1, .leafCount = 8, .isOblivious = true}, random);
  Tree& tree = model.getTreeEnsemble().trees[0];
  REQUIRE(getLoadResult(model) == "loaded");
  const char* expectedMessage = "";
  SECTION("cycle") { tree.nodes[2].left = 0, expectedMessage = "cycle"; }
  SECTION("shared leaf") { tree.nodes[6].left = tree.nodes[6].right, expectedMessage = "second parent"; }
  SECTION("child") { tree.nodes[0].right = 99, expectedMessage = "child index 99"; }
  SECTION("output") { tree.firstOutput = UINT32_MAX, expectedMessage = "out of range for 1 outputs"; }
  SECTION("column") {
    model.getTreeEnsemble().features[0] = createIdentityTransform(5),
    expectedMessage = "column 5, which is out of range";
  }
  SECTION("leaf") { tree.leafValues[3] = NAN, expectedMessage = "leaf value is not finite"; }
  SECTION("classes") { model.dataSpec.task = Task::Binary, expectedMessage = "2 classes"; }
  CHECK_THAT(getLoadResult(model), ContainsSubstring("INVALID_MODEL") && ContainsSubstring(expectedMessage));
}

TEST_CASE("every loader rejects a randomly corrupted file or returns a usable model") {
  auto seeds = generateSeedFiles();
  for (const auto& entry : std::filesystem::directory_iterator("tests/fixtures/models")) {
    std::ifstream file(entry.path(), std::ios::binary);
    seeds.emplace_back(entry.path().filename(), std::string(std::istreambuf_iterator(file), {}));
  }
  for (const auto& [name, bytes] : seeds) {
    CAPTURE(name);
    REQUIRE(checkLoader(encodeTreesField(bytes)));
    CHECK_FALSE(checkLoader(encodeTreesField(bytes.substr(0, bytes.size() / 5))));
    Random random(bytes.size());
    int rejectedCount = 0;
    for (int trial = 0; trial < 1500; trial++)
      rejectedCount += checkLoader(encodeTreesField(mutateBytes(bytes, random))) ? 0 : 1;
    CHECK(rejectedCount > 100);
    CHECK(rejectedCount < 1500);
  }
}
