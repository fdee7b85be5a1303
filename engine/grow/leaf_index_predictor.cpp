#include "grow/leaf_index_predictor.h"

#include <algorithm>
#include <array>
#include <vector>

#include "grow/row_partition.h"

namespace tabboost {
namespace {

constexpr size_t kRowsPerLeafIndexTask = 4096;
using RowBytes = std::array<uint8_t, kRowsPerLeafIndexTask>;

// For a row that goes right: if (leafIndex & matchMask) == matchValue, then leafIndex ^= flipMask.
struct LeafIndexUpdate {
  uint8_t matchMask;
  uint8_t matchValue;
  uint8_t flipMask;
};

template <class GoesRight>
TABBOOST_KERNEL void updateLeafIndices(uint8_t* leafIndices, const uint8_t* bins, size_t count,
                                       LeafIndexUpdate update, GoesRight goesRight) {
  const Uint8x16 matchMask(update.matchMask);
  const Uint8x16 matchValue(update.matchValue);
  const Uint8x16 flipMask(update.flipMask);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += Uint8x16::size) {
    const Uint8x16 leaf = Uint8x16::load_unaligned(leafIndices + i);
    const auto isUpdated = ((leaf & matchMask) == matchValue) & goesRight(Uint8x16::load_unaligned(bins + i));
    (leaf ^ (Uint8x16(isUpdated.data) & flipMask)).store_unaligned(leafIndices + i);
  }
}

void applySplitToRows(const SplitInfo& split, uint8_t* leafIndices, const uint8_t* bins, size_t count,
                      LeafIndexUpdate update) {
  if (!split.isCategorical) {
    // One signed comparison suffices: a shift of 129 also wraps the missing bin around to the maximum.
    const uint32_t shift = split.missingLeft ? 128 : 129;
    const Uint8x16 shifts(static_cast<uint8_t>(shift));
    const Batch<int8_t> lastLeftBin(static_cast<int8_t>(split.thresholdBin - 1 - shift));
    updateLeafIndices(leafIndices, bins, count, update, [=](Uint8x16 bin) {
      return Uint8x16::batch_bool_type((xsimd::bitwise_cast<int8_t>(bin - shifts) > lastLeftBin).data);
    });
    return;
  }
  // A 256-bit set, arranged for lookup by swizzle: the low nibble of a bin selects a byte, and the high
  // nibble selects the half and the bit.
  std::array<uint8_t, 32> leftBitmap{};
  for (size_t bin = 0; bin < split.leftBins.size(); bin++) {
    leftBitmap[bin % 16 + bin / 128 * 16] |=
        static_cast<uint8_t>(split.leftBins[bin] ? 1 << (bin / 16 % 8) : 0);
  }
  const Uint8x16 lower = Uint8x16::load_unaligned(leftBitmap.data());
  const Uint8x16 upper = Uint8x16::load_unaligned(leftBitmap.data() + 16);
  const Uint8x16 bits(1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);
  updateLeafIndices(leafIndices, bins, count, update, [=](Uint8x16 bin) {
    const Uint8x16 lowNibble = bin & uint8_t{15};
    const Uint8x16 highNibble =
        xsimd::bitwise_cast<uint8_t>(xsimd::bitwise_cast<uint16_t>(bin) >> 4) & uint8_t{15};
    const Uint8x16 bitmapBytes =
        xsimd::select(highNibble == (highNibble & uint8_t{7}), swizzleBytes(lower, lowNibble),
                      swizzleBytes(upper, lowNibble));
    return (bitmapBytes & swizzleBytes(bits, highNibble)) == uint8_t{0};
  });
}

TABBOOST_KERNEL void widenIndices(const uint8_t* __restrict bytes, size_t count, uint32_t* __restrict out) {
  std::copy_n(bytes, count, out);
}

}  // namespace

// If leaf indices and bins fit in a byte, each split is one SIMD pass over the rows, 16 per instruction.
void LeafIndexPredictor::predictLeafIndices(const TreeStructure& tree, const BinnedData& data,
                                            ThreadPool& pool) {
  leafIndices_.reset(data.rowCount);
  const bool hasRankBins = std::ranges::any_of(tree.splits, [&](const TreeStructure::NodeSplit& step) {
    return data.features[step.split.feature]->binType == BinType::Ranks;
  });
  if (tree.getLeafCount() > 256 || hasRankBins) {
    predictByPartitioning(tree, data, pool);
    return;
  }
  pool.parallelForBlocks(data.rowCount, kRowsPerLeafIndexTask, [&](size_t begin, size_t end, size_t) {
    alignas(64) RowBytes leafIndices;
    alignas(64) RowBytes scratch;
    const size_t count = end - begin;
    std::fill_n(leafIndices.data(), roundUp(count, Uint8x16::size), uint8_t{0});
    for (size_t index = 0; index < tree.splits.size(); index++) {
      const auto& [leaf, split] = tree.splits[index];
      // Each level of an oblivious tree sets one bit of every leaf index.
      if (tree.isOblivious && leaf != 0) continue;
      const LeafIndexUpdate update{static_cast<uint8_t>(tree.isOblivious ? 0 : 255),
                                   static_cast<uint8_t>(leaf), static_cast<uint8_t>(leaf ^ (index + 1))};
      const uint8_t* bins = data.features[split.feature]->column.readBins(begin, count, scratch.data());
      applySplitToRows(split, leafIndices.data(), bins, count, update);
    }
    widenIndices(leafIndices.data(), count, &leafIndices_[begin]);
  });
}

// Each task takes enough rows to amortize the splits that none of them reaches.
void LeafIndexPredictor::predictByPartitioning(const TreeStructure& tree, const BinnedData& data,
                                               ThreadPool& pool) {
  const size_t rowsPerTask = std::max(kRowsPerLeafIndexTask, 8 * tree.getLeafCount());
  pool.parallelForBlocks(data.rowCount, rowsPerTask, [&](size_t begin, size_t end, size_t) {
    RowPartition partition;
    partition.reset(begin, end - begin, nullptr, pool);
    std::vector<RowPartition::Range> ranges(tree.getLeafCount());
    ranges[0].end = static_cast<uint32_t>(end - begin);
    for (size_t index = 0; index < tree.splits.size(); index++) {
      const auto& [leaf, split] = tree.splits[index];
      const RowPartition::Range range = ranges[leaf];
      ranges[leaf].end =
          partition.splitRange(range, split, data.features[split.feature]->column, {}, pool, 0);
      ranges[index + 1] = {ranges[leaf].end, range.end};
    }
    for (uint32_t leaf = 0; leaf < ranges.size(); leaf++) {
      for (const uint32_t row : partition.getIndices(ranges[leaf])) leafIndices_[row] = leaf;
    }
  });
}

}  // namespace tabboost
