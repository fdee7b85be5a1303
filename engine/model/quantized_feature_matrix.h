#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "model/batch_kernels.h"
#include "model/tree_ensemble.h"

namespace tabboost {

// Quantizes an ensemble's features, without loss, to columns of one byte per row, so that one SIMD
// instruction evaluates a split on 16 rows. A numerical value becomes its rank among the feature's
// thresholds, with a column for each segment of 255 thresholds and each default direction. A category becomes
// its bit index in a bitset.
class QuantizedFeatureMatrix {
 public:
  // One thread's buffers for a block of rows.
  struct RowBlock {
    size_t stride = 0;
    // Both are [column][row], with columns `stride` apart.
    Buffer<int8_t> bytes;
    Buffer<uint32_t> categoryKeys;
    // [row], for the feature being quantized.
    Buffer<double> values;
    Buffer<uint32_t> ranks;

    int8_t* getColumn(size_t column) { return bytes.data() + column * stride; }
  };

  struct CategoryLayout {
    // In RowBlock::categoryKeys.
    uint32_t keyColumn = 0;
    // The first of the byte columns that encodeCategories writes.
    uint32_t firstColumn = 0;
    // Zero if the bitset needs more than kMaxPageCount pages.
    uint32_t pageCount = 0;
    // kNoBit for a category that is in no split's set.
    std::vector<uint32_t> bitIndexByKey;
    uint32_t bitCount = 0;
  };

  explicit QuantizedFeatureMatrix(const TreeEnsemble& ensemble);

  // Converts a numerical split, and allocates its column at first use.
  QuantizedSplit quantizeSplit(const Node& node);
  const CategoryLayout& getCategoryLayout(uint32_t feature) const {
    return features_[feature].categoryLayout;
  }
  uint32_t allocateColumn() { return columnCount_++; }
  size_t getColumnCount() const { return columnCount_; }

  RowBlock createRowBlock(size_t rowCount) const;
  void quantizeRows(RowBlock& block, const Table& table, size_t begin, size_t end) const;

 private:
  static constexpr uint32_t kNoColumn = UINT32_MAX;

  struct FeatureEncoding {
    RankTable rankTable;
    // The byte column for each `encoding` of quantizeRank, or kNoColumn.
    std::vector<uint32_t> rankColumns;
    CategoryLayout categoryLayout;

    bool hasCategoricalSplits() const { return categoryLayout.bitCount > 0; }
  };

  static void allocateCategoryBits(CategoryLayout& layout, std::span<const uint32_t> codes);
  static void quantizeValues(const FeatureEncoding& feature, RowBlock& block, size_t rowCount);
  static void quantizeSparseColumn(const FeatureEncoding& feature, const Column& column, RowBlock& block,
                                   size_t begin, size_t end);

  const TreeEnsemble& ensemble_;
  std::vector<FeatureEncoding> features_;
  uint32_t columnCount_ = 0;
  uint32_t keyColumnCount_ = 0;
};

}  // namespace tabboost
