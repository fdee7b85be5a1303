#include "features/row_major_bin_matrix.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/sort.h"

namespace tabboost {
namespace {

// A histogram entry is 8 bytes: a dense group's histogram is about the size of the L1 cache, and a sparse
// group's fits in L2.
constexpr size_t kMaxDenseGroupBins = 8192;
constexpr size_t kMaxSparseGroupBins = 32768;
constexpr size_t kCopyRowsPerTask = 2048;
constexpr size_t kPrefetchRows = 32;

// Sparse rows have a fixed overhead, so they are used only if they save at least that many entries per row.
std::vector<uint8_t> selectSparseFeatures(const Features& features, size_t rowCount, BinStorage storage) {
  constexpr double kSparseRowOverhead = 16;
  std::vector<uint8_t> isSparse(features.size(), storage == BinStorage::Sparse ? 1 : 0);
  if (storage != BinStorage::Auto) return isSparse;
  double savedEntries = 0;
  for (size_t i = 0; i < features.size(); i++) {
    const double density =
        static_cast<double>(features[i]->nonDefaultRowCount) / static_cast<double>(rowCount);
    isSparse[i] = density < 0.8 ? 1 : 0;
    savedEntries += isSparse[i] != 0 ? 1 - density : 0;
  }
  if (savedEntries < kSparseRowOverhead) std::ranges::fill(isSparse, 0);
  return isSparse;
}

// Transposes four bin columns into four consecutive bytes per row.
TABBOOST_KERNEL void interleaveColumns(const std::array<const uint8_t*, kLanes>& columns, size_t count,
                                       uint8_t* out, size_t bytesPerRow) {
  const auto [a, b, c, d] = columns;
  for (size_t i = 0; i < count; i++) {
    const uint32_t bins = a[i] | uint32_t{b[i]} << 8 | uint32_t{c[i]} << 16 | uint32_t{d[i]} << 24;
    std::memcpy(out + i * bytesPerRow, &bins, sizeof bins);
  }
}

TABBOOST_KERNEL void copyDenseRows(const uint8_t* sourceData, size_t bytesPerRow,
                                   std::span<const uint32_t> rows, uint8_t* out) {
  for (const uint32_t row : rows) {
    const uint8_t* bins = sourceData + row * bytesPerRow;
    size_t offset = 0;
    for (; offset + Uint8x16::size <= bytesPerRow; offset += Uint8x16::size)
      Uint8x16::load_unaligned(bins + offset).store_unaligned(out + offset);
#pragma clang loop unroll(disable) vectorize(disable)
    for (; offset < bytesPerRow; offset += kLanes) std::memcpy(out + offset, bins + offset, kLanes);
    out += bytesPerRow;
  }
}

TABBOOST_KERNEL void gatherDenseBins(const uint8_t* sourceData, size_t bytesPerRow,
                                     std::span<const uint32_t> rows, std::span<const uint16_t> sourceOffsets,
                                     uint8_t* out) {
  for (const uint32_t row : rows) prefetch(sourceData + row * bytesPerRow, bytesPerRow);
  for (const uint32_t row : rows) {
    const uint8_t* bins = sourceData + row * bytesPerRow;
    for (size_t offset = 0; offset < sourceOffsets.size(); offset += kLanes) {
      for (size_t lane = 0; lane < kLanes; lane++) out[offset + lane] = bins[sourceOffsets[offset + lane]];
    }
    out += sourceOffsets.size();
  }
}

uint32_t padRow(uint16_t* indices, uint32_t begin, uint32_t end) {
  for (; (end - begin) % kLanes != 0; end++) indices[end] = static_cast<uint16_t>((end - begin) % kLanes);
  return end;
}

// On entry `rowRanges` index `sourceData`; on return they index `out`. An entry that maps to index 0 is
// dropped.
TABBOOST_KERNEL uint32_t remapSparseIndices(const uint16_t* sourceData, const uint16_t* indexMap,
                                            std::span<FeatureGroup::RowRange> rowRanges, uint16_t* out,
                                            uint32_t next) {
  for (const FeatureGroup::RowRange range : rowRanges) {
    prefetch(sourceData + range.begin, (range.end - range.begin) * sizeof(uint16_t));
  }
  for (FeatureGroup::RowRange& range : rowRanges) {
    uint16_t* write = out + next;
    for (const uint16_t *read = sourceData + range.begin, *end = sourceData + range.end; read != end;
         read += kLanes) {
      for (size_t k = 0; k < kLanes; k++) {
        const uint16_t histogramIndex = indexMap[read[k]];
        *write = histogramIndex;
        write += histogramIndex != 0 ? 1 : 0;
      }
    }
    range = {next, padRow(out, next, static_cast<uint32_t>(write - out))};
    next = range.end;
  }
  return next;
}

}  // namespace

RowMajorBinMatrix::RowMajorBinMatrix(const Features& features, size_t rowCount, BinStorage storage,
                                     ThreadPool& pool)
    : laneIndices_(features.size()), rowCount_(rowCount) {
  const std::vector<uint8_t> isSparse = selectSparseFeatures(features, rowCount, storage);
  std::vector<uint32_t> order = makeIndexRange(features.size());
  // Sort similar features into the same block, so that no SIMD lane does work that only another lane needs.
  sortDescending(order, [&](uint32_t index) {
    const Feature& feature = *features[index];
    const uint32_t sortClass = 2U * isSparse[index] + (feature.isUnordered() ? 1 : 0);
    return sortClass << 16 | feature.getBinCount() << 1 | (feature.hasMissing ? 1 : 0);
  });
  for (size_t first = 0, last = 0; first < order.size(); first = last) {
    FeatureGroup& group = groups_.emplace_back();
    group.isSparse = isSparse[order[first]] != 0;
    const size_t maxGroupBins = group.isSparse ? kMaxSparseGroupBins : kMaxDenseGroupBins;
    for (size_t binCount = 0; last < order.size() && isSparse[order[last]] == isSparse[order[first]];
         last++) {
      if ((last - first) % kLanes == 0 && binCount >= maxGroupBins) break;
      binCount += features[order[last]]->getBinCount();
    }
    assignHistogramOffsets(group, features, std::span(order).subspan(first, last - first), rowCount);
  }
  for (FeatureGroup& group : groups_) {
    if (group.isSparse) {
      buildSparseGroup(group, features, rowCount, pool);
    } else {
      buildDenseGroup(group, features, rowCount, pool);
    }
  }
}

void RowMajorBinMatrix::assignHistogramOffsets(FeatureGroup& group, const Features& features,
                                               std::span<const uint32_t> groupFeatures, size_t rowCount) {
  const bool isFirst = &group == groups_.data();
  group.blockBegin = static_cast<uint32_t>(blocks_.size());
  group.histogramBegin = isFirst ? 0 : (&group - 1)->histogramEnd;
  group.histogramEnd = group.histogramBegin + (group.isSparse ? kLanes : 0);
  uint64_t nonDefaultCount = 0;
  for (size_t first = 0; first < groupFeatures.size(); first += kLanes) {
    FeatureBlock block;
    block.histogramOffset = group.histogramEnd;
    for (size_t lane = 0; lane < std::min(kLanes, groupFeatures.size() - first); lane++) {
      const Feature& feature = *features[groupFeatures[first + lane]];
      block.features[lane] = groupFeatures[first + lane];
      block.binCount = std::max(block.binCount, feature.getBinCount());
      block.hasMissing |= feature.hasMissing;
      block.categoricalMask |= static_cast<uint8_t>(feature.isUnordered() ? 1 << lane : 0);
      block.needsMostFrequentBins |= group.isSparse && (feature.hasMissing || feature.isUnordered() ||
                                                        feature.column.getMostFrequentBin() != 1);
      laneIndices_[groupFeatures[first + lane]] = static_cast<uint32_t>(blocks_.size() * kLanes + lane);
      nonDefaultCount += feature.nonDefaultRowCount;
    }
    group.histogramEnd += block.binCount * kLanes;
    blocks_.push_back(block);
  }
  group.blockEnd = static_cast<uint32_t>(blocks_.size());
  entriesPerRow_ +=
      group.isSparse ? static_cast<size_t>(nonDefaultCount / rowCount) + kLanes : group.getBytesPerRow();
}

void RowMajorBinMatrix::buildDenseGroup(FeatureGroup& group, const Features& features, size_t rowCount,
                                        ThreadPool& pool) const {
  group.bins.reset(multiplyChecked(rowCount, group.getBytesPerRow()));
  pool.parallelForBlocks(rowCount, kCopyRowsPerTask, [&](size_t first, size_t last, size_t) {
    std::array<std::array<uint8_t, kCopyRowsPerTask>, kLanes> scratch;
    for (size_t index = group.blockBegin; index < group.blockEnd; index++) {
      std::array<const uint8_t*, kLanes> columns{};
      for (size_t lane = 0; lane < kLanes; lane++) {
        // An unused lane repeats lane 0, whose bins are in range.
        const uint32_t feature = blocks_[index].features[lane];
        columns[lane] = feature == FeatureBlock::kNoFeature
                            ? columns[0]
                            : features[feature]->column.readBins(first, last - first, scratch[lane].data());
      }
      interleaveColumns(columns, last - first,
                        &group.bins[first * group.getBytesPerRow() + (index - group.blockBegin) * kLanes],
                        group.getBytesPerRow());
    }
  });
}

void RowMajorBinMatrix::buildSparseGroup(FeatureGroup& group, const Features& features, size_t rowCount,
                                         ThreadPool& pool) const {
  group.rowRanges = Buffer<FeatureGroup::RowRange>(rowCount, {});
  FeatureGroup::RowRange* rowRanges = group.rowRanges.data();
  const auto forEachEntry = [&](const auto& visit) {
    const size_t rowsPerTask = std::max(kCopyRowsPerTask, group.getBytesPerRow() * kLanes);
    pool.parallelForBlocks(rowCount, rowsPerTask, [&](size_t first, size_t last, size_t) {
      for (size_t laneIndex = group.blockBegin * kLanes; laneIndex < group.blockEnd * kLanes; laneIndex++) {
        const uint32_t feature = blocks_[laneIndex / kLanes].features[laneIndex % kLanes];
        if (feature == FeatureBlock::kNoFeature) continue;
        const uint32_t featureOffset = getHistogramOffset(feature) - group.histogramBegin;
        features[feature]->column.forEachNonDefault(
            first, last, [=](uint32_t row, uint32_t bin) { visit(row, featureOffset + bin * kLanes); });
      }
    });
  };
  forEachEntry([rowRanges](uint32_t row, uint32_t) { rowRanges[row].end++; });
  uint32_t total = 0;
  for (FeatureGroup::RowRange& range : group.rowRanges) {
    const auto padded = static_cast<uint32_t>(roundUp(range.end, kLanes));
    range = {total, total};
    total += padded;
  }
  group.ownedHistogramIndices.reset(total);
  uint16_t* indices = group.ownedHistogramIndices.data();
  forEachEntry([=](uint32_t row, uint32_t histogramIndex) {
    indices[rowRanges[row].end++] = static_cast<uint16_t>(histogramIndex);
  });
  for (FeatureGroup::RowRange& range : group.rowRanges) range.end = padRow(indices, range.begin, range.end);
  group.histogramIndices = indices;
}

void RowMajorBinMatrix::copySubset(const RowMajorBinMatrix& fullMatrix, const Features& features,
                                   std::span<const uint32_t> rows, std::span<const uint8_t> featureMask,
                                   ThreadPool& pool) {
  blocks_.clear();
  groups_.resize(fullMatrix.groups_.size());
  laneIndices_.resize(features.size());
  entriesPerRow_ = 0;
  for (size_t index = 0; index < groups_.size(); index++) {
    const FeatureGroup& source = fullMatrix.groups_[index];
    FeatureGroup& group = groups_[index];
    groupFeatures_.clear();
    for (size_t block = source.blockBegin; block < source.blockEnd; block++) {
      for (const uint32_t feature : fullMatrix.blocks_[block].features) {
        if (feature != FeatureBlock::kNoFeature && (featureMask.empty() || featureMask[feature] != 0))
          groupFeatures_.push_back(feature);
      }
    }
    group.isSparse = source.isSparse;
    assignHistogramOffsets(group, features, groupFeatures_, fullMatrix.rowCount_);
    if (groupFeatures_.empty()) continue;
    if (!group.isSparse) {
      copyDenseSubset(group, fullMatrix, source, rows, featureMask.empty(), pool);
      continue;
    }
    group.rowRanges.reset(rows.size());
    for (size_t i = 0; i < rows.size(); i++) group.rowRanges[i] = source.rowRanges[rows[i]];
    group.histogramIndices = source.histogramIndices;
    if (!featureMask.empty()) copySparseSubset(group, fullMatrix, source, features, rows, pool);
  }
}

void RowMajorBinMatrix::copyDenseSubset(FeatureGroup& group, const RowMajorBinMatrix& fullMatrix,
                                        const FeatureGroup& source, std::span<const uint32_t> rows,
                                        bool hasAllFeatures, ThreadPool& pool) {
  indexMap_.clear();
  for (const uint32_t feature : groupFeatures_) {
    indexMap_.push_back(static_cast<uint16_t>(fullMatrix.getLaneIndex(feature) - source.blockBegin * kLanes));
  }
  indexMap_.resize(group.getBytesPerRow(), uint16_t{indexMap_.back()});
  group.bins.reset(multiplyChecked(rows.size(), group.getBytesPerRow()));
  pool.parallelForBlocks(rows.size(), kCopyRowsPerTask, [&](size_t first, size_t last, size_t) {
    if (hasAllFeatures) {
      copyDenseRows(source.bins.data(), source.getBytesPerRow(), rows.subspan(first, last - first),
                    &group.bins[first * group.getBytesPerRow()]);
      return;
    }
    for (; first < last; first += kPrefetchRows) {
      gatherDenseBins(source.bins.data(), source.getBytesPerRow(),
                      rows.subspan(first, std::min(kPrefetchRows, last - first)), indexMap_,
                      &group.bins[first * group.getBytesPerRow()]);
    }
  });
}

void RowMajorBinMatrix::copySparseSubset(FeatureGroup& group, const RowMajorBinMatrix& fullMatrix,
                                         const FeatureGroup& source, const Features& features,
                                         std::span<const uint32_t> rows, ThreadPool& pool) {
  indexMap_.assign(source.histogramEnd - source.histogramBegin, 0);
  for (const uint32_t feature : groupFeatures_) {
    const uint32_t sourceOffset = fullMatrix.getHistogramOffset(feature) - source.histogramBegin;
    const uint32_t destinationOffset = getHistogramOffset(feature) - group.histogramBegin;
    for (uint32_t step = 0; step < features[feature]->getBinCount() * kLanes; step += kLanes) {
      indexMap_[sourceOffset + step] = static_cast<uint16_t>(destinationOffset + step);
    }
  }
  // Each task writes at the offset that it would have if no entry were dropped.
  constexpr size_t kRows = 512;
  std::vector<uint32_t> starts(ceilDiv(rows.size(), kRows) + 1);
  for (size_t i = 0; i < rows.size(); i++)
    starts[i / kRows + 1] += group.rowRanges[i].end - group.rowRanges[i].begin;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  group.ownedHistogramIndices.reset(starts.back());
  group.histogramIndices = group.ownedHistogramIndices.data();
  pool.parallelForBlocks(rows.size(), kRows, [&](size_t first, size_t last, size_t) {
    for (uint32_t next = starts[first / kRows]; first < last; first += kPrefetchRows) {
      const std::span rowRanges(&group.rowRanges[first], std::min(kPrefetchRows, last - first));
      next = remapSparseIndices(source.histogramIndices, indexMap_.data(), rowRanges,
                                group.ownedHistogramIndices.data(), next);
    }
  });
}

}  // namespace tabboost
