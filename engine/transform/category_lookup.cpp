#include "transform/category_lookup.h"

#include <algorithm>
#include <array>

#include "base/binary_io.h"
#include "base/simd.h"

namespace tabboost {
namespace {

FeatureTransformPtr deserializeCategoryLookup(const TransformType& /*type*/, std::vector<uint32_t> columns,
                                              BinaryReader& reader) {
  CategoryLookupTransform::LookupTable table;
  table.keys = reader.readVector<uint32_t>();
  table.values = reader.readVector<float>();
  table.fallback = reader.readValue<float>();
  return std::make_shared<const CategoryLookupTransform>(std::move(columns), std::move(table));
}

}  // namespace

constinit const TransformType kCategoryLookupTransform{
    .id = 5, .name = "lookup", .displayName = "statistic", .deserialize = deserializeCategoryLookup};

float CategoryLookupTransform::findValue(const uint32_t* key) const {
  const auto& [keys, values, fallback] = table_;
  const size_t columnCount = getColumns().size();
  const auto getKey = [&](size_t entry) { return table_.keys.data() + entry * columnCount; };
  // A single-column table usually lists every key, so key k is entry k, or k - 1 if key 0 is absent.
  if (columnCount == 1) {
    for (const size_t entry : {size_t{*key}, size_t{*key} - 1}) {
      if (entry < values.size() && keys[entry] == *key) return values[entry];
    }
  }
  size_t low = 0;
  for (size_t high = values.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (std::lexicographical_compare(getKey(middle), getKey(middle + 1), key, key + columnCount)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < values.size() && std::equal(key, key + columnCount, getKey(low)) ? values[low] : fallback;
}

TABBOOST_KERNEL void CategoryLookupTransform::apply(const Table& table, size_t firstRow,
                                                    std::span<double> values) const {
  constexpr size_t kBlockRows = 256;
  const std::vector<uint32_t>& columns = getColumns();
  const size_t columnCount = columns.size();
  std::array<uint32_t, kBlockRows * kMaxLookupColumns> keys;
  for (size_t offset = 0; offset < values.size(); offset += kBlockRows) {
    const auto block = values.subspan(offset, std::min(kBlockRows, values.size() - offset));
    for (size_t column = 0; column < columnCount; column++) {
      table.columns[columns[column]].readRows(firstRow + offset, block);
      for (size_t row = 0; row < block.size(); row++)
        keys[row * columnCount + column] = toCategoryKey(block[row]);
    }
    for (size_t row = 0; row < block.size(); row++) block[row] = findValue(&keys[row * columnCount]);
  }
}

void CategoryLookupTransform::validate(const InputColumns& inputColumns) const {
  const auto& [keys, values, fallback] = table_;
  const std::vector<uint32_t>& columns = getColumns();
  const size_t columnCount = columns.size();
  checkModel(columnCount >= 1 && columnCount <= kMaxLookupColumns, "a lookup table has ", columnCount,
             " columns, expected 1 to ", kMaxLookupColumns);
  checkModel(keys.size() == uint64_t{columnCount} * values.size(), "a lookup table has ", keys.size(),
             " key elements for ", values.size(), " values and ", columnCount, " columns");
  checkModel(areAllFinite(values) && std::isfinite(fallback), "a lookup table has a non-finite value");
  for (const uint32_t column : columns) {
    checkModel(inputColumns.hasKind(column, ColumnKind::Category), "a lookup table reads column ", column,
               ", which is not categorical");
  }
  for (size_t entry = 0; entry < values.size(); entry++) {
    const uint32_t* key = &keys[entry * columnCount];
    for (size_t i = 0; i < columnCount; i++) {
      if (key[i] > inputColumns.schema[columns[i]].categories.size())
        throwInvalidModel("lookup key ", key[i], " is out of range for column ", columns[i]);
    }
    if (entry > 0 && !std::lexicographical_compare(key - columnCount, key, key, key + columnCount))
      throwInvalidModel("lookup entry ", entry, " is not in ascending key order");
  }
}

void CategoryLookupTransform::serializeState(BinaryWriter& writer) const {
  writer.writeVector(table_.keys);
  writer.writeVector(table_.values);
  writer.writeValue(table_.fallback);
}

std::optional<CategorySplit> CategoryLookupTransform::toCategorySplit(double threshold,
                                                                      size_t categoryCount) const {
  if (getColumns().size() != 1) return std::nullopt;
  const auto goesLeft = [&](uint32_t key) { return findValue(&key) <= threshold; };
  CategorySplit split{{}, goesLeft(0)};
  for (uint32_t code = 0; code < categoryCount; code++) {
    if (goesLeft(code + 1)) split.leftCategories.push_back(code);
  }
  return split;
}

bool CategoryLookupTransform::hasEqualState(const FeatureTransform& other) const {
  return table_ == static_cast<const CategoryLookupTransform&>(other).table_;
}

}  // namespace tabboost
