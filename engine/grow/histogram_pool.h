#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/buffer.h"
#include "grow/gradient_pair.h"

namespace tabboost {

struct LeafHistogram {
  // Laid out as in grow/histogram.h.
  Buffer<PackedGradientPair> entries;
  // [laneCount], by RowMajorBinMatrix::getLaneIndex: for the split finder's upper bound on each feature's
  // gain.
  Buffer<float> gainBounds;
};

// Owns the histograms of the current tree's leaves, and reuses their memory across leaves and trees.
// Threads may work on different leaves concurrently, except during reset() and reserveLeaves().
class HistogramPool {
 public:
  // Releases every histogram, and sets the array sizes for the next tree, which starts with one leaf.
  void reset(size_t entryCount, size_t laneCount);
  void reserveLeaves(size_t leafCount) { histogramsByLeaf_.resize(leafCount); }

  // Assigns an uninitialized histogram to `leaf`.
  LeafHistogram& acquireHistogram(uint32_t leaf);
  // Does nothing if `leaf` has no histogram.
  void releaseHistogram(uint32_t leaf);
  void moveHistogram(uint32_t sourceLeaf, uint32_t targetLeaf);

  bool hasHistogram(uint32_t leaf) const { return histogramsByLeaf_[leaf] != nullptr; }
  LeafHistogram& getHistogram(uint32_t leaf) const { return *histogramsByLeaf_[leaf]; }
  // Whether the histograms in use exceed the memory limit, so that the caller should release one.
  bool isOverCapacity() const;

 private:
  size_t entryCount_ = 0;
  size_t laneCount_ = 0;
  std::vector<LeafHistogram*> histogramsByLeaf_;

  // Guards histograms_ and freeList_.
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<LeafHistogram>> histograms_;
  std::vector<LeafHistogram*> freeList_;
};

}  // namespace tabboost
