#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include "base/random.h"
#include "grow/grower_state.h"

namespace tabboost {

// The features that one leaf may split on.
struct CandidateFeatures {
  std::span<const uint32_t> features;
  // Parallel to `features`, or empty: added to the square root of each gain when features are compared.
  std::span<const float> noise;
  // The tree's other features, in random order. Random forests try them if no candidate has a valid split.
  std::span<const uint32_t> fallbackFeatures;
  // For a split finder that generates its own noise.
  float noiseStdDev = 0;
  Random random{0};

  double computeScore(size_t index, double gain) const {
    return noise.empty() ? gain : std::sqrt(gain) + noise[index];
  }
};

// The split with the highest score so far. Ties go to the lower feature index, so the update order is
// irrelevant.
struct BestSplit {
  SplitInfo split;
  double score = -std::numeric_limits<double>::infinity();

  void update(const SplitInfo& candidate, double candidateScore) {
    if (candidate.gain > 0 &&
        (candidateScore > score || (candidateScore == score && candidate.feature < split.feature))) {
      split = candidate;
      score = candidateScore;
    }
  }
};

// A split finding algorithm, with its per-leaf state. Leaf indices refer to GrowerState::leaves.
class SplitFinder {
 public:
  virtual ~SplitFinder() = default;

  // Called once the root leaf is initialized. `features` is ascending.
  virtual void beginTree(std::span<const uint32_t> features) = 0;
  // Called after a split is applied. The left child keeps the parent's index.
  virtual void onLeafSplit(uint32_t left, uint32_t right) = 0;
  // Called for each splittable leaf before its thread applies another split; for oblivious trees, once per
  // level.
  virtual SplitInfo findBestSplit(uint32_t leaf, const CandidateFeatures& candidates, size_t worker) = 0;
  // Frees the state of a leaf that will not be split.
  virtual void releaseLeaf(uint32_t leaf) = 0;
  // The finder's own copy of a feature's bins by sample index, if it has one.
  virtual RowPartition::SampleBins getSampleBins(uint32_t /*feature*/) const { return {}; }

  // Whether leaves with `rowCount` rows should get one thread each. If so, onLeafSplit(), findBestSplit() and
  // releaseLeaf() are called concurrently for different leaves.
  virtual bool prefersLeafParallelism(size_t /*rowCount*/) const { return false; }
  // Called before the number of leaves reaches `leafCount`, while no other thread is running.
  virtual void reserveLeaves(size_t /*leafCount*/) {}
};

std::unique_ptr<SplitFinder> makeHistogramSplitFinder(const GrowerState& state);
std::unique_ptr<SplitFinder> makeObliviousSplitFinder(const GrowerState& state);
std::unique_ptr<SplitFinder> makeDirectSplitFinder(const GrowerState& state);
std::unique_ptr<SplitFinder> makeExactSplitFinder(const GrowerState& state);

}  // namespace tabboost
