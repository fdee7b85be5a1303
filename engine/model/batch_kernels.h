#pragma once

// The SIMD kernels of batch prediction. Their input is a column-major matrix of bytes, with one byte for each
// row and columns `stride` bytes apart. A kernel may read and write up to one SIMD batch past the last row.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "model/tree.h"

namespace tabboost {

// Computes a value's rank: the number of thresholds below it. A uniform grid over the thresholds limits the
// binary search to those in the value's bucket.
struct RankTable {
  // Adding 2^52 to a small non-negative double leaves its rounded value in the low mantissa bits.
  static constexpr double kRoundingBias = 0x1p52;

  uint32_t getBucket(double value) const {
    const size_t lastBucket = bucketOffsets.size() - 1;
    const double scaled = std::clamp((value - minThreshold) * scale, 0.0, static_cast<double>(lastBucket));
    return static_cast<uint32_t>(std::bit_cast<uint64_t>(scaled + kRoundingBias) & lastBucket);
  }

  // Ascending, and padded with `searchWidth` infinities. DBL_MAX is stored as infinity, since no value
  // exceeds it.
  std::vector<double> thresholds;
  // The number of thresholds in earlier buckets. The bucket count is a power of two.
  std::vector<uint32_t> bucketOffsets;
  double minThreshold = 0;
  // Buckets per unit of value.
  double scale = 0;
  // A power of two greater than the threshold count of any bucket.
  uint32_t searchWidth = 1;
};

// Column::readRows for a dense column, without the cost of clamping infinities.
void readDenseColumn(const Column& column, size_t firstRow, size_t rowCount, double* values);

constexpr uint32_t kMissingRank = UINT32_MAX;
void findThresholdRanks(const RankTable& table, const double* values, size_t rowCount, uint32_t* ranks);

// One signed byte holds a rank within a segment of this many consecutive thresholds.
constexpr int32_t kSegmentSize = 255;
constexpr int32_t kMinByte = -128;

// `encoding` is 2 * segment, plus 1 if missing values go left.
inline int8_t quantizeRank(uint32_t rank, size_t encoding) {
  const int32_t missingRank = encoding % 2 == 1 ? 0 : kSegmentSize;
  const int32_t segmentRank = static_cast<int32_t>(rank) - static_cast<int32_t>(encoding / 2) * kSegmentSize;
  return static_cast<int8_t>(
      (rank == kMissingRank ? missingRank : std::min(std::max(segmentRank, 0), kSegmentSize)) + kMinByte);
}
void quantizeRanks(const uint32_t* ranks, size_t rowCount, size_t encoding, int8_t* column);

// A category set is a bitset in pages of 128 bits, so that one byte shuffle looks up 16 rows in a page.
constexpr uint32_t kBitsPerPage = 128;
constexpr uint32_t kMaxPageCount = 8;
using BitsetPage = std::array<uint8_t, kBitsPerPage / 8>;
constexpr uint32_t kNoBit = UINT32_MAX;
// Writes each row's category key to `keys`, and 1 + pageCount byte columns: the index of the row's byte
// within its page, then for each page the row's bit mask within that byte, or 0 if its bit is in another
// page.
void encodeCategories(const double* codes, size_t rowCount, std::span<const uint32_t> bitIndexByKey,
                      size_t pageCount, size_t stride, uint32_t* keys, int8_t* columns);
// Reads the columns of encodeCategories. Writes -1 for a row in the set and 0 for any other.
void testCategorySet(std::span<const BitsetPage> pages, const int8_t* columns, size_t stride, size_t rowCount,
                     int8_t* result);

// A row goes right if its byte in `column` exceeds `threshold`.
struct QuantizedSplit {
  uint32_t column;
  int8_t threshold;
  // The left-to-right position of the leaf that this split divides, among the leaves that the preceding
  // splits created, plus kFirstLeafPosition. Unused in an oblivious tree.
  int8_t leafPosition;
};
// Positions are signed bytes, and evaluatePreorderSplits also computes position - 1.
constexpr int8_t kFirstLeafPosition = -127;
constexpr size_t kKernelRows = 128;

// Both evaluate every split on kKernelRows rows, and write each row's left-to-right leaf position from 0.
void evaluatePreorderSplits(std::span<const QuantizedSplit> splits, const int8_t* columns, size_t stride,
                            uint8_t* leafPositions);
void evaluateObliviousSplits(std::span<const QuantizedSplit> levelSplits, const int8_t* columns,
                             size_t stride, uint8_t* leafPositions);

// A tree's internal nodes come first, then its leaves, which are their own children.
struct TraversalNode {
  std::array<uint32_t, 2> children;
  // For a categorical split, a column of `categoryKeys`.
  uint32_t column;
  int8_t threshold;
  bool isCategorical;
};
void traverseTree(const Tree& tree, const TraversalNode* nodes, const int8_t* columns,
                  const uint32_t* categoryKeys, size_t stride, size_t rowCount, uint32_t* leafIndices);

// Adds each row's leaf values to its scores. `leafValues` is [leaf][output]; rows of `scores` are
// `rowStride` apart.
template <class LeafIndex>
void addLeafValues(const LeafIndex* leafIndices, const double* leafValues, size_t outputCount,
                   size_t rowCount, double* scores, size_t rowStride);

}  // namespace tabboost
