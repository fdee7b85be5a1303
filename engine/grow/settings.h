#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tabboost {

// Bounds the stack depth of recursive tree traversals.
constexpr size_t kMaxTreeDepth = 128;

enum class GrowthPolicy : uint8_t { Leafwise, Levelwise, Oblivious };

enum class SplitMethod : uint8_t {
  Histogram,
  // Binned, but without stored histograms: each leaf visits its own rows and candidate features. For deep
  // trees.
  Direct,
  Exact,
  Sketch,
};

// Regularization of many-vs-many categorical splits. The defaults are LightGBM's cat_smooth, cat_l2,
// max_cat_threshold and min_data_per_group.
struct CategoricalSplitSettings {
  // Added to a category's hessian sum when categories are sorted.
  double smoothing = 10;
  // A category with fewer rows in the leaf always goes right.
  size_t minCategoryRows = 10;
  double extraL2 = 10;
  size_t maxLeftCategories = 32;
  size_t minChildRows = 100;
};

struct GrowSettings {
  GrowthPolicy growth = GrowthPolicy::Leafwise;
  SplitMethod method = SplitMethod::Histogram;
  size_t maxLeaves = 31;
  size_t maxDepth = kMaxTreeDepth;
  size_t minLeafRows = 1;
  // Counts rows in an extra histogram channel. Otherwise, as in LightGBM, counts are estimated from hessians.
  bool countRowsExactly = false;
  // The minimum hessian sum of a child (XGBoost's min_child_weight).
  double minLeafWeight = 0;
  double minSplitGain = 0;
  // See pruneTree(). 0 disables pruning.
  double pruneGain = 0;
  double l1 = 0;
  double l2 = 0;
  // The standard deviation of the noise added to sqrt(gain) of each feature, in multiples of
  // sqrt(GradientQuantizer::getExpectedNullGain()).
  double splitNoise = 0;
  // Oblivious trees only: scores a level by the cosine similarity of its leaf weights and the gradients.
  bool useCosineScore = false;
  // The number of candidate thresholds per feature for SplitMethod::Sketch.
  size_t sketchQuantileCount = 255;
  CategoricalSplitSettings categories;

  // Column sampling fractions in (0, 1]; each applies to the result of the previous one.
  double columnsPerTree = 1;
  double columnsPerLevel = 1;
  double columnsPerNode = 1;
  // Each tree prefers the features with a high moving average of split gain.
  bool sampleColumnsByGain = false;

  // Monotone constraints by schema column: 1 (increasing), -1 (decreasing) or 0. Empty if there are none.
  std::vector<int8_t> monotone;
  // Interaction constraints, as ascending sets of schema columns. One set must contain all columns on a
  // root-to-leaf path.
  std::vector<std::vector<uint32_t>> interactions;
};

}  // namespace tabboost
