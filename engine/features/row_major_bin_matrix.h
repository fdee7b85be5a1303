#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "features/bin_mapper.h"
#include "features/feature.h"

namespace tabboost {

// Four features whose histogram entries are interleaved, so that split finding scans all four with SIMD. The
// entry of a bin is at histogramOffset + bin * 4 + lane.
struct FeatureBlock {
  static constexpr uint32_t kNoFeature = UINT32_MAX;
  std::array<uint32_t, kLanes> features{kNoFeature, kNoFeature, kNoFeature, kNoFeature};
  uint32_t histogramOffset = 0;
  uint32_t binCount = 0;
  bool hasMissing = false;
  // Bit i is set if lane i requires categorical splits.
  uint8_t categoricalMask = 0;
  // Sparse rows omit each feature's most frequent bin. Numerical scans descend and never read the lowest bin;
  // any other omitted bin must be recovered by subtraction from the leaf total.
  bool needsMostFrequentBins = false;
};

// Consecutive blocks whose histogram fits in the cache, with their bins in row-major order.
struct FeatureGroup {
  struct RowRange {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  uint32_t blockBegin = 0;
  uint32_t blockEnd = 0;
  uint32_t histogramBegin = 0;
  uint32_t histogramEnd = 0;
  bool isSparse = false;

  // Dense: [rowCount][blockEnd - blockBegin][4] bin indices.
  Buffer<uint8_t> bins;
  // Sparse (CSR): each row's histogram indices, relative to histogramBegin. Rows are padded to a multiple of
  // 4 with the indices 0 to 3, which belong to no feature.
  Buffer<RowRange> rowRanges;
  const uint16_t* histogramIndices = nullptr;
  Buffer<uint16_t> ownedHistogramIndices;

  size_t getBytesPerRow() const { return (blockEnd - blockBegin) * kLanes; }
};

// The row-major bins of the training rows, from which histograms are built (LightGBM's MultiValBin).
class RowMajorBinMatrix {
 public:
  RowMajorBinMatrix() = default;
  RowMajorBinMatrix(const Features& features, size_t rowCount, BinStorage storage, ThreadPool& pool);

  // Replaces the contents with `rows` of `fullMatrix`, renumbered from 0, and the features set in
  // `featureMask` (all if it is empty). `fullMatrix` must outlive this copy.
  void copySubset(const RowMajorBinMatrix& fullMatrix, const Features& features,
                  std::span<const uint32_t> rows, std::span<const uint8_t> featureMask, ThreadPool& pool);

  const std::vector<FeatureBlock>& getBlocks() const { return blocks_; }
  const std::vector<FeatureGroup>& getGroups() const { return groups_; }
  size_t getHistogramSize() const { return groups_.empty() ? 0 : groups_.back().histogramEnd; }
  // Returns block * 4 + lane. `feature` must be in the matrix.
  uint32_t getLaneIndex(uint32_t feature) const { return laneIndices_[feature]; }
  uint32_t getHistogramOffset(uint32_t feature) const {
    return blocks_[laneIndices_[feature] / kLanes].histogramOffset + laneIndices_[feature] % kLanes;
  }
  // The mean number of histogram additions per row.
  size_t getEntriesPerRow() const { return entriesPerRow_; }

 private:
  void assignHistogramOffsets(FeatureGroup& group, const Features& features,
                              std::span<const uint32_t> groupFeatures, size_t rowCount);
  void buildDenseGroup(FeatureGroup& group, const Features& features, size_t rowCount,
                       ThreadPool& pool) const;
  void buildSparseGroup(FeatureGroup& group, const Features& features, size_t rowCount,
                        ThreadPool& pool) const;
  void copyDenseSubset(FeatureGroup& group, const RowMajorBinMatrix& fullMatrix, const FeatureGroup& source,
                       std::span<const uint32_t> rows, bool hasAllFeatures, ThreadPool& pool);
  void copySparseSubset(FeatureGroup& group, const RowMajorBinMatrix& fullMatrix, const FeatureGroup& source,
                        const Features& features, std::span<const uint32_t> rows, ThreadPool& pool);

  std::vector<FeatureBlock> blocks_;
  std::vector<FeatureGroup> groups_;
  std::vector<uint32_t> laneIndices_;
  size_t rowCount_ = 0;
  size_t entriesPerRow_ = 0;
  std::vector<uint32_t> groupFeatures_;
  std::vector<uint16_t> indexMap_;
};

}  // namespace tabboost
