#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grow/grower_state.h"
#include "grow/histogram.h"

namespace tabboost {

// Consumes histograms piece by piece, while each piece is still in the L1 cache.
class HistogramListener {
 public:
  virtual ~HistogramListener() = default;

  // The entries of `range` are final in every channel of a splittable leaf's histogram. Other threads may be
  // in this method for other ranges or leaves.
  virtual void onBlocksReady(uint32_t leaf, const BlockRange& range) = 0;
};

// Computes leaf histograms (layout in grow/histogram.h), from rows or by histogram subtraction.
class HistogramBuilder {
 public:
  struct Target {
    uint32_t leaf;
    // [getEntryCount()]
    PackedGradientPair* histogram;
  };

  HistogramBuilder(const GrowerState& state, HistogramListener& listener)
      : state_(state), listener_(listener) {}

  // Fixes the layout for a tree that uses `features` and the current row sample.
  void beginTree(std::span<const uint32_t> features);

  // Builds a histogram from the leaf's rows. Cost: O(countAdditions(rows) + getEntryCount()).
  void buildHistogram(Target target) { buildBlocks(target, nullptr); }
  // Histogram subtraction. Builds `smaller` from its rows and, in the same pass, subtracts it from `larger`,
  // which must hold the parent's histogram. The larger child costs O(getEntryCount()), whatever its row
  // count.
  void subtractHistogram(Target smaller, Target larger) { buildBlocks(smaller, &larger); }

  // The sampled rows and features of the current tree, by sample index.
  const RowMajorBinMatrix& getBinMatrix() const { return *binMatrix_; }
  size_t getEntryCount() const { return getChannelSize() * state_.quantizer.getChannelCount(); }
  size_t getChannelSize() const { return binMatrix_->getHistogramSize(); }
  // The expected number of additions to one channel for `rowCount` rows.
  uint64_t countAdditions(size_t rowCount) const {
    return uint64_t{rowCount} * binMatrix_->getEntriesPerRow();
  }
  // The same plus the passes over the entries: clearing, subtraction and the listener's.
  uint64_t estimateCost(size_t rowCount) const { return countAdditions(rowCount) + 3 * getChannelSize(); }

 private:
  struct alignas(64) ThreadHistogram {
    Buffer<PackedGradientPair> entries;
    bool isUsed = false;
  };

  void partitionBlocks();
  // `sibling` is null without subtraction.
  void buildBlocks(Target target, const Target* sibling);
  void buildRowParallel(Target target, const Target* sibling);
  void buildFeatureParallel(Target target, const Target* sibling, const PackedGradientPair* sparseHistogram);
  void finalizeBlocks(const BlockRange& range, Target target, const Target* sibling);

  const GrowerState& state_;
  HistogramListener& listener_;
  // The training matrix itself, or sampledMatrix_ if the tree samples rows or features.
  const RowMajorBinMatrix* binMatrix_ = nullptr;
  RowMajorBinMatrix sampledMatrix_;
  std::vector<uint8_t> featureMask_;

  // One range per feature group.
  std::vector<BlockRange> groupRanges_;
  // The groups divided into tasks for the threads. In accumulationTasks_, sparse groups stay undivided.
  std::vector<BlockRange> reductionTasks_;
  std::vector<BlockRange> accumulationTasks_;
  std::vector<ThreadHistogram> threadHistograms_;
};

}  // namespace tabboost
