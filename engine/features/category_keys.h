#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "features/row_source.h"

namespace tabboost {

// Assigns a dense key to each distinct tuple of categories in one column or a feature cross.
struct CategoryKeys {
  // Ascending.
  std::vector<uint32_t> columns;
  std::vector<uint32_t> rowKeys;
  // [keyCount][columns.size()]: the category code plus 1, or 0 for a missing value.
  std::vector<uint32_t> categoryIndices;

  size_t getKeyCount() const { return categoryIndices.size() / columns.size(); }
  std::span<const uint32_t> getCategoryIndices(size_t key) const {
    return std::span(categoryIndices).subspan(key * columns.size(), columns.size());
  }

  static CategoryKeys fromColumn(uint32_t column, size_t categoryCount, const RowSource& source);
  // Returns the feature cross with `singleColumn`, over the first `rowCount` rows.
  CategoryKeys crossWith(const CategoryKeys& singleColumn, size_t rowCount) const;
  CategoryKeys selectRows(std::span<const uint32_t> rows) const;
  // Returns, per key, whether it occurs fewer than `minRows` times in the first `rowCount` rows.
  std::vector<bool> findRareKeys(size_t rowCount, size_t minRows) const;

  // Returns the transform that maps each key to keyValues[key]. Keys whose value equals `fallback` are
  // omitted.
  FeatureTransformPtr makeLookupTransform(std::span<const float> keyValues, float fallback) const;
};

}  // namespace tabboost
