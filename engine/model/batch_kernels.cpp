#include "model/batch_kernels.h"

#include <cstring>

#include "base/simd.h"

namespace tabboost {
namespace {

using Int8x16 = xsimd::make_sized_batch_t<int8_t, 16>;

constexpr size_t kVectorCount = kKernelRows / Int8x16::size;
// Scalar loops interleave this many rows, without branches, to hide latency.
constexpr size_t kInterleavedRows = 8;

// Returns -1 in each lane where `values > threshold`, and 0 elsewhere.
Int8x16 compareGreater(Int8x16 values, Int8x16 threshold) { return xsimd::bitwise_cast(values > threshold); }

Uint8x16 loadBytes(const int8_t* bytes) { return xsimd::bitwise_cast<uint8_t>(Int8x16::load_aligned(bytes)); }

// RankTable::getBucket for each value, without the final mask.
TABBOOST_KERNEL void computeBuckets(const RankTable& table, const double* values, size_t rowCount,
                                    uint32_t* buckets) {
  const Float64x2 minThreshold(table.minThreshold);
  const Float64x2 scale(table.scale);
  const Float64x2 lastBucket(static_cast<double>(table.bucketOffsets.size() - 1));
  const auto computeBits = [&](size_t row) {
    const Float64x2 scaled = (Float64x2::load_unaligned(values + row) - minThreshold) * scale;
    return xsimd::bitwise_cast<uint32_t>(xsimd::min(xsimd::max(scaled, Float64x2(0.0)), lastBucket) +
                                         RankTable::kRoundingBias);
  };
  for (size_t row = 0; row < rowCount; row += kLanes)
    shuffleLanes<0, 2, 4, 6>(computeBits(row), computeBits(row + 2)).store_unaligned(buckets + row);
}

// A branchless binary search. On entry, `ranks` holds the results of computeBuckets.
TABBOOST_KERNEL void searchBuckets(const RankTable& table, const double* values, size_t rowCount,
                                   uint32_t* ranks) {
  const double* thresholds = table.thresholds.data();
  const uint32_t* bucketOffsets = table.bucketOffsets.data();
  const size_t mask = table.bucketOffsets.size() - 1;
  const uint32_t firstStep = table.searchWidth / 2;
  for (size_t row = 0; row < rowCount; row += kInterleavedRows) {
    std::array<uint32_t, kInterleavedRows> lowerBounds{};
    for (size_t i = 0; i < kInterleavedRows; i++) lowerBounds[i] = bucketOffsets[ranks[row + i] & mask];
    for (uint32_t step = firstStep; step > 0; step /= 2) {
      const double* pivots = thresholds + step - 1;
      for (size_t i = 0; i < kInterleavedRows; i++)
        lowerBounds[i] += step * static_cast<uint32_t>(pivots[lowerBounds[i]] < values[row + i]);
    }
    for (size_t i = 0; i < kInterleavedRows; i++) ranks[row + i] = lowerBounds[i];
  }
}

TABBOOST_KERNEL void markMissing(const double* values, size_t rowCount, uint32_t* ranks) {
  const auto computeNanMask = [&](size_t row) {
    return xsimd::bitwise_cast<uint32_t>(
        xsimd::bitwise_cast(xsimd::isnan(Float64x2::load_unaligned(values + row))));
  };
  for (size_t row = 0; row < rowCount; row += kLanes) {
    (Uint32x4::load_unaligned(ranks + row) |
     shuffleLanes<0, 2, 4, 6>(computeNanMask(row), computeNanMask(row + 2)))
        .store_unaligned(ranks + row);
  }
}

template <bool HasCategoricalSplits>
TABBOOST_KERNEL void traverseInterleaved(const Tree& tree, const TraversalNode* nodes, const int8_t* columns,
                                         const uint32_t* categoryKeys, size_t stride, size_t rowCount,
                                         uint32_t* leafIndices) {
  const auto firstLeaf = static_cast<uint32_t>(tree.nodes.size());
  const auto goesRight = [&](uint32_t node, size_t row) {
    const size_t offset = nodes[node].column * stride + row;
    if (HasCategoricalSplits && nodes[node].isCategorical)
      return !tree.categoryGoesLeft(tree.nodes[node], categoryKeys[offset]);
    return columns[offset] > nodes[node].threshold;
  };
  for (size_t row = 0; row < rowCount; row += kInterleavedRows) {
    std::array<uint32_t, kInterleavedRows> current{};
    for (bool hasInternalNode = true; hasInternalNode;) {
      hasInternalNode = false;
      for (size_t i = 0; i < kInterleavedRows; i++) {
        current[i] = nodes[current[i]].children[goesRight(current[i], row + i) ? 1 : 0];
        hasInternalNode |= current[i] < firstLeaf;
      }
    }
    for (size_t i = 0; i < kInterleavedRows; i++) leafIndices[row + i] = current[i] - firstLeaf;
  }
}

}  // namespace

TABBOOST_KERNEL void readDenseColumn(const Column& column, size_t firstRow, size_t rowCount, double* values) {
  const size_t stride = column.stride;
  column.visitValues([=](const auto* source) {
    source += firstRow * stride;
#pragma GCC unroll 4
    for (size_t row = 0; row < rowCount; row++) values[row] = source[row * stride];
  });
}

void findThresholdRanks(const RankTable& table, const double* values, size_t rowCount, uint32_t* ranks) {
  computeBuckets(table, values, rowCount, ranks);
  searchBuckets(table, values, rowCount, ranks);
  markMissing(values, rowCount, ranks);
}

TABBOOST_KERNEL void quantizeRanks(const uint32_t* __restrict ranks, size_t rowCount, size_t encoding,
                                   int8_t* __restrict column) {
  for (size_t row = 0; row < rowCount; row++) column[row] = quantizeRank(ranks[row], encoding);
}

TABBOOST_KERNEL void encodeCategories(const double* codes, size_t rowCount,
                                      std::span<const uint32_t> bitIndexByKey, size_t pageCount,
                                      size_t stride, uint32_t* keys, int8_t* columns) {
  for (size_t page = 1; page <= pageCount; page++) std::memset(columns + page * stride, 0, rowCount);
  for (size_t row = 0; row < rowCount; row++) {
    keys[row] = toCategoryKey(codes[row]);
    const uint32_t bit = keys[row] < bitIndexByKey.size() ? bitIndexByKey[keys[row]] : kNoBit;
    const uint32_t page = bit / kBitsPerPage;
    columns[row] = static_cast<int8_t>(bit % kBitsPerPage / 8);
    if (page < pageCount) columns[(page + 1) * stride + row] = static_cast<int8_t>(1 << bit % 8);
  }
}

TABBOOST_KERNEL void testCategorySet(std::span<const BitsetPage> pages, const int8_t* columns, size_t stride,
                                     size_t rowCount, int8_t* result) {
  for (size_t row = 0; row < rowCount; row += Uint8x16::size) {
    const int8_t* column = columns + row;
    const Uint8x16 byteIndices = loadBytes(column);
    Uint8x16 matches(0);
    for (const BitsetPage& page : pages)
      matches |=
          swizzleBytes(Uint8x16::load_unaligned(page.data()), byteIndices) & loadBytes(column += stride);
    xsimd::bitwise_cast<int8_t>(xsimd::bitwise_cast(matches != Uint8x16(0))).store_aligned(result + row);
  }
}

// A split increments a row's position if the row is right of the divided leaf, or is in it and goes right.
TABBOOST_KERNEL void evaluatePreorderSplits(std::span<const QuantizedSplit> splits, const int8_t* columns,
                                            size_t stride, uint8_t* leafPositions) {
  std::array<Int8x16, kVectorCount> positions;
  positions.fill(Int8x16(kFirstLeafPosition));
  for (const QuantizedSplit& split : splits) {
    const int8_t* bytes = columns + split.column * stride;
    const Int8x16 threshold(split.threshold);
    const Int8x16 splitPosition(split.leafPosition);
    for (size_t i = 0; i < kVectorCount; i++) {
      const Int8x16 rightMask = compareGreater(Int8x16::load_aligned(bytes + i * Int8x16::size), threshold);
      positions[i] -= compareGreater(positions[i], splitPosition + rightMask);
    }
  }
  for (size_t i = 0; i < kVectorCount; i++) {
    xsimd::bitwise_cast<uint8_t>(positions[i] - kFirstLeafPosition)
        .store_aligned(leafPositions + i * Uint8x16::size);
  }
}

// Each level appends one bit to a row's position.
TABBOOST_KERNEL void evaluateObliviousSplits(std::span<const QuantizedSplit> levelSplits,
                                             const int8_t* columns, size_t stride, uint8_t* leafPositions) {
  std::array<Int8x16, kVectorCount> positions;
  positions.fill(Int8x16(0));
  for (const QuantizedSplit& split : levelSplits) {
    const int8_t* bytes = columns + split.column * stride;
    const Int8x16 threshold(split.threshold);
    for (size_t i = 0; i < kVectorCount; i++) {
      positions[i] +=
          positions[i] - compareGreater(Int8x16::load_aligned(bytes + i * Int8x16::size), threshold);
    }
  }
  for (size_t i = 0; i < kVectorCount; i++)
    xsimd::bitwise_cast<uint8_t>(positions[i]).store_aligned(leafPositions + i * Uint8x16::size);
}

void traverseTree(const Tree& tree, const TraversalNode* nodes, const int8_t* columns,
                  const uint32_t* categoryKeys, size_t stride, size_t rowCount, uint32_t* leafIndices) {
  const auto kernel = tree.categorySets.empty() ? traverseInterleaved<false> : traverseInterleaved<true>;
  kernel(tree, nodes, columns, categoryKeys, stride, rowCount, leafIndices);
}

template <class LeafIndex>
TABBOOST_KERNEL void addLeafValues(const LeafIndex* leafIndices, const double* leafValues, size_t outputCount,
                                   size_t rowCount, double* scores, size_t rowStride) {
  const auto addPair = [](double* destination, Float64x2 pair) {
    (Float64x2::load_unaligned(destination) + pair).store_unaligned(destination);
  };
  if (rowStride == 1) {
    for (const LeafIndex* end = leafIndices + rowCount; leafIndices < end;
         leafIndices += kInterleavedRows, scores += kInterleavedRows) {
      for (size_t i = 0; i < kInterleavedRows; i += 2)
        addPair(scores + i, Float64x2(leafValues[leafIndices[i]], leafValues[leafIndices[i + 1]]));
    }
    return;
  }
  for (size_t row = 0; row < rowCount; row++, scores += rowStride) {
    const double* leaf = leafValues + leafIndices[row] * outputCount;
    size_t i = 0;
    for (; i + 2 <= outputCount; i += 2) addPair(scores + i, Float64x2::load_unaligned(leaf + i));
    if (i < outputCount) scores[i] += leaf[i];
  }
}

template void addLeafValues(const uint8_t*, const double*, size_t, size_t, double*, size_t);
template void addLeafValues(const uint32_t*, const double*, size_t, size_t, double*, size_t);

}  // namespace tabboost
