#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <functional>
#include <set>

#include "boost/tree_ensemble_builder.h"
#include "grow/root_histogram_batch.h"
#include "grower_fixture.h"

using namespace tabboost;
using namespace tabboost::testing;
using Catch::Matchers::WithinAbs;

namespace {

using Rows = std::vector<uint32_t>;
using SplitPredicate = std::function<bool(uint32_t row)>;

// The gain by its definition, in float64. Returns -1 if a child is below the minimum size.
double computeReferenceGain(const GrowerFixture& fixture, const GrowSettings& settings, const Rows& rows,
                            const SplitPredicate& goesLeft) {
  std::array<double, 2> gradient{};
  std::array<double, 2> hessian{};
  std::array<size_t, 2> count{};
  for (const uint32_t row : rows) {
    const size_t child = goesLeft(row) ? 0 : 1;
    gradient[child] += fixture.gradients[row];
    hessian[child] += fixture.hessians[row];
    count[child]++;
  }
  if (settings.growth != GrowthPolicy::Oblivious &&
      (std::min(count[0], count[1]) < settings.minLeafRows ||
       std::min(hessian[0], hessian[1]) < settings.minLeafWeight)) {
    return -1;
  }
  const auto computeLeafGain = [&](double g, double h) {
    return h == 0 ? 0 : std::pow(std::max(0.0, std::abs(g) - settings.l1), 2) / (h + settings.l2);
  };
  return computeLeafGain(gradient[0], hessian[0]) + computeLeafGain(gradient[1], hessian[1]) -
         computeLeafGain(gradient[0] + gradient[1], hessian[0] + hessian[1]);
}

double findMaxGain(const Columns& columns, const std::function<double(const SplitPredicate&)>& gain) {
  double best = 0;
  for (const std::vector<double>& column : columns) {
    std::set<double> thresholds;
    for (const double value : column) {
      if (!std::isnan(value)) thresholds.insert(value);
    }
    for (const double threshold : thresholds) {
      for (const bool missingLeft : {false, true}) {
        best = std::max(best, gain([&](uint32_t row) {
                          return std::isnan(column[row]) ? missingLeft : column[row] <= threshold;
                        }));
      }
    }
  }
  return best;
}

SplitPredicate toSplitPredicate(const GrowerFixture& fixture, const Columns& columns,
                                const SplitInfo& split) {
  const std::vector<double>& column =
      columns[fixture.data.features[split.feature]->transform->getColumns()[0]];
  return [&column, split](uint32_t row) {
    return std::isnan(column[row]) ? split.missingLeft : column[row] <= split.threshold;
  };
}

void splitLeafRows(std::vector<Rows>& leaves, uint32_t leaf, const SplitPredicate& goesLeft) {
  Rows right = leaves[leaf];
  std::erase_if(right, goesLeft);
  std::erase_if(leaves[leaf], std::not_fn(goesLeft));
  leaves.push_back(right);
}

void checkLeafIndices(GrowerFixture& fixture, const TreeStructure& tree, const std::vector<Rows>& leaves) {
  Rows expected(fixture.rows.size());
  for (uint32_t leaf = 0; leaf < leaves.size(); leaf++) {
    for (const uint32_t row : leaves[leaf]) expected[row] = leaf;
  }
  CHECK(fixture.predictLeafIndices(tree) == expected);
}

}  // namespace

