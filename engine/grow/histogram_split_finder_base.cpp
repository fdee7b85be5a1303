#include "grow/histogram_split_finder_base.h"

#include <algorithm>

namespace tabboost {

void HistogramSplitFinderBase::beginTree(std::span<const uint32_t> features) {
  builder_.beginTree(features);
  histogramPool_.reset(builder_.getEntryCount(), getBinMatrix().getBlocks().size() * kLanes);
  allocateBuffers();
  builder_.buildHistogram(acquireTarget(0));
}

// The parent's histogram, unless it was evicted, is stored under the left child's index.
void HistogramSplitFinderBase::onLeafSplit(uint32_t left, uint32_t right) {
  const std::vector<LeafState>& leaves = state_.leaves;
  const bool isLeftSmaller = leaves[left].range.size() < leaves[right].range.size();
  const uint32_t smaller = isLeftSmaller ? left : right;
  const uint32_t larger = isLeftSmaller ? right : left;
  const bool hasParentScale = !leaves[left].isRequantized && !leaves[right].isRequantized;
  if (leaves[larger].isSplittable && histogramPool_.hasHistogram(left) && hasParentScale) {
    histogramPool_.moveHistogram(left, larger);
    builder_.subtractHistogram(acquireTarget(smaller), {larger, getHistogram(larger).entries.data()});
    if (!leaves[smaller].isSplittable) releaseLeaf(smaller);
    return;
  }
  releaseLeaf(left);
  for (const uint32_t child : {left, right}) {
    if (leaves[child].isSplittable) builder_.buildHistogram(acquireTarget(child));
  }
}

// Parallelism within one leaf costs four barriers, and moves the histogram between the threads' caches.
bool HistogramSplitFinderBase::prefersLeafParallelism(size_t rowCount) const {
  // Above this many histogram additions per thread, the barriers cost less than a wasted speculative split.
  constexpr uint64_t kMaxAdditionsPerThread = 250'000;
  return builder_.estimateCost(rowCount) < kMaxAdditionsPerThread * state_.pool.getConcurrency();
}

RowPartition::SampleBins HistogramSplitFinderBase::getSampleBins(uint32_t feature) const {
  if (state_.quantizer.getSample().hasAllRows) return {};
  const uint32_t laneIndex = getBinMatrix().getLaneIndex(feature);
  const FeatureGroup& group =
      *std::ranges::upper_bound(getBinMatrix().getGroups(), laneIndex / kLanes, {}, &FeatureGroup::blockEnd);
  if (group.isSparse) return {};
  return {&group.bins[laneIndex - group.blockBegin * kLanes], group.getBytesPerRow()};
}

void HistogramSplitFinderBase::evictHistogramIfNeeded(uint32_t leaf) {
  // A histogram with more entries has left the L2 cache by the time its leaf is split.
  constexpr uint64_t kMaxCachedEntries = 32'768;
  const uint64_t additionCount = builder_.countAdditions(state_.leaves[leaf].range.size());
  const bool isRebuildFaster = builder_.getChannelSize() > std::max(kMaxCachedEntries, additionCount);
  if (isRebuildFaster || histogramPool_.isOverCapacity()) releaseLeaf(leaf);
}

}  // namespace tabboost
