#include "grow/histogram_kernels.h"

#include <algorithm>
#include <array>

namespace tabboost {
namespace {

// Gathers a tile of rows, then accumulates one block at a time, whose entries stay in the L1 cache.
TABBOOST_KERNEL void accumulateDenseRows(const BlockRange& range, std::span<const uint32_t> sampleIndices,
                                         const PackedGradientPair* gradientPairs,
                                         PackedGradientPair* histogram) {
  constexpr size_t kTileRows = 256;
  constexpr size_t kTileBlocks = 2 * Uint8x16::size / kLanes;
  const size_t bytesPerRow = range.group->getBytesPerRow();
  const uint8_t* bins = range.group->bins.data() + (range.firstBlock - range.group->blockBegin) * kLanes;
  std::array<PackedGradientPair, kTileRows> tilePairs;
  // [row][block]: each element packs the row's four bins in that block.
  std::array<uint32_t, kTileRows * kTileBlocks> tileBins;
  for (size_t begin = 0; begin < sampleIndices.size(); begin += kTileRows) {
    const size_t rowCount = std::min(kTileRows, sampleIndices.size() - begin);
    for (size_t firstBlock = 0; firstBlock < range.blocks.size(); firstBlock += kTileBlocks) {
      for (size_t i = 0; i < rowCount; i++) {
        const uint32_t sampleIndex = sampleIndices[begin + i];
        tilePairs[i] = gradientPairs[sampleIndex];
        for (size_t block = 0; block < kTileBlocks; block += Uint32x4::size) {
          const Uint8x16 rowBins =
              Uint8x16::load_unaligned(bins + sampleIndex * bytesPerRow + (firstBlock + block) * kLanes);
          xsimd::bitwise_cast<uint32_t>(rowBins).store_unaligned(&tileBins[i * kTileBlocks + block]);
        }
      }
      for (size_t block = 0; block < std::min(kTileBlocks, range.blocks.size() - firstBlock); block++) {
        PackedGradientPair* entries = histogram + range.blocks[firstBlock + block].histogramOffset;
#pragma GCC unroll 2
        for (size_t i = 0; i < rowCount; i++) {
          const uint32_t packedBins = tileBins[i * kTileBlocks + block];
          const PackedGradientPair pair = tilePairs[i];
          for (size_t lane = 0; lane < kLanes; lane++)
            (entries + (packedBins >> 8 * lane & 255) * kLanes)[lane] += pair;
        }
      }
    }
  }
}

TABBOOST_KERNEL void accumulateSparseRows(const FeatureGroup& group, std::span<const uint32_t> sampleIndices,
                                          const PackedGradientPair* gradientPairs,
                                          PackedGradientPair* histogram) {
  constexpr size_t kPrefetchRows = 64;
  PackedGradientPair* entries = histogram + group.histogramBegin;
  const uint16_t* entryIndices = group.histogramIndices;
  const FeatureGroup::RowRange* rowRanges = group.rowRanges.data();
  for (size_t begin = 0; begin < sampleIndices.size(); begin += kPrefetchRows) {
    const auto batch = sampleIndices.subspan(begin, std::min(kPrefetchRows, sampleIndices.size() - begin));
    for (const uint32_t sampleIndex : batch) {
      prefetch(entryIndices + rowRanges[sampleIndex].begin, 1);
      prefetch(entryIndices + rowRanges[sampleIndex].end, 1);
    }
    for (const uint32_t sampleIndex : batch) {
      const PackedGradientPair pair = gradientPairs[sampleIndex];
      const uint16_t* end = entryIndices + rowRanges[sampleIndex].end;
      for (const uint16_t* index = entryIndices + rowRanges[sampleIndex].begin; index != end;
           index += kLanes) {
        for (size_t k = 0; k < kLanes; k++) entries[index[k]] += pair;
      }
    }
  }
}

}  // namespace

void accumulateRows(const BlockRange& range, std::span<const uint32_t> sampleIndices,
                    const PackedGradientPair* gradientPairs, PackedGradientPair* histogram) {
  constexpr size_t kRowsPerCall = 4096;
  for (size_t begin = 0; begin < sampleIndices.size(); begin += kRowsPerCall) {
    const auto batch = sampleIndices.subspan(begin, std::min(kRowsPerCall, sampleIndices.size() - begin));
    if (range.group->isSparse) {
      accumulateSparseRows(*range.group, batch, gradientPairs, histogram);
    } else {
      accumulateDenseRows(range, batch, gradientPairs, histogram);
    }
  }
}

TABBOOST_KERNEL void addEntries(PackedGradientPair* target, const PackedGradientPair* source, size_t count) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += Uint64x2::size) {
    (Uint64x2::load_unaligned(target + i) + Uint64x2::load_unaligned(source + i)).store_unaligned(target + i);
  }
}

TABBOOST_KERNEL void subtractEntries(PackedGradientPair* target, const PackedGradientPair* source,
                                     size_t count) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += Uint64x2::size) {
    (Uint64x2::load_unaligned(target + i) - Uint64x2::load_unaligned(source + i)).store_unaligned(target + i);
  }
}

TABBOOST_KERNEL void fillMostFrequentBins(const FeatureBlock& block, const Features& features,
                                          PackedGradientPair leafSum, PackedGradientPair* histogram) {
  PackedGradientPair* entries = histogram + block.histogramOffset;
  Uint64x2 low(leafSum);
  Uint64x2 high(leafSum);
  for (size_t bin = 0; bin < block.binCount; bin++) {
    low -= Uint64x2::load_unaligned(entries + bin * kLanes);
    high -= Uint64x2::load_unaligned(entries + bin * kLanes + 2);
  }
  std::array<PackedGradientPair, kLanes> remainders{};
  low.store_unaligned(remainders.data());
  high.store_unaligned(remainders.data() + 2);
  for (size_t lane = 0; lane < kLanes && block.features[lane] != FeatureBlock::kNoFeature; lane++) {
    entries[features[block.features[lane]]->column.getMostFrequentBin() * kLanes + lane] += remainders[lane];
  }
}

}  // namespace tabboost