TEST_CASE("Every split finder matches brute-force search at each split of a leaf-wise tree") {
  const auto method =
      GENERATE(SplitMethod::Histogram, SplitMethod::Direct, SplitMethod::Exact, SplitMethod::Sketch);
  const auto storage = GENERATE(BinStorage::Dense, BinStorage::Sparse);
  for (uint64_t seed = 0; seed < 25; seed++) {
    CAPTURE(method, storage, seed);
    Random random(seed);
    const Columns columns = makeRandomColumns(random, 40 + random.nextBelow(300), 1 + random.nextBelow(9));
    GrowerFixture fixture(
        columns,
        {.useRankBins = method == SplitMethod::Exact || method == SplitMethod::Sketch, .storage = storage});
    fixture.randomizeGradients(random);
    const size_t minLeafRows = 1 + random.nextBelow(2) * random.nextBelow(12);
    const GrowSettings settings{.method = method,
                                .maxLeaves = 7,
                                .minLeafRows = minLeafRows,
                                .countRowsExactly = minLeafRows > 1,
                                .minLeafWeight = random.nextBelow(2) * 2.5,
                                .l1 = random.nextBelow(2) * 0.7,
                                .l2 = random.nextBelow(2) * 3.0};
    const TreeStructure tree = fixture.growTree(settings);

    std::vector<Rows> leaves{fixture.rows};
    const auto findMaxGainOverLeaves = [&] {
      double best = 0;
      for (const Rows& rows : leaves) {
        best = std::max(best, findMaxGain(columns, [&](const SplitPredicate& predicate) {
                          return computeReferenceGain(fixture, settings, rows, predicate);
                        }));
      }
      return best;
    };
    for (const auto& [leaf, split] : tree.splits) {
      const SplitPredicate predicate = toSplitPredicate(fixture, columns, split);
      CHECK_THAT(computeReferenceGain(fixture, settings, leaves[leaf], predicate),
                 WithinAbs(split.gain, 1e-4));
      CHECK_THAT(split.gain, WithinAbs(findMaxGainOverLeaves(), 1e-3));
      splitLeafRows(leaves, leaf, predicate);
    }
    if (tree.getLeafCount() < settings.maxLeaves) CHECK(findMaxGainOverLeaves() < 1e-3);
    checkLeafIndices(fixture, tree, leaves);
  }
}

TEST_CASE("Each level of an oblivious tree uses the split with the maximum gain summed over its leaves") {
  for (uint64_t seed = 0; seed < 30; seed++) {
    CAPTURE(seed);
    Random random(seed);
    const Columns columns = makeRandomColumns(random, 300, 6);
    GrowerFixture fixture(columns, {.storage = seed % 2 == 0 ? BinStorage::Dense : BinStorage::Sparse});
    fixture.randomizeGradients(random);
    const GrowSettings settings{
        .growth = GrowthPolicy::Oblivious, .maxDepth = 4, .l2 = random.nextBelow(2) * 3.0};
    const TreeStructure tree = fixture.growTree(settings);
    REQUIRE(tree.getLeafCount() == 16);
    std::vector<Rows> leaves{fixture.rows};
    const auto computeLevelGain = [&](const SplitPredicate& predicate) {
      double gain = 0;
      for (const Rows& rows : leaves) gain += computeReferenceGain(fixture, settings, rows, predicate);
      return gain;
    };
    for (const auto& [leaf, split] : tree.splits) {
      const SplitPredicate predicate = toSplitPredicate(fixture, columns, split);
      if (leaf == 0)
        CHECK_THAT(computeLevelGain(predicate), WithinAbs(findMaxGain(columns, computeLevelGain), 1e-3));
      splitLeafRows(leaves, leaf, predicate);
    }
    checkLeafIndices(fixture, tree, leaves);
  }
}

TEST_CASE("A categorical split is optimal over all subsets, and the model node partitions rows identically") {
  constexpr uint32_t kCategories = 9;
  for (uint64_t seed = 0; seed < 30; seed++) {
    Random random(seed);
    Columns columns(1, std::vector<double>(400));
    const auto getCategory = [&](uint32_t row) {
      return std::isnan(columns[0][row]) ? kCategories : static_cast<uint32_t>(columns[0][row]);
    };
    for (double& value : columns[0])
      value = random.nextBelow(10) == 0 ? std::nan("") : random.nextBelow(kCategories);
    GrowerFixture fixture(columns, {}, 1, kCategories);
    fixture.randomizeGradients(random);
    const GrowSettings settings{.maxLeaves = 2, .categories = {0, 1, 0, SIZE_MAX, 1}};
    const TreeStructure structure = fixture.growTree(settings);
    double best = 0;
    for (uint32_t subset = 1; subset < 2U << kCategories; subset++) {
      best = std::max(best, computeReferenceGain(fixture, settings, fixture.rows, [&](uint32_t row) {
                        return (subset >> getCategory(row) & 1) != 0;
                      }));
    }
    const Tree tree = toModelTree(structure, fixture.data.features);
    const SplitPredicate predicate = [&](uint32_t row) {
      return tree.goesLeft(tree.nodes[0], columns[0][row]);
    };
    CHECK_THAT(computeReferenceGain(fixture, settings, fixture.rows, predicate), WithinAbs(best, 1e-4));
    std::vector<Rows> leaves(2);
    for (const uint32_t row : fixture.rows) leaves[tree.findLeaf(&columns[0][row])].push_back(row);
    checkLeafIndices(fixture, structure, leaves);
  }
}

