#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <set>

#include "formats/column_format.h"
#include "formats/export/export.h"
#include "formats/json.h"
#include "formats/model_file.h"
#include "transform/identity.h"
#include "transform/registry.h"

using namespace tabboost;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::string_view kFullFormatText =
    R"({"place":[2,7],"missing":["-999","n/a"],"unmatchedRate":0.0125,"dateOrder":"mdy","unit":"m²",)"
    R"("joined":[["Lutetia","Paris"]],"size":"whole","decimal":",","other":3})";

Model createStump(FeatureTransformPtr feature) {
  const Tree tree{
      .nodes = {{.threshold = 0, .left = ~0, .right = ~1}}, .leafValues = {-1, 1}, .leafCovers = {1, 1}};
  return {.dataSpec = {.schema = {{"amount"}, {"size"}}, .targetNames = {"y"}},
          .body = TreeEnsemble{{std::move(feature)}, {0.0}, {tree}}};
}

}  // namespace

TEST_CASE("every field of a column format is parsed and serialized") {
  const ColumnFormat expected{.decimalSeparator = ColumnFormat::DecimalSeparator::Comma,
                              .dateOrder = ColumnFormat::DateOrder::MonthDayYear,
                              .magnitudeHint = ColumnFormat::MagnitudeHint::LargeIntegers,
                              .unit = "m²",
                              .unmatchedRate = 0.0125,
                              .missingTokens = {"-999", "n/a"},
                              .categoryAliases = {{"Lutetia", "Paris"}},
                              .otherCategoryCode = 3,
                              .matrixPosition = ColumnFormat::MatrixPosition{2, 7}};
  CHECK(parseColumnFormat(kFullFormatText) == expected);
  CHECK(serializeColumnFormat(expected) == kFullFormatText);
  CHECK(parseColumnFormat(R"({"place":[2,7]})") == ColumnFormat{.matrixPosition = expected.matrixPosition});
  CHECK(serializeColumnFormat({}).empty());
}

TEST_CASE("the columns of a wide schema survive saving and loading, with unknown format members") {
  const std::array<std::string_view, 3> formatTexts{kFullFormatText, "", R"({"future":[1],"missing":[]})"};
  Model model = createStump(createIdentityTransform(0));
  Schema& schema = model.dataSpec.schema;
  ColumnFormatPool formatPool;
  for (size_t index = schema.size(); index < 1000; index++) {
    const size_t categoryCount = index % 5 == 0 ? 1 : 0;
    schema.push_back({std::to_string(index), categoryCount > 0 ? ColumnKind::Category : ColumnKind::Number,
                      std::vector<std::string>(categoryCount, "]"),
                      formatPool.internFormat(formatTexts[index % 3])});
  }
  const Schema loadedSchema = loadModel(saveModel(model)).dataSpec.schema;
  const auto getFields = [](const ColumnSpec& column) {
    return std::tuple(column.name, column.kind, column.categories, column.getFormat(),
                      column.format ? column.format->json : "");
  };
  CHECK(std::ranges::equal(loadedSchema, schema, {}, getFields, getFields));
}

TEST_CASE("parseColumnFormat rejects a malformed member by name") {
  CHECK_THROWS_WITH(parseColumnFormat("{{"), ContainsSubstring("\"reading\""));
  CHECK_THROWS_WITH(parseColumnFormat(R"({"place":[2,7])"), ContainsSubstring("\"reading\""));
  CHECK_THROWS_WITH(parseColumnFormat("[]"), ContainsSubstring("\"reading\" has type array"));
  CHECK_THROWS_WITH(parseColumnFormat(R"({"dateOrder":"ydm"})"), ContainsSubstring("unknown value \"ydm\""));
  CHECK_THROWS_WITH(parseColumnFormat(R"({"other":-1})"), ContainsSubstring("\"other\" is -1"));
  CHECK_THROWS_WITH(parseColumnFormat(R"({"joined":[["a"]]})"), ContainsSubstring("\"joined\""));
  CHECK_THROWS_WITH(
      parseColumnFormat(R"({"a":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}"),
      ContainsSubstring("nested"));
}

TEST_CASE("every exporter rejects a transform that it does not implement") {
  static constexpr TransformType kCustomTransform{.id = 200,
                                                  .name = "custom",
                                                  .displayName = "custom",
                                                  .deserialize = deserializeStateless<IdentityTransform>};
  const std::string format = GENERATE("lightgbm", "xgboost", "onnx", "js", "python", "c", "sql");
  CHECK_FALSE(exportModel(createStump(createIdentityTransform(1)), format).empty());
  CHECK_THROWS_WITH(exportModel(createStump(createStatelessTransform(kCustomTransform, {1})), format),
                    "Export format '" + format +
                        "' does not support the transform 'custom', which the model applies to \"size\". "
                        "Formats that support it: 'json'.");
}

TEST_CASE("the conformance fixture has a feature for every built-in transform") {
  const Json fixture = Json::parse(std::ifstream("tests/fixtures/conformance.json"));
  std::set<std::string> fixtureNames;
  for (const Json& feature : fixture.at("features"))
    fixtureNames.insert(feature.at("kind").get<std::string>());
  std::set<std::string> registeredNames;
  for (const TransformType* type : getTransformTypes()) registeredNames.emplace(type->name);
  CHECK(fixtureNames == registeredNames);
}
