#include "data/folds.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <set>

using namespace tabboost;

namespace {

const DataSpec kMulticlassSpec{.task = Task::Multiclass};

// Sorted by class, with 600, 300, 99 and 1 rows.
MetaInfo makeSortedClasses() {
  MetaInfo metaInfo{.rowCount = 1000};
  for (const auto& [label, count] : {std::pair{0, 600}, {1, 300}, {2, 99}, {3, 1}})
    metaInfo.targets.insert(metaInfo.targets.end(), count, label);
  return metaInfo;
}

double countClassRows(const MetaInfo& metaInfo, const std::vector<uint32_t>& rows, double label) {
  return static_cast<double>(
      std::ranges::count(rows, label, [&](uint32_t row) { return metaInfo.targets[row]; }));
}

}  // namespace

TEST_CASE("folds are stratified, cover each row once, and keep a singleton class in training", "[folds]") {
  const MetaInfo metaInfo = makeSortedClasses();
  const auto rows = findUsableRows(metaInfo);
  const auto folds = makeFolds(kMulticlassSpec, metaInfo, rows, 5, Random(1));
  REQUIRE(folds.size() == 5);
  std::multiset<uint32_t> validatedRows;
  for (const RowSplit& fold : folds) {
    REQUIRE(fold.trainRows.size() + fold.validationRows.size() == 1000);
    REQUIRE(countClassRows(metaInfo, fold.validationRows, 0) == 120);
    REQUIRE(countClassRows(metaInfo, fold.validationRows, 1) == 60);
    REQUIRE(countClassRows(metaInfo, fold.trainRows, 3) == 1);
    validatedRows.insert(fold.validationRows.begin(), fold.validationRows.end());
  }
  REQUIRE(std::ranges::equal(validatedRows, std::span(rows).first(999)));
  REQUIRE(makeFolds(kMulticlassSpec, metaInfo, rows, 5, Random(2))[0].validationRows !=
          folds[0].validationRows);
}

TEST_CASE("a holdout split has the requested fraction and keeps every class in training", "[folds]") {
  MetaInfo metaInfo = makeSortedClasses();
  metaInfo.targets[0] = metaInfo.targets[1] = 4;
  const double fraction = GENERATE(1e-9, 0.1, 0.5, 0.95);
  const RowSplit split =
      makeHoldoutSplit(kMulticlassSpec, metaInfo, findUsableRows(metaInfo), fraction, Random(1));
  REQUIRE(!split.validationRows.empty());
  REQUIRE(std::abs(static_cast<double>(split.validationRows.size()) - 1000 * fraction) <= 3);
  for (int label = 0; label < 5; label++) REQUIRE(countClassRows(metaInfo, split.trainRows, label) > 0);
}

TEST_CASE("group folds keep each group on one side and balance the classes", "[folds]") {
  MetaInfo metaInfo = makeSortedClasses();
  for (uint32_t row = 0; row < 1000; row++) metaInfo.groups.push_back(row * row / 9000);
  const auto rows = findUsableRows(metaInfo);
  auto folds = makeFolds(kMulticlassSpec, metaInfo, rows, 4, Random(1));
  REQUIRE(folds.size() == 4);
  folds.push_back(makeHoldoutSplit(kMulticlassSpec, metaInfo, rows, 0.25, Random(1)));
  for (const RowSplit& fold : folds) {
    std::set<uint32_t> trainGroups;
    for (const uint32_t row : fold.trainRows) trainGroups.insert(metaInfo.groups[row]);
    REQUIRE(std::ranges::none_of(fold.validationRows,
                                 [&](uint32_t row) { return trainGroups.contains(metaInfo.groups[row]); }));
    REQUIRE(std::abs(countClassRows(metaInfo, fold.validationRows, 0) - 150) < 40);
    REQUIRE(std::abs(countClassRows(metaInfo, fold.validationRows, 1) - 75) < 12);
  }
}

TEST_CASE("time series folds train only on earlier rows", "[folds]") {
  MetaInfo metaInfo{.rowCount = 300, .targets = std::vector<double>(300)};
  Random random(5);
  for (int row = 0; row < 300; row++) metaInfo.times.push_back(random.nextBelow(40));
  const auto getTime = [&](uint32_t row) { return metaInfo.times[row]; };
  auto folds = makeFolds({}, metaInfo, findUsableRows(metaInfo), 4, Random(1));
  REQUIRE(folds.size() == 4);
  folds.push_back(makeHoldoutSplit({}, metaInfo, findUsableRows(metaInfo), 0.2, Random(1)));
  for (const RowSplit& fold : folds) {
    REQUIRE(getTime(std::ranges::max(fold.trainRows, {}, getTime)) <
            getTime(std::ranges::min(fold.validationRows, {}, getTime)));
    REQUIRE(std::abs(static_cast<int>(fold.validationRows.size()) - 60) < 15);
  }
}

TEST_CASE("too few rows or groups give fewer folds, never an empty one", "[folds]") {
  MetaInfo metaInfo{.rowCount = 5, .targets = {1, 2, 3, NAN, 5}, .weights = {1, 1, 1, 1, 0}};
  const auto rows = findUsableRows(metaInfo);
  REQUIRE(rows == std::vector<uint32_t>{0, 1, 2});
  REQUIRE(makeFolds({}, metaInfo, rows, 5, Random(1)).size() == 3);
  metaInfo.groups.assign(5, 0);
  REQUIRE(makeFolds({}, metaInfo, rows, 5, Random(1)).empty());
  REQUIRE(makeHoldoutSplit({}, metaInfo, rows, 0.5, Random(1)).trainRows == rows);
}
