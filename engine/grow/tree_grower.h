#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/random.h"
#include "grow/column_sampler.h"
#include "grow/grower_state.h"
#include "grow/speculative_scheduler.h"
#include "grow/split_finder.h"

namespace tabboost {

// Grows tree structures, one at a time, for every growth policy and split method. The caller computes the
// leaf values.
class TreeGrower {
 public:
  TreeGrower(const BinnedData& data, const GrowSettings& settings, ThreadPool& pool);

  // The result is valid until the next call. `gainMovingAverage` is [featureCount] with
  // GrowSettings::sampleColumnsByGain, else empty. `noiseScale` multiplies GrowSettings::splitNoise.
  const TreeStructure& growTree(const RowSample& sample, Random random,
                                std::span<const float> gainMovingAverage = {}, double noiseScale = 1);

 private:
  void initializeRoot(const RowSample& sample);
  void growByPriority();
  void growOblivious();
  void expandLeavesInParallel();
  // Returns false if no leaf is ready.
  bool expandNextLeaf(size_t worker);
  ExpandEntry evaluateLeaf(uint32_t leafIndex, size_t worker);
  void reserveLeaves(size_t leafCount);
  // Turns leaf `left` into the left child of a split on `feature`, and returns the index of the right child.
  uint32_t addRightChild(uint32_t left, uint32_t feature);
  void applySplit(uint32_t left, uint32_t right, const SplitInfo& split, size_t worker);
  void computeChildSums(uint32_t left, uint32_t right, const SplitInfo& split);
  void updateMonotoneBounds(uint32_t left, uint32_t right, const SplitInfo& split);
  void updateSplittable(uint32_t leafIndex);

  GrowerState state_;
  std::unique_ptr<SplitFinder> splitFinder_;
  TreeStructure tree_;
  // [threadCount]
  std::vector<ColumnSampler::Workspace> samplerWorkspaces_;

  // While leaves are expanded in parallel, guards the members below and requantization.
  std::mutex mutex_;
  ColumnSampler columnSampler_;
  SpeculativeScheduler scheduler_;
  // Includes speculative leaves.
  uint32_t leafCount_ = 0;
};

}  // namespace tabboost
