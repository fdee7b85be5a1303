#include "model/quantized_feature_matrix.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace tabboost {
namespace {

void mergeThresholds(std::vector<double>& sorted, std::vector<double>& pending) {
  sorted.insert(sorted.end(), pending.begin(), pending.end());
  pending.clear();
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
}

// An ensemble repeats a few thresholds many times, so duplicates are dropped on insertion.
void insertThreshold(std::vector<double>& sorted, std::vector<double>& pending, double threshold) {
  if (!std::ranges::binary_search(sorted, threshold)) pending.push_back(threshold);
  if (pending.size() > sorted.size()) mergeThresholds(sorted, pending);
}

// Completes a table that has only its sorted, distinct thresholds.
void buildBucketGrid(RankTable& table) {
  constexpr size_t kBucketsPerThreshold = 4;
  constexpr size_t kMaxBucketCount = 4096;
  auto& thresholds = table.thresholds;
  auto& bucketOffsets = table.bucketOffsets;
  bucketOffsets.resize(1);
  // DBL_MAX, the threshold of a missing-versus-present split, would stretch the grid over all doubles.
  const size_t count = thresholds.size() - (!thresholds.empty() && thresholds.back() == DBL_MAX ? 1 : 0);
  if (count > 1) {
    const size_t bucketCount = std::min(std::bit_ceil(count * kBucketsPerThreshold), kMaxBucketCount);
    const double scale = static_cast<double>(bucketCount - 1) / (thresholds[count - 1] - thresholds[0]);
    if (std::isnormal(scale)) {
      bucketOffsets.resize(bucketCount);
      table.minThreshold = thresholds[0];
      table.scale = scale;
    }
  }
  for (const double threshold : thresholds) bucketOffsets[table.getBucket(threshold)]++;
  table.searchWidth = std::bit_ceil(std::ranges::max(bucketOffsets) + 1);
  std::exclusive_scan(bucketOffsets.begin(), bucketOffsets.end(), bucketOffsets.begin(), 0U);
  const size_t paddedSize = thresholds.size() + table.searchWidth;
  thresholds.resize(count);
  thresholds.resize(paddedSize, std::numeric_limits<double>::infinity());
}

}  // namespace

QuantizedFeatureMatrix::QuantizedFeatureMatrix(const TreeEnsemble& ensemble)
    : ensemble_(ensemble), features_(ensemble.features.size()) {
  std::vector<std::vector<double>> pendingThresholds(features_.size());
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      FeatureEncoding& feature = features_[node.featureIndex];
      if (node.isCategorical()) {
        allocateCategoryBits(feature.categoryLayout, tree.categorySets[node.categorySetIndex]);
      } else {
        insertThreshold(feature.rankTable.thresholds, pendingThresholds[node.featureIndex], node.threshold);
      }
    }
  }
  for (size_t index = 0; index < features_.size(); index++) {
    FeatureEncoding& feature = features_[index];
    mergeThresholds(feature.rankTable.thresholds, pendingThresholds[index]);
    feature.rankColumns.assign(2 * ceilDiv(feature.rankTable.thresholds.size(), kSegmentSize), kNoColumn);
    buildBucketGrid(feature.rankTable);
    if (!feature.hasCategoricalSplits()) continue;
    feature.categoryLayout.keyColumn = keyColumnCount_++;
    feature.categoryLayout.firstColumn = columnCount_;
    columnCount_ += 1 + feature.categoryLayout.pageCount;
  }
}

// Bit 0 is for missing values.
void QuantizedFeatureMatrix::allocateCategoryBits(CategoryLayout& layout, std::span<const uint32_t> codes) {
  std::vector<uint32_t>& bitIndices = layout.bitIndexByKey;
  if (bitIndices.empty()) bitIndices.push_back(layout.bitCount++);
  if (!codes.empty()) bitIndices.resize(std::max<size_t>(bitIndices.size(), codes.back() + 2), kNoBit);
  for (const uint32_t code : codes) {
    if (bitIndices[code + 1] == kNoBit) bitIndices[code + 1] = layout.bitCount++;
  }
  const auto pageCount = static_cast<uint32_t>(ceilDiv(layout.bitCount, kBitsPerPage));
  layout.pageCount = pageCount <= kMaxPageCount ? pageCount : 0;
}

