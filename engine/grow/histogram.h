// The memory layout of a leaf's histogram: one array of PackedGradientPair.
//
//   histogram  | channel 0 | channel 1 | ...     each has binMatrix.getHistogramSize() entries
//              /            \______________
//   channel    | group 0 | group 1 | ...   |     a FeatureGroup fits in the cache; sparse groups come first
//              /          \________________
//   group      | block 0 | block 1 | ...   |     a FeatureBlock interleaves four features, a to d
//              /          \________________
//   block      | a0 b0 c0 d0 | a1 b1 c1 d1 | ... bin 0 (missing values), bin 1, ..., bin binCount - 1
//
//   index = channel * binMatrix.getHistogramSize() + block.histogramOffset + bin * kLanes + lane
//
// A tree has one channel per output, and one more for row counts with GrowSettings::countRowsExactly. Entries
// are in the leaf's quantized units. Interleaving lets one SIMD instruction process a bin of four features.

#pragma once

#include <cstdint>
#include <span>

#include "base/simd.h"
#include "features/row_major_bin_matrix.h"
#include "grow/gradient_pair.h"

namespace tabboost {

// Consecutive feature blocks of one group: the unit of work on a histogram.
struct BlockRange {
  const FeatureGroup* group = nullptr;
  std::span<const FeatureBlock> blocks;
  // The index of blocks[0] in RowMajorBinMatrix::getBlocks().
  uint32_t firstBlock = 0;

  BlockRange getSubrange(size_t offset, size_t count) const {
    return {group, blocks.subspan(offset, count), firstBlock + static_cast<uint32_t>(offset)};
  }

  // The entries [begin, end) within a channel. A group's first range includes the group's padding entries.
  uint32_t getHistogramBegin() const {
    return firstBlock == group->blockBegin ? group->histogramBegin : blocks.front().histogramOffset;
  }
  uint32_t getHistogramEnd() const {
    return blocks.back().histogramOffset + blocks.back().binCount * uint32_t{kLanes};
  }
  uint32_t getEntryCount() const { return getHistogramEnd() - getHistogramBegin(); }
};

}  // namespace tabboost
