#include "grow/row_partition.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace tabboost {
namespace {

// Rows per task. It is small because most bin lookups miss the cache.
constexpr size_t kMinPartitionRows = 256;

// Branchless, because the direction is unpredictable: each index is written to both outputs, and one
// advances.
template <class GoesRight>
TABBOOST_KERNEL size_t partitionByPredicate(std::span<const uint32_t> sampleIndices, uint32_t* left,
                                            uint32_t* right, GoesRight goesRight) {
  size_t rightCount = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < sampleIndices.size(); i++) {
    const uint32_t sampleIndex = sampleIndices[i];
    const size_t isRight = goesRight(sampleIndex, i);
    left[i - rightCount] = sampleIndex;
    right[rightCount] = sampleIndex;
    rightCount += isRight;
  }
  return sampleIndices.size() - rightCount;
}

}  // namespace

void RowPartition::reset(size_t firstIndex, size_t count, const uint32_t* rows, ThreadPool& pool) {
  rows_ = rows;
  indices_.reset(count);
  rightBuffers_.resize(pool.getConcurrency());
  pool.parallelForBlocks(count, 64 * kMinPartitionRows, [&](size_t begin, size_t end, size_t) {
    std::iota(indices_.data() + begin, indices_.data() + end, static_cast<uint32_t>(firstIndex + begin));
  });
}

size_t RowPartition::partitionRows(Range range, const SplitInfo& split, const BinColumn& column,
                                   SampleBins sampleBins, uint32_t* left, uint32_t* right) const {
  const uint32_t* rows = sampleBins.data != nullptr ? nullptr : rows_;
  const uint8_t* bins = sampleBins.data != nullptr ? sampleBins.data : column.getDenseBins();
  const size_t stride = sampleBins.data != nullptr ? sampleBins.stride : 1;
  if (bins != nullptr && !split.isCategorical) {
    // Subtracting 1 wraps the missing bin (0) around to the maximum, so that it goes right.
    const uint32_t shift = split.missingLeft ? 0 : 1;
    const uint32_t thresholdBin = split.thresholdBin - shift;
    if (rows == nullptr) {
      return partitionByPredicate(getIndices(range), left, right, [=](uint32_t sampleIndex, size_t) {
        return bins[sampleIndex * stride] - shift >= thresholdBin;
      });
    }
    return partitionByPredicate(getIndices(range), left, right, [=](uint32_t sampleIndex, size_t) {
      return bins[rows[sampleIndex]] - shift >= thresholdBin;
    });
  }
  if (bins != nullptr) {
    std::array<uint8_t, kMaxValueBins + 1> isRightBin;
    for (uint32_t bin = 0; bin < isRightBin.size(); bin++) isRightBin[bin] = split.goesRight(bin) ? 1 : 0;
    return partitionByPredicate(
        getIndices(range), left, right, [=, lookupTable = isRightBin.data()](uint32_t sampleIndex, size_t) {
          return lookupTable[bins[rows == nullptr ? sampleIndex * stride : rows[sampleIndex]]];
        });
  }
  constexpr uint32_t kChunkRows = 256;
  std::array<uint32_t, kChunkRows> chunkBins;
  size_t leftCount = 0;
  for (uint32_t begin = range.begin; begin < range.end; begin += kChunkRows) {
    const auto chunk = getIndices({begin, std::min(range.end, begin + kChunkRows)});
    for (size_t i = 0; i < chunk.size(); i++) chunkBins[i] = rows_ != nullptr ? rows_[chunk[i]] : chunk[i];
    column.gatherBins({chunkBins.data(), chunk.size()}, chunkBins.data());
    leftCount +=
        partitionByPredicate(chunk, left + leftCount, right + (begin - range.begin - leftCount),
                             [&](uint32_t, size_t index) { return split.goesRight(chunkBins[index]); });
  }
  return leftCount;
}

uint32_t RowPartition::splitRange(Range range, const SplitInfo& split, const BinColumn& column,
                                  SampleBins sampleBins, ThreadPool& pool, size_t worker) {
  Buffer<uint32_t>& rightBuffer = rightBuffers_[worker];
  rightBuffer.reset(range.size());
  uint32_t* indices = indices_.data() + range.begin;
  if (range.size() < 4 * kMinPartitionRows || pool.getConcurrency() == 1) {
    const size_t leftCount = partitionRows(range, split, column, sampleBins, indices, rightBuffer.data());
    std::copy_n(rightBuffer.data(), range.size() - leftCount, indices + leftCount);
    return range.begin + static_cast<uint32_t>(leftCount);
  }
  const size_t rowsPerTask = std::max(kMinPartitionRows, ceilDiv(range.size(), 16 * pool.getConcurrency()));
  leftBuffer_.reset(indices_.size());
  leftOffsets_.assign(ceilDiv(range.size(), rowsPerTask) + 1, 0);
  pool.parallelForBlocks(range.size(), rowsPerTask, [&](size_t begin, size_t end, size_t) {
    const Range subrange{static_cast<uint32_t>(range.begin + begin),
                         static_cast<uint32_t>(range.begin + end)};
    leftOffsets_[begin / rowsPerTask + 1] = static_cast<uint32_t>(
        partitionRows(subrange, split, column, sampleBins, &leftBuffer_[begin], &rightBuffer[begin]));
  });
  std::partial_sum(leftOffsets_.begin(), leftOffsets_.end(), leftOffsets_.begin());
  pool.parallelForBlocks(range.size(), rowsPerTask, [&](size_t begin, size_t end, size_t) {
    const size_t leftOffset = leftOffsets_[begin / rowsPerTask];
    const size_t leftCount = leftOffsets_[begin / rowsPerTask + 1] - leftOffset;
    std::copy_n(&leftBuffer_[begin], leftCount, indices + leftOffset);
    std::copy_n(&rightBuffer[begin], end - begin - leftCount,
                indices + leftOffsets_.back() + (begin - leftOffset));
  });
  return range.begin + leftOffsets_.back();
}

}  // namespace tabboost