QuantizedSplit QuantizedFeatureMatrix::quantizeSplit(const Node& node) {
  FeatureEncoding& feature = features_[node.featureIndex];
  const std::vector<double>& thresholds = feature.rankTable.thresholds;
  const auto rank = std::ranges::lower_bound(thresholds, node.threshold) - thresholds.begin();
  uint32_t& column = feature.rankColumns[rank / kSegmentSize * 2 + (node.missingLeft ? 1 : 0)];
  if (column == kNoColumn) column = allocateColumn();
  return {column, static_cast<int8_t>(rank % kSegmentSize + kMinByte)};
}

QuantizedFeatureMatrix::RowBlock QuantizedFeatureMatrix::createRowBlock(size_t rowCount) const {
  // One cache line of padding keeps the columns from mapping to the same cache sets.
  const size_t stride = rowCount + 64;
  return {stride, Buffer<int8_t>(multiplyChecked(columnCount_, stride), 0),
          Buffer<uint32_t>(multiplyChecked(keyColumnCount_, stride), 0), Buffer<double>(stride, 0),
          Buffer<uint32_t>(stride, 0)};
}

void QuantizedFeatureMatrix::quantizeValues(const FeatureEncoding& feature, RowBlock& block,
                                            size_t rowCount) {
  findThresholdRanks(feature.rankTable, block.values.data(), rowCount, block.ranks.data());
  for (size_t encoding = 0; encoding < feature.rankColumns.size(); encoding++) {
    if (feature.rankColumns[encoding] != kNoColumn)
      quantizeRanks(block.ranks.data(), rowCount, encoding, block.getColumn(feature.rankColumns[encoding]));
  }
}

// Ranks only the stored values, and one zero that stands for all other rows.
void QuantizedFeatureMatrix::quantizeSparseColumn(const FeatureEncoding& feature, const Column& column,
                                                  RowBlock& block, size_t begin, size_t end) {
  const auto first = std::ranges::lower_bound(column.rowIndices, begin);
  const std::span rows(first, std::lower_bound(first, column.rowIndices.end(), end));
  Column storedValues;
  storedValues.type = column.type;
  storedValues.values = column.values;
  storedValues.readRows(first - column.rowIndices.begin(), {block.values.data(), rows.size()});
  block.values[rows.size()] = 0;
  findThresholdRanks(feature.rankTable, block.values.data(), rows.size() + 1, block.ranks.data());
  for (size_t encoding = 0; encoding < feature.rankColumns.size(); encoding++) {
    if (feature.rankColumns[encoding] == kNoColumn) continue;
    int8_t* bytes = block.getColumn(feature.rankColumns[encoding]);
    std::memset(bytes, quantizeRank(block.ranks[rows.size()], encoding), end - begin);
    for (size_t i = 0; i < rows.size(); i++) bytes[rows[i] - begin] = quantizeRank(block.ranks[i], encoding);
  }
}

void QuantizedFeatureMatrix::quantizeRows(RowBlock& block, const Table& table, size_t begin,
                                          size_t end) const {
  const size_t rowCount = end - begin;
  for (size_t index = 0; index < features_.size(); index++) {
    const FeatureEncoding& feature = features_[index];
    if (feature.rankColumns.empty() && !feature.hasCategoricalSplits()) continue;
    const FeatureTransform& transform = *ensemble_.features[index];
    const Column* column = transform.isIdentity() ? &table.columns[transform.getColumns().front()] : nullptr;
    if (column != nullptr && column->isSparse && !feature.hasCategoricalSplits()) {
      quantizeSparseColumn(feature, *column, block, begin, end);
      continue;
    }
    if (column != nullptr && !column->isSparse) {
      readDenseColumn(*column, begin, rowCount, block.values.data());
    } else {
      transform.apply(table, begin, {block.values.data(), rowCount});
    }
    if (const CategoryLayout& layout = feature.categoryLayout; feature.hasCategoricalSplits()) {
      encodeCategories(block.values.data(), rowCount, layout.bitIndexByKey, layout.pageCount, block.stride,
                       &block.categoryKeys[layout.keyColumn * block.stride],
                       block.getColumn(layout.firstColumn));
    }
    if (!feature.rankColumns.empty()) quantizeValues(feature, block, rowCount);
  }
}

}  // namespace tabboost
