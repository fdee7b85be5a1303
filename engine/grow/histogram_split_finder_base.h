#pragma once

#include <cstdint>
#include <span>

#include "grow/histogram_builder.h"
#include "grow/histogram_pool.h"
#include "grow/split_finder.h"

namespace tabboost {

// The base of the split finders that read histograms. It decides, for each splittable leaf, whether the
// histogram is built from rows or by histogram subtraction, and how long it stays in the pool.
class HistogramSplitFinderBase : public SplitFinder, private HistogramListener {
 public:
  explicit HistogramSplitFinderBase(const GrowerState& state) : state_(state), builder_(state, *this) {}

  void beginTree(std::span<const uint32_t> features) override;
  void onLeafSplit(uint32_t left, uint32_t right) override;
  void releaseLeaf(uint32_t leaf) override { histogramPool_.releaseHistogram(leaf); }
  RowPartition::SampleBins getSampleBins(uint32_t feature) const override;
  bool prefersLeafParallelism(size_t rowCount) const override;
  void reserveLeaves(size_t leafCount) override { histogramPool_.reserveLeaves(leafCount); }

 protected:
  // Called once per tree, when getBinMatrix() is valid and before the first onBlocksReady().
  virtual void allocateBuffers() = 0;

  const GrowerState& getState() const { return state_; }
  const RowMajorBinMatrix& getBinMatrix() const { return builder_.getBinMatrix(); }
  LeafHistogram& getHistogram(uint32_t leaf) const { return histogramPool_.getHistogram(leaf); }
  // Releases a histogram that is needed only for subtraction, if the pool is over capacity or if building
  // both children from rows is faster than reloading it from memory.
  void evictHistogramIfNeeded(uint32_t leaf);

 private:
  HistogramBuilder::Target acquireTarget(uint32_t leaf) {
    return {leaf, histogramPool_.acquireHistogram(leaf).entries.data()};
  }

  const GrowerState& state_;
  HistogramBuilder builder_;
  HistogramPool histogramPool_;
};

}  // namespace tabboost
