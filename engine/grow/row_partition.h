#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/thread_pool.h"
#include "grow/split_info.h"

namespace tabboost {

// The sample indices (see RowSample), ordered so that each leaf's form one contiguous, ascending range.
class RowPartition {
 public:
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
    size_t size() const { return end - begin; }
  };

  // A feature's bins: that of sample index i is data[i * stride].
  struct SampleBins {
    const uint8_t* data = nullptr;
    size_t stride = 0;
  };

  // Starts over with the indices [firstIndex, firstIndex + count). `rows` maps a sample index to its row, or
  // is null for the identity.
  void reset(size_t firstIndex, size_t count, const uint32_t* rows, ThreadPool& pool);
  std::span<const uint32_t> getIndices(Range range) const {
    return {indices_.data() + range.begin, range.size()};
  }

  // Partitions `range` stably, and returns the offset at which the right child begins. `sampleBins` is empty,
  // or a copy of the column's bins with better cache locality.
  uint32_t splitRange(Range range, const SplitInfo& split, const BinColumn& column, SampleBins sampleBins,
                      ThreadPool& pool, size_t worker);

 private:
  // Writes the indices of each child to `left` and `right`, and returns the left count.
  size_t partitionRows(Range range, const SplitInfo& split, const BinColumn& column, SampleBins sampleBins,
                       uint32_t* left, uint32_t* right) const;

  const uint32_t* rows_ = nullptr;
  Buffer<uint32_t> indices_;
  Buffer<uint32_t> leftBuffer_;
  // [threadCount]
  std::vector<Buffer<uint32_t>> rightBuffers_;
  // [taskCount + 1]: prefix sums of the tasks' left counts.
  std::vector<uint32_t> leftOffsets_;
};

}  // namespace tabboost
