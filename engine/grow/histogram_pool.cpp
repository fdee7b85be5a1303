#include "grow/histogram_pool.h"

#include <algorithm>
#include <utility>

namespace tabboost {

void HistogramPool::reset(size_t entryCount, size_t laneCount) {
  entryCount_ = entryCount;
  laneCount_ = laneCount;
  freeList_.clear();
  for (size_t index = histograms_.size(); index-- > 0;) freeList_.push_back(histograms_[index].get());
  histogramsByLeaf_.assign(1, nullptr);
}

LeafHistogram& HistogramPool::acquireHistogram(uint32_t leaf) {
  const std::scoped_lock lock(mutex_);
  if (freeList_.empty())
    freeList_.push_back(histograms_.emplace_back(std::make_unique<LeafHistogram>()).get());
  LeafHistogram* histogram = histogramsByLeaf_[leaf] = freeList_.back();
  freeList_.pop_back();
  histogram->entries.reset(entryCount_);
  histogram->gainBounds.reset(laneCount_);
  return *histogram;
}

void HistogramPool::releaseHistogram(uint32_t leaf) {
  if (!hasHistogram(leaf)) return;
  const std::scoped_lock lock(mutex_);
  freeList_.push_back(std::exchange(histogramsByLeaf_[leaf], nullptr));
}

void HistogramPool::moveHistogram(uint32_t sourceLeaf, uint32_t targetLeaf) {
  histogramsByLeaf_[targetLeaf] = std::exchange(histogramsByLeaf_[sourceLeaf], nullptr);
}

bool HistogramPool::isOverCapacity() const {
  constexpr size_t kMaxBytes = size_t{128} << 20;
  constexpr size_t kMinCapacity = 8;
  const size_t capacity = std::max(kMinCapacity, kMaxBytes / sizeof(PackedGradientPair) / entryCount_);
  const std::scoped_lock lock(mutex_);
  return histograms_.size() - freeList_.size() > capacity;
}

}  // namespace tabboost
