#include <catch2/catch_test_macros.hpp>
#include <map>
#include <set>

#include "base/error.h"
#include "features/quantile_sketch.h"
#include "features/target_encoder.h"
#include "grower_fixture.h"

using namespace tabboost;
using namespace tabboost::testing;

namespace {

std::vector<uint32_t> getBins(const Feature& feature, size_t rowCount) {
  std::vector<uint32_t> bins(rowCount);
  feature.column.gatherBins(makeIndexRange(rowCount), bins.data());
  return bins;
}

double computeMaxRankError(const QuantileSketch& sketch, const std::vector<WeightedValue>& sorted) {
  double maxError = 0;
  double lowerTotal = 0;
  for (const auto& [value, weight] : sorted) {
    const QuantileSketch::Entry bounds = sketch.queryRank(value);
    REQUIRE(bounds.minRank <= lowerTotal + 1e-6);
    REQUIRE(bounds.maxRank >= lowerTotal + weight - 1e-6);
    maxError = std::max(maxError, bounds.maxRank - bounds.minRank - bounds.weight);
    lowerTotal += weight;
  }
  return maxError / lowerTotal;
}

}  // namespace

TEST_CASE("Every value maps to the bin whose edges enclose it") {
  for (uint64_t seed = 0; seed < 40; seed++) {
    Random random(seed);
    const double infinity = std::numeric_limits<double>::infinity();
    const std::array special{0.0, -0.0, infinity, -infinity, std::nan(""), 1e300, 1e-320};
    const double specialFraction = random.nextUniform();
    Columns columns(1, std::vector<double>(100 + random.nextBelow(9000)));
    for (double& value : columns[0]) {
      value = random.nextUniform() < specialFraction ? special[random.nextBelow(4) * random.nextBelow(3)]
                                                     : std::round(random.nextNormal() * 300) / 7;
    }
    const size_t maxBins = 2 + random.nextBelow(254);
    const GrowerFixture fixture(columns, {.maxBins = maxBins});
    const Feature& feature = *fixture.data.features.at(0);
    REQUIRE(feature.binValues.size() <= maxBins);
    REQUIRE(std::ranges::all_of(feature.binValues, [](double edge) { return std::isfinite(edge); }));
    std::vector<uint32_t> expected;
    for (const double value : columns[0]) {
      const auto lowerTotal = std::count_if(feature.binValues.begin(), feature.binValues.end() - 1,
                                            [&](double edge) { return edge < value; });
      expected.push_back(std::isnan(value) ? kMissingBin : static_cast<uint32_t>(lowerTotal) + 1);
    }
    REQUIRE(getBins(feature, expected.size()) == expected);
  }
}

TEST_CASE("CSR to CSC conversion is independent of the thread count, and rejects a duplicate index") {
  constexpr uint32_t kRows = 900;
  constexpr uint32_t kColumns = 300;
  Random random(8);
  std::vector<uint32_t> starts{0};
  std::vector<uint32_t> indices;
  std::vector<float> stored;
  std::vector<std::vector<double>> expected(kColumns, std::vector<double>(kRows));
  for (uint32_t row = 0; row < kRows; row++) {
    // Descending indices, and columns from empty to nearly full.
    for (uint32_t column = kColumns; column-- > 0;) {
      if (random.nextBelow(10) >= column % 10) continue;
      indices.push_back(column);
      stored.push_back(static_cast<float>(random.nextUniform()));
      expected[column][row] = stored.back();
    }
    starts.push_back(indices.size());
  }
  const Column values{ValueType::Float32, stored.data()};
  for (const size_t threadCount : {1, 2, 7}) {
    ThreadPool pool(threadCount);
    const Table table = Table::fromSparseRows(starts, indices, values, kColumns, pool);
    std::vector<double> cells(kRows);
    for (uint32_t column = 0; column < kColumns; column++) {
      table.columns[column].readRows(0, cells);
      REQUIRE(cells == expected[column]);
    }
    std::vector<uint32_t> duplicatedIndices = indices;
    duplicatedIndices.back() = indices[starts[kRows - 1]];
    CHECK_THROWS_AS(Table::fromSparseRows(starts, duplicatedIndices, values, kColumns, pool), Error);
  }
}

TEST_CASE("Ranks are the indices in a stable sort") {
  Random random(9);
  for (size_t count = 0; count <= kMaxRankedKeys; count++) {
    for (const uint32_t distinctCount : {1, 5, 1000}) {
      std::array<float, kMaxRankedKeys> keys{};
      for (float& key : keys) key = static_cast<float>(random.nextBelow(distinctCount)) - 2;
      std::vector<uint32_t> order = makeIndexRange(count);
      std::ranges::stable_sort(order, {}, [&](uint32_t index) { return keys[index]; });
      const auto ranks = computeRanks(keys, count);
      std::vector<uint32_t> ranked(count);
      for (uint32_t index = 0; index < count; index++) ranked.at(ranks[index]) = index;
      REQUIRE(ranked == order);
    }
  }
}

TEST_CASE("Bins hold about equal numbers of rows, and a heavy value has its own") {
  Random random(1);
  Columns columns(1, std::vector<double>(3000));
  for (double& value : columns[0]) value = random.nextUniform() < 0.3 ? 1 : std::exp(random.nextNormal());
  const GrowerFixture fixture(columns, {.maxBins = 64});
  std::map<uint32_t, std::vector<double>> members;
  const std::vector<uint32_t> bins = getBins(*fixture.data.features[0], 3000);
  for (size_t row = 0; row < bins.size(); row++) members[bins[row]].push_back(columns[0][row]);
  CHECK(members.size() == 64);
  for (const auto& [bin, values] : members) {
    const auto ones = static_cast<size_t>(std::ranges::count(values, 1.0));
    CHECK((ones > 0 ? ones == values.size() : values.size() <= 40));
  }
}

