#include "grow/root_histogram_batch.h"

#include <algorithm>

namespace tabboost {
namespace {

constexpr size_t kMinBatchTrees = 4;
constexpr uint64_t kMaxBatchBytes = uint64_t{128} << 20;
// The gradient pairs of this many rows stay in the cache across a block's four features.
constexpr size_t kRootTileRows = 2048;

TABBOOST_KERNEL void accumulateColumn(const BinColumn& column, size_t beginRow, size_t endRow,
                                      const PackedGradientPair* rowPairs, size_t paddedTreeCount,
                                      PackedGradientPair* entries) {
  column.forEachNonDefault(beginRow, endRow, [=](uint32_t row, uint32_t bin) {
    const PackedGradientPair* source = rowPairs + row * paddedTreeCount;
    PackedGradientPair* target = entries + bin * paddedTreeCount;
#pragma clang loop unroll(disable)
    for (const PackedGradientPair* end = target + paddedTreeCount; target != end;
         target += Uint64x2::size, source += Uint64x2::size)
      (Uint64x2::load_unaligned(target) + Uint64x2::load_unaligned(source)).store_unaligned(target);
  });
}

}  // namespace

bool RootHistogramBatch::isBeneficial(const BinnedData& data, const GrowSettings& settings,
                                      size_t treeCount) {
  const RowMajorBinMatrix& binMatrix = data.binMatrix;
  const uint64_t entryCount = binMatrix.getHistogramSize();
  return treeCount >= kMinBatchTrees && settings.columnsPerTree >= 1 &&
         std::ranges::any_of(binMatrix.getGroups(), &FeatureGroup::isSparse) &&
         uint64_t{data.trainRowCount} * binMatrix.getEntriesPerRow() > 8 * entryCount &&
         (entryCount + 2 * uint64_t{data.trainRowCount}) * treeCount * sizeof(PackedGradientPair) <=
             kMaxBatchBytes;
}

RootHistogramBatch::RootHistogramBatch(const BinnedData& data, size_t treeCount)
    : data_(data),
      paddedTreeCount_(roundUp(treeCount, Uint64x2::size)),
      quantizers_(treeCount),
      rowPairs_(data.trainRowCount * paddedTreeCount_, 0),
      histograms_(treeCount * data.binMatrix.getHistogramSize(), 0) {}

void RootHistogramBatch::buildHistograms(const RowSample& firstSample, ThreadPool& pool) {
  pool.parallelFor(quantizers_.size(), [&](size_t tree, size_t) {
    RowSample sample = firstSample;
    sample.gradients.values = firstSample.gradients[tree];
    sample.hessians.values = firstSample.hessians[tree];
    PackedGradientPair total = 0;
    quantizers_[tree].quantizeSample(sample, false, pool, &total);
  });
  pool.parallelForBlocks(data_.trainRowCount, kRootTileRows, [&](size_t begin, size_t end, size_t) {
    for (size_t tree = 0; tree < quantizers_.size(); tree++) {
      const PackedGradientPair* pairs = quantizers_[tree].getChannel(0);
      for (size_t row = begin; row < end; row++) rowPairs_[row * paddedTreeCount_ + tree] = pairs[row];
    }
  });
  // Sparse groups come first.
  size_t sparseBlockCount = 0;
  for (const FeatureGroup& group : data_.binMatrix.getGroups())
    sparseBlockCount = group.isSparse ? group.blockEnd : sparseBlockCount;
  pool.parallelFor(sparseBlockCount,
                   [&](size_t index, size_t) { buildBlock(data_.binMatrix.getBlocks()[index]); });
}

void RootHistogramBatch::buildBlock(const FeatureBlock& block) {
  const size_t laneSize = block.binCount * paddedTreeCount_;
  std::vector<PackedGradientPair> entries(kLanes * laneSize);
  for (size_t beginRow = 0; beginRow < data_.trainRowCount; beginRow += kRootTileRows) {
    for (size_t lane = 0; lane < kLanes && block.features[lane] != FeatureBlock::kNoFeature; lane++) {
      accumulateColumn(data_.features[block.features[lane]]->column, beginRow,
                       std::min(beginRow + kRootTileRows, data_.trainRowCount), rowPairs_.data(),
                       paddedTreeCount_, &entries[lane * laneSize]);
    }
  }
  for (size_t tree = 0; tree < quantizers_.size(); tree++) {
    PackedGradientPair* out = &histograms_[tree * data_.binMatrix.getHistogramSize() + block.histogramOffset];
    for (size_t bin = 0; bin < block.binCount; bin++) {
      for (size_t lane = 0; lane < kLanes; lane++)
        *out++ = entries[lane * laneSize + bin * paddedTreeCount_ + tree];
    }
  }
}

}  // namespace tabboost
