#include "features/category_keys.h"

#include <algorithm>
#include <bit>

#include "base/random.h"
#include "base/sort.h"
#include "transform/category_lookup.h"
#include "transform/identity.h"

namespace tabboost {

CategoryKeys CategoryKeys::fromColumn(uint32_t column, size_t categoryCount, const RowSource& source) {
  CategoryKeys keys{{column}, {}, makeIndexRange(categoryCount + 1)};
  keys.rowKeys.reserve(source.getRowCount());
  for (const double code : source.readFeature(*createIdentityTransform(column))) {
    keys.rowKeys.push_back(
        code >= 0 && code < static_cast<double>(categoryCount) ? static_cast<uint32_t>(code) + 1 : 0);
  }
  return keys;
}

CategoryKeys CategoryKeys::crossWith(const CategoryKeys& singleColumn, size_t rowCount) const {
  const auto position = std::ranges::lower_bound(columns, singleColumn.columns[0]) - columns.begin();
  CategoryKeys result{columns, std::vector<uint32_t>(rowCount), {}};
  result.columns.insert(result.columns.begin() + position, singleColumn.columns[0]);

  // An open-addressing hash table whose buckets hold the first row of each key.
  constexpr uint32_t kEmpty = UINT32_MAX;
  const uint64_t maxKeyCount =
      std::min<uint64_t>(rowCount, uint64_t{getKeyCount()} * singleColumn.getKeyCount());
  std::vector<uint32_t> firstRows(std::bit_ceil(static_cast<size_t>(2 * maxKeyCount + 1)), kEmpty);
  const auto getKeyPair = [&](size_t row) {
    return uint64_t{rowKeys[row]} << 32 | singleColumn.rowKeys[row];
  };
  uint32_t nextKey = 0;
  for (uint32_t row = 0; row < rowCount; row++) {
    size_t bucket = static_cast<size_t>(Random::mixBits(getKeyPair(row))) & (firstRows.size() - 1);
    while (firstRows[bucket] != kEmpty && getKeyPair(firstRows[bucket]) != getKeyPair(row))
      bucket = (bucket + 1) & (firstRows.size() - 1);
    if (firstRows[bucket] != kEmpty) {
      result.rowKeys[row] = result.rowKeys[firstRows[bucket]];
      continue;
    }
    firstRows[bucket] = row;
    result.rowKeys[row] = nextKey++;
    const auto parentIndices = getCategoryIndices(rowKeys[row]);
    result.categoryIndices.insert(result.categoryIndices.end(), parentIndices.begin(),
                                  parentIndices.begin() + position);
    result.categoryIndices.push_back(singleColumn.rowKeys[row]);
    result.categoryIndices.insert(result.categoryIndices.end(), parentIndices.begin() + position,
                                  parentIndices.end());
  }
  return result;
}

CategoryKeys CategoryKeys::selectRows(std::span<const uint32_t> rows) const {
  CategoryKeys result{columns, {}, categoryIndices};
  for (const uint32_t row : rows) result.rowKeys.push_back(rowKeys[row]);
  return result;
}

std::vector<bool> CategoryKeys::findRareKeys(size_t rowCount, size_t minRows) const {
  std::vector<uint32_t> counts(getKeyCount());
  for (const uint32_t key : std::span(rowKeys).first(rowCount)) counts[key]++;
  std::vector<bool> isRare(counts.size());
  for (size_t key = 0; key < counts.size(); key++) isRare[key] = counts[key] < minRows;
  return isRare;
}

FeatureTransformPtr CategoryKeys::makeLookupTransform(std::span<const float> keyValues,
                                                      float fallback) const {
  std::vector<uint32_t> order;
  for (uint32_t key = 0; key < keyValues.size(); key++) {
    if (keyValues[key] != fallback) order.push_back(key);
  }
  std::ranges::sort(order, [&](uint32_t a, uint32_t b) {
    return std::ranges::lexicographical_compare(getCategoryIndices(a), getCategoryIndices(b));
  });
  CategoryLookupTransform::LookupTable table{.fallback = fallback};
  for (const uint32_t key : order) {
    table.keys.insert(table.keys.end(), getCategoryIndices(key).begin(), getCategoryIndices(key).end());
    table.values.push_back(keyValues[key]);
  }
  return std::make_shared<const CategoryLookupTransform>(columns, std::move(table));
}

}  // namespace tabboost
