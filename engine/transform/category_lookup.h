#pragma once

#include "transform/feature_transform.h"

namespace tabboost {

constexpr size_t kMaxLookupColumns = 8;

extern const TransformType kCategoryLookupTransform;

// Maps the categories of one column, or of a feature cross, to a number: target encoding and count
// encoding at prediction time.
class CategoryLookupTransform final : public FeatureTransform {
 public:
  struct LookupTable {
    // [entry][column], in lexicographic order. Each element is a result of toCategoryKey.
    std::vector<uint32_t> keys;
    // [entry]
    std::vector<float> values;
    // The value of a key that has no entry.
    float fallback = 0;

    bool operator==(const LookupTable&) const = default;
  };

  CategoryLookupTransform(std::vector<uint32_t> columns, LookupTable table)
      : FeatureTransform(kCategoryLookupTransform, std::move(columns)), table_(std::move(table)) {}

  const LookupTable& getTable() const { return table_; }
  // `key` has one element for each column.
  float findValue(const uint32_t* key) const;

  void apply(const Table& table, size_t firstRow, std::span<double> values) const override;
  void validate(const InputColumns& inputColumns) const override;
  void serializeState(BinaryWriter& writer) const override;
  std::optional<CategorySplit> toCategorySplit(double threshold, size_t categoryCount) const override;

 private:
  bool hasEqualState(const FeatureTransform& other) const override;

  LookupTable table_;
};

// Null if the transform has another type.
inline const CategoryLookupTransform* asCategoryLookup(const FeatureTransform& transform) {
  return transform.getType() == kCategoryLookupTransform
             ? static_cast<const CategoryLookupTransform*>(&transform)
             : nullptr;
}

}  // namespace tabboost