TEST_CASE("Rare values and values that float32 would merge get bins of their own") {
  Columns columns(3, std::vector<double>(300'000, 5));
  for (size_t row = 0; row < 300'000; row++) {
    columns[1][row] = static_cast<double>(row % 3);
    columns[2][row] = 1.7e12 + static_cast<double>(row % 4);
  }
  columns[0][7] = 4;
  columns[0][123'456] = 6;
  columns[0][299'999] = 7;
  columns[1][1234] = 0.5;
  const GrowerFixture fixture(columns, {.maxBins = 16});
  for (const auto& feature : fixture.data.features) {
    const std::vector<uint32_t> bins = getBins(*feature, 300'000);
    CHECK(std::set(bins.begin(), bins.end()).size() == 4);
  }
  CHECK(fixture.data.features.size() == 3);
}

TEST_CASE("Bundling changes no more rows than the conflict rate allows") {
  Random random(2);
  Columns columns(30, std::vector<double>(4000));
  for (size_t row = 0; row < 4000; row++) {
    columns[random.nextBelow(30)][row] = 1;
    if (random.nextBelow(25) == 0) columns[random.nextBelow(30)][row] = 2;
  }
  const GrowerFixture unbundled(columns, {.useBundling = false});
  const auto countChangedEntries = [&](double conflictRate) {
    const GrowerFixture bundled(columns, {.conflictRate = conflictRate});
    size_t changed = 0;
    for (size_t index = 0; index < columns.size(); index++) {
      const auto before = getBins(*unbundled.data.features[index], 4000);
      const auto after = getBins(*bundled.data.features[index], 4000);
      for (size_t row = 0; row < 4000; row++) changed += before[row] != after[row] ? 1 : 0;
    }
    return changed;
  };
  CHECK(countChangedEntries(0) == 0);
  CHECK(countChangedEntries(0.05) > 0);
  CHECK(countChangedEntries(0.05) <= 200);
}

TEST_CASE("The quantile sketch keeps its rank-error bound through pruning and merging") {
  for (uint64_t seed = 0; seed < 10; seed++) {
    Random random(seed);
    const size_t intervalCount = 8 + random.nextBelow(60);
    std::map<double, double> totalWeights;
    QuantileSketch merged;
    for (int shard = 0; shard < 6; shard++) {
      std::map<double, double> shardWeights;
      for (int i = 0; i < 4000; i++)
        shardWeights[std::round(random.nextNormal() * 3000) + shard * 500] +=
            std::exp(2 * random.nextNormal());
      std::vector<WeightedValue> values;
      for (const auto& [value, weight] : shardWeights) {
        values.push_back({value, weight});
        totalWeights[value] += weight;
      }
      const QuantileSketch pruned = QuantileSketch(values).pruneTo(intervalCount);
      CHECK(pruned.getEntries().size() <= intervalCount + 1);
      CHECK(computeMaxRankError(pruned, values) <= 1.0 / static_cast<double>(intervalCount));
      merged = merged.mergeWith(pruned);
    }
    std::vector<WeightedValue> values;
    for (const auto& [value, weight] : totalWeights) values.push_back({value, weight});
    CHECK(computeMaxRankError(merged, values) <= 1.0 / static_cast<double>(intervalCount));
    CHECK(computeMaxRankError(merged.pruneTo(intervalCount), values) <=
          2.0 / static_cast<double>(intervalCount));
    CHECK(computeMaxRankError(QuantileSketch::fromValues(values, intervalCount), values) <=
          1.125 / static_cast<double>(intervalCount));
  }
}

TEST_CASE("Target encoding selects the feature cross of two interacting columns, and drops an id column") {
  constexpr size_t kRows = 20'000;
  Random random(4);
  Columns columns(4, std::vector<double>(kRows));
  MetaInfo metaInfo{kRows, std::vector<double>(kRows)};
  for (size_t row = 0; row < kRows; row++) {
    for (size_t column = 0; column < 3; column++) columns[column][row] = random.nextBelow(20);
    columns[3][row] = static_cast<double>(row);
    metaInfo.targets[row] = std::fmod(columns[0][row] + columns[2][row], 2) + random.nextNormal();
  }
  Table table{kRows, {}};
  DataSpec dataSpec;
  for (const auto& column : columns) {
    table.columns.push_back(Column::fromValues(column));
    dataSpec.schema.push_back({"", ColumnKind::Category, std::vector<std::string>(kRows)});
  }
  ThreadPool pool;
  const std::vector<uint32_t> rows = makeIndexRange(kRows);
  const OrderedTargetEncoder encoder({.columns = makeIndexRange(4), .maxCrossCount = 1}, {}, dataSpec,
                                     {{{{&table, rows}, {}}}}, metaInfo, random, pool);
  std::set<std::vector<uint32_t>> encodedColumns;
  for (const auto& feature : encoder.encodeRows(rows, random, pool))
    encodedColumns.insert(feature->transform->getColumns());
  CHECK(encodedColumns == std::set<std::vector<uint32_t>>{{0}, {1}, {2}, {0, 2}});
}
