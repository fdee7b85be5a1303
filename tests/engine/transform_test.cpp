#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <set>

#include "base/binary_io.h"
#include "formats/model_file.h"
#include "model/predict.h"
#include "training/training_job.h"
#include "transform/category_lookup.h"
#include "transform/date_parts.h"
#include "transform/registry.h"
#include "transform/zero_as_missing.h"

using namespace tabboost;
using Catch::Matchers::ContainsSubstring;

namespace {

// A stateless transform that training derives from every column named "id".
class ParityTransform final : public FeatureTransform {
 public:
  using FeatureTransform::FeatureTransform;

  void apply(const Table& table, size_t firstRow, std::span<double> values) const override {
    table.columns[getColumns()[0]].readRows(firstRow, values);
    // The two results are equal in float32, so they show any rounding in training.
    for (double& value : values) value = 1 + 1e-12 * std::fmod(value, 2);
  }
  void validate(const InputColumns& inputColumns) const override {
    validateSingleColumn(inputColumns, ColumnKind::Number);
  }
};

constexpr TransformType kParityTransform{
    .id = 200,
    .name = "parity",
    .displayName = "parity",
    .deserialize = deserializeStateless<ParityTransform>,
    .isDerivedFrom = [](const ColumnSpec& column) { return column.name == "id"; }};

// A transform with state and two columns: first + coefficient * second.
class ProjectionTransform final : public FeatureTransform {
 public:
  ProjectionTransform(const TransformType& type, std::vector<uint32_t> columns, double coefficient)
      : FeatureTransform(type, std::move(columns)), coefficient_(coefficient) {}

  void apply(const Table& table, size_t firstRow, std::span<double> values) const override {
    std::vector<double> second(values.size());
    table.columns[getColumns()[0]].readRows(firstRow, values);
    table.columns[getColumns()[1]].readRows(firstRow, second);
    for (size_t row = 0; row < values.size(); row++) values[row] += coefficient_ * second[row];
  }
  void validate(const InputColumns& inputColumns) const override {
    checkModel(getColumns().size() == 2 && std::ranges::max(getColumns()) < inputColumns.count,
               "a projection requires two columns in range");
  }
  void serializeState(BinaryWriter& writer) const override { writer.writeValue(coefficient_); }

 private:
  double coefficient_;
};

constexpr TransformType kProjectionTransform{
    .id = 201,
    .name = "projection",
    .displayName = "projection",
    .deserialize = [](const TransformType& type, std::vector<uint32_t> columns,
                      BinaryReader& reader) -> FeatureTransformPtr {
      return std::make_shared<ProjectionTransform>(type, std::move(columns), reader.readValue<double>());
    }};

void ensureRegistered(const TransformType& type) {
  if (findTransformType(type.name) == nullptr) registerTransformType(type);
}

std::vector<double> applyTransform(const FeatureTransform& transform, const Table& table) {
  std::vector<double> values(table.rowCount);
  transform.apply(table, 0, values);
  return values;
}

// Predicts 1 where the feature exceeds 0, and -1 elsewhere.
Model createStump(FeatureTransformPtr feature) {
  const Tree tree{
      .nodes = {{.threshold = 0, .left = ~0, .right = ~1}}, .leafValues = {-1, 1}, .leafCovers = {1, 1}};
  return {.dataSpec = {.schema = {{"a"}, {"b"}}}, .body = TreeEnsemble{{std::move(feature)}, {0.0}, {tree}}};
}

}  // namespace

TEST_CASE("a registered stateless transform is derived in training, and survives saving and loading") {
  ensureRegistered(kParityTransform);
  constexpr size_t kRowCount = 200;
  LabeledDataset dataset{{kRowCount}, {kRowCount}};
  std::vector<float> ids;
  for (size_t row = 0; row < kRowCount; row++) {
    ids.push_back(static_cast<float>(row));
    dataset.metaInfo.targets.push_back(row % 2 == 0 ? 10 : 20);
  }
  dataset.features.columns = {{.type = ValueType::Float32, .values = ids.data()}};
  const TrainingSet trainingSet{
      std::make_shared<DataSpec>(DataSpec{.schema = {{"id"}}, .targetNames = {"y"}}),
      std::make_shared<LabeledDataset>(dataset), findUsableRows(dataset.metaInfo)};
  ThreadPool pool;
  TrainingJob job({{.rounds = 20, .learningRate = 0.5, .validation = kOff}}, trainingSet, pool);
  while (job.getLearner().step()) {
  }
  const Model model = job.finish().model;

  // No threshold on the id itself can separate ids outside the training range.
  const Table unseenIds{2, {Column::fromValues({1000, 1001})}};
  const std::vector<double> predictions = predictRaw(model, unseenIds, pool);
  CHECK(std::abs(predictions[0] - 10) < 0.1);
  CHECK(std::abs(predictions[1] - 20) < 0.1);
  CHECK(predictRaw(loadModel(saveModel(model)), unseenIds, pool) == predictions);
}

