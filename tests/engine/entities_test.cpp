#include "data/entities.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <map>
#include <set>
#include <utility>

#include "data/folds.h"
#include "data/outliers.h"

using namespace tabboost;

namespace {

// Row r is a copy of the continuous row originals[r].
LabeledDataset makeDuplicatedRows(std::span<const uint32_t> originals, size_t columnCount) {
  LabeledDataset dataset{{originals.size(), {}}, {.rowCount = originals.size()}};
  for (size_t column = 0; column < columnCount; column++) {
    std::vector<double> values;
    // Only the last two columns distinguish the rows, so every block of columns has to be hashed.
    for (const uint32_t original : originals)
      values.push_back(column + 2 < columnCount ? std::nan("")
                                                : Random(original).forkStream(column).nextNormal());
    dataset.features.columns.push_back(Column::fromValues(values));
  }
  for (const uint32_t original : originals) dataset.metaInfo.targets.push_back(original % 2);
  return dataset;
}

}  // namespace

TEST_CASE(
    "entities are the connected components of duplicates and identifiers, and each stays within one fold") {
  Random random(GENERATE(range(0, 20)));
  const size_t rowCount = 100 + random.nextBelow(200);
  std::vector<uint32_t> originals(rowCount);
  for (uint32_t& original : originals) original = random.nextBelow(400);
  const size_t columnCount = 2 + random.nextBelow(30);
  LabeledDataset dataset = makeDuplicatedRows(originals, columnCount);
  MetaInfo& metaInfo = dataset.metaInfo;
  for (size_t row = 0; row < rowCount; row++) metaInfo.identifiers.push_back(random.nextBelow(1000));
  const DataSpec dataSpec{Schema(columnCount), Task::Binary, {"0", "1"}};
  const std::vector<uint32_t> rows = makeIndexRange(rowCount);
  ThreadPool pool(2);
  metaInfo.entities = findEntities(dataSpec, dataset, rows, pool);

  // Brute force: propagate the lowest row index along the links until nothing changes.
  std::vector<uint32_t> expected = rows;
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (const uint32_t a : rows) {
      for (const uint32_t b : rows) {
        const bool areLinked =
            originals[a] == originals[b] || metaInfo.identifiers[a] == metaInfo.identifiers[b];
        if (!areLinked || expected[a] <= expected[b]) continue;
        expected[a] = expected[b];
        hasChanged = true;
      }
    }
  }
  std::map<uint32_t, uint32_t> firstRows;
  for (const uint32_t row : rows)
    REQUIRE(firstRows.try_emplace(metaInfo.entities[row], row).first->second == expected[row]);

  const std::vector<RowSplit> folds = makeFolds(dataSpec, metaInfo, rows, 5, random);
  REQUIRE(folds.size() == 5);
  for (const auto& [trainRows, validationRows] : folds) {
    std::set<uint32_t> validationEntities;
    for (const uint32_t row : validationRows) validationEntities.insert(expected[row]);
    for (const uint32_t row : trainRows) REQUIRE_FALSE(validationEntities.contains(expected[row]));
  }
}

TEST_CASE("outliers lie beyond a gap, and a geometric tail has none") {
  std::vector<double> targets(900);
  for (size_t row = 0; row < targets.size(); row++) targets[row] = static_cast<double>(row % 21) - 10;
  const std::vector<uint32_t> rows = makeIndexRange(targets.size());
  targets[5] = -500;
  targets[7] = 1e6;
  const std::vector<ClippedTarget> outliers = findTargetOutliers(targets, rows);
  REQUIRE(outliers.size() == 2);
  CHECK((outliers[0].row == 5 && outliers[0].limit == -10));
  CHECK((outliers[1].row == 7 && outliers[1].limit == 10));

  for (size_t row = 0; row < 20; row++) targets[row] = 10 * std::pow(2, row);
  CHECK(findTargetOutliers(targets, rows).empty());
}