TEST_CASE("Level-wise growth completes each depth before the next") {
  Random random(3);
  Columns columns(4, std::vector<double>(2000));
  for (auto& column : columns) std::ranges::generate(column, [&] { return random.nextUniform(); });
  GrowerFixture fixture(columns, {});
  for (const uint32_t row : fixture.rows)
    fixture.gradients[row] = static_cast<float>(std::exp(4 * columns[0][row]) + columns[1][row]);
  std::vector<size_t> depths{0};
  for (const auto& node : fixture.growTree({.growth = GrowthPolicy::Levelwise, .maxLeaves = 12}).splits)
    depths.push_back(++depths[node.leaf]);
  CHECK(std::ranges::count(depths, 3) == 4);
  CHECK(std::ranges::count(depths, 4) == 8);
}

TEST_CASE("A large tree is independent of thread count, bin storage and feature bundling") {
  Random random(5);
  Columns columns = makeRandomColumns(random, 50'000, 20);
  columns.resize(60, std::vector<double>(50'000));
  for (size_t row = 0; row < 50'000; row++) columns[20 + random.nextBelow(40)][row] = 1 + random.nextBelow(3);
  const auto growAndPredict = [&](const BinningSettings& binning, size_t threadCount, size_t maxLeaves) {
    GrowerFixture fixture(columns, binning, threadCount);
    fixture.randomizeGradients(Random(1));
    return fixture.predictLeafIndices(fixture.growTree({.maxLeaves = maxLeaves}));
  };
  for (const size_t maxLeaves : {size_t{40}, size_t{300}}) {
    const Rows expected = growAndPredict({.storage = BinStorage::Dense, .useBundling = false}, 1, maxLeaves);
    CHECK(std::ranges::max(expected) == maxLeaves - 1);
    CHECK(growAndPredict({.storage = BinStorage::Dense, .useBundling = true}, 3, maxLeaves) == expected);
    CHECK(growAndPredict({.storage = BinStorage::Sparse, .useBundling = true}, 2, maxLeaves) == expected);
    CHECK(growAndPredict({.storage = BinStorage::Auto, .useBundling = false}, 5, maxLeaves) == expected);
  }
}

TEST_CASE("Speculative expansion on several threads yields the single-threaded tree") {
  constexpr size_t kRows = 6000;
  Random random(GENERATE(range(0, 24)));
  const Columns columns = makeRandomColumns(random, kRows, 8);
  GrowSettings settings{.growth = random.nextBelow(3) == 0 ? GrowthPolicy::Levelwise : GrowthPolicy::Leafwise,
                        .maxLeaves = random.nextBelow(4) == 0 ? SIZE_MAX : 20 + random.nextBelow(200),
                        .maxDepth = 7 + random.nextBelow(10),
                        .minLeafRows = 1 + random.nextBelow(5),
                        .countRowsExactly = random.nextBelow(2) == 0,
                        .splitNoise = random.nextBelow(2) * 2.0,
                        .columnsPerLevel = 1 - random.nextBelow(2) * 0.2,
                        .columnsPerNode = 1 - random.nextBelow(2) * 0.4};
  if (random.nextBelow(3) == 0) settings.monotone = {1, -1, 0, 0, 0, 0, 0, 0};
  if (random.nextBelow(3) == 0) settings.interactions = {{0, 1, 2, 3, 4}, {3, 4, 5, 6, 7}};
  const auto growWithThreads = [&](size_t threadCount) {
    GrowerFixture fixture(columns, {}, threadCount);
    fixture.randomizeGradients(random);
    // This outlier forces some leaves to be requantized.
    fixture.gradients[0] = 1e5F;
    const TreeStructure tree = fixture.growTree(settings);
    std::vector<double> bounds;
    for (const MonotoneBounds& values : tree.leafBounds)
      bounds.insert(bounds.end(), {values.lower, values.upper});
    return std::pair(fixture.predictLeafIndices(tree), bounds);
  };
  const auto expected = growWithThreads(1);
  CHECK(expected.second.size() > 8);
  for (const size_t threadCount : {2U, 3U, 6U}) CHECK(growWithThreads(threadCount) == expected);
}

TEST_CASE("SpeculativeScheduler commits splits in best-first order for any completion order") {
  Random random(GENERATE(range(0, 30)));
  const GrowSettings settings{.maxLeaves = 2 + random.nextBelow(60)};
  // Leaf n has the children 2n and 2n + 1, and a split with thresholdBin n.
  const auto makeEntry = [gains = random](uint32_t leaf) {
    return ExpandEntry{
        leaf, {.gain = leaf < 512 ? gains.forkStream(leaf).nextUniform() : 0, .thresholdBin = leaf}, {}};
  };
  Rows expected;
  for (Rows candidates{1}; expected.size() + 1 < settings.maxLeaves;) {
    uint32_t& best =
        *std::ranges::max_element(candidates, {}, [&](uint32_t leaf) { return makeEntry(leaf).split.gain; });
    expected.push_back(best);
    best *= 2;
    candidates.push_back(2 * expected.back() + 1);
  }

  TreeStructure tree{{}, {{}}};
  SpeculativeScheduler scheduler(settings, tree);
  std::vector<SpeculativeScheduler::NodeId> inFlight;
  for (scheduler.beginTree(makeEntry(1)); !scheduler.isTreeComplete(); inFlight.pop_back()) {
    for (auto nodeId = scheduler.pop(); nodeId; nodeId = inFlight.size() < 5 ? scheduler.pop() : std::nullopt)
      inFlight.push_back(*nodeId);
    std::swap(inFlight[random.nextBelow(static_cast<uint32_t>(inFlight.size()))], inFlight.back());
    const uint32_t leaf = scheduler.getEntry(inFlight.back()).leaf;
    scheduler.pushChildren(inFlight.back(), makeEntry(2 * leaf), makeEntry(2 * leaf + 1));
  }
  Rows thresholdBins;
  for (const TreeStructure::NodeSplit& node : tree.splits) thresholdBins.push_back(node.split.thresholdBin);
  CHECK(thresholdBins == expected);
}

TEST_CASE("RootHistogramBatch matches a separately built root histogram for each tree") {
  constexpr size_t kRows = 4500;
  const size_t treeCount = GENERATE(4, 7);
  Random random(6);
  Columns columns = makeRandomColumns(random, kRows, 9);
  columns.resize(30, std::vector<double>(kRows));
  for (size_t row = 0; row < kRows; row++) columns[9 + random.nextBelow(21)][row] = 1 + random.nextBelow(3);
  GrowerFixture fixture(columns, {.storage = BinStorage::Sparse, .useBundling = GENERATE(false, true)}, 3);
  Buffer<float> gradients(treeCount * kRows, 0.0F);
  for (float& gradient : gradients) gradient = static_cast<float>(random.nextNormal());
  RowSample sample{
      fixture.rows, true, nullptr, false, {gradients.data(), kRows}, {fixture.hessians.data(), 0}, 1};
  RootHistogramBatch batch(fixture.data, treeCount);
  batch.buildHistograms(sample, fixture.pool);

  const RowMajorBinMatrix& binMatrix = fixture.data.binMatrix;
  Rows bins(kRows);
  for (size_t tree = 0; tree < treeCount; tree++, sample.gradients.values += kRows) {
    GradientQuantizer quantizer;
    PackedGradientPair total = 0;
    quantizer.quantizeSample(sample, false, fixture.pool, &total);
    std::vector<PackedGradientPair> expected(binMatrix.getHistogramSize());
    for (uint32_t feature = 0; feature < fixture.data.features.size(); feature++) {
      const BinColumn& column = fixture.data.features[feature]->column;
      column.gatherBins(fixture.rows, bins.data());
      for (const uint32_t row : fixture.rows) {
        if (bins[row] != column.getMostFrequentBin())
          expected[binMatrix.getHistogramOffset(feature) + bins[row] * kLanes] +=
              quantizer.getChannel(0)[row];
      }
    }
    CHECK(std::ranges::equal(expected, std::span(batch.getHistogram(tree), expected.size())));
  }
}

TEST_CASE("Requantization preserves small gradients next to a very large outlier") {
  Columns columns(1, std::vector<double>(200));
  std::iota(columns[0].begin(), columns[0].end(), 0.0);
  GrowerFixture fixture(columns, {});
  for (const uint32_t row : fixture.rows) fixture.gradients[row] = row < 120 ? -1e-3F : 1e-3F;
  fixture.gradients[199] = 1e15F;
  const TreeStructure tree = fixture.growTree({.maxLeaves = 3});
  REQUIRE(tree.getLeafCount() == 3);
  CHECK(tree.splits[0].split.threshold == 198.5);
  CHECK(tree.splits[1].split.threshold == 119.5);
}