TEST_CASE("a registered transform with state is validated, saved, loaded and applied") {
  const auto createProjection = [](std::vector<uint32_t> columns, double coefficient) {
    return std::make_shared<ProjectionTransform>(kProjectionTransform, std::move(columns), coefficient);
  };
  const std::string file = saveModel(createStump(createProjection({0, 1}, -2)));
  CHECK_THROWS_WITH(loadModel(file), ContainsSubstring("unknown transform id 201"));

  registerTransformType(kProjectionTransform);
  const Model loaded = loadModel(file);
  CHECK(*loaded.getTreeEnsemble().features[0] == *createProjection({0, 1}, -2));
  CHECK(*loaded.getTreeEnsemble().features[0] != *createProjection({0, 1}, 3));
  CHECK_THROWS_WITH(loadModel(saveModel(createStump(createProjection({0, 2}, -2)))),
                    ContainsSubstring("two columns in range"));

  ThreadPool pool;
  // 2 rows use row-by-row traversal, and 100 use the batch kernels.
  for (const size_t rowCount : {2, 100}) {
    std::vector<double> second;
    std::vector<double> expected;
    for (size_t row = 0; row < rowCount; row++) {
      second.push_back(row % 2 == 0 ? 2 : 3);
      expected.push_back(row % 2 == 0 ? 1 : -1);
    }
    const Table table{rowCount,
                      {Column::fromValues(std::vector<double>(rowCount, 5)), Column::fromValues(second)}};
    CHECK(predictRaw(loaded, table, pool) == expected);
  }
}

TEST_CASE("transform ids and names are unique") {
  std::set<uint8_t> ids;
  std::set<std::string_view> names;
  for (const TransformType* type : getTransformTypes()) {
    CAPTURE(type->name);
    CHECK(ids.insert(type->id).second);
    CHECK(names.insert(type->name).second);
  }
  static constexpr TransformType kDuplicateId{.id = 5, .name = "other"};
  static constexpr TransformType kDuplicateName{.id = 202, .name = "year"};
  CHECK_THROWS_WITH(registerTransformType(kDuplicateId), ContainsSubstring("conflicts with 'lookup'"));
  CHECK_THROWS_WITH(registerTransformType(kDuplicateName), ContainsSubstring("conflicts with 'year'"));
}

TEST_CASE("a date column derives its year, month, weekday and hour in UTC") {
  // Thursday 29 February 2024 at 23:59, and the last millisecond of 1969, a Wednesday.
  const Table table{2, {Column::fromValues({1709251140000, -1})}};
  const Table outOfRange{1, {Column::fromValues({2 * kMaxTimestampMs})}};
  std::vector<std::vector<double>> parts;
  for (const FeatureTransformPtr& feature : deriveFeatures({"date", ColumnKind::Date}, 0)) {
    parts.push_back(applyTransform(*feature, table));
    CHECK(std::isnan(applyTransform(*feature, outOfRange)[0]));
  }
  CHECK(parts == std::vector<std::vector<double>>{{2024, 1969}, {2, 12}, {3, 2}, {23, 23}});
  CHECK(deriveFeatures({"number"}, 0).empty());
}

TEST_CASE("a category lookup returns its fallback for a key with no entry") {
  const CategoryLookupTransform lookup({0}, {.keys = {0, 2}, .values = {7, 9}, .fallback = 8});
  CHECK(applyTransform(lookup, {3, {Column::fromValues({NAN, 0, 1})}}) == std::vector<double>{7, 8, 9});

  const std::optional<CategorySplit> split = lookup.toCategorySplit(8.5, 3);
  REQUIRE(split);
  CHECK(split->leftCategories == std::vector<uint32_t>{0, 2});
  CHECK(split->missingLeft);
  CHECK_FALSE(CategoryLookupTransform({0, 1}, {}).isSingleCategoryEncoding());
}

TEST_CASE("zero as missing uses LightGBM's zero threshold") {
  const std::vector<double> values = applyTransform(*createStatelessTransform(kZeroAsMissingTransform, {0}),
                                                    {3, {Column::fromValues({0, -1e-36, 1e-34})}});
  CHECK(std::isnan(values[0]));
  CHECK(std::isnan(values[1]));
  CHECK(values[2] == 1e-34);
}
