#pragma once

#include "transform/feature_transform.h"

namespace tabboost {

// A column's own values: a number, a category code, or a date in milliseconds since the Unix epoch.
class IdentityTransform final : public FeatureTransform {
 public:
  using FeatureTransform::FeatureTransform;

  void apply(const Table& table, size_t firstRow, std::span<double> values) const override {
    table.columns[getColumns().front()].readRows(firstRow, values);
  }
  void validate(const InputColumns& inputColumns) const override { validateSingleColumn(inputColumns); }
  bool isIdentity() const override { return true; }
};

// It has no `isDerivedFrom`, because binning reads every column directly.
inline constexpr TransformType kIdentityTransform{.id = 0,
                                                  .name = "column",
                                                  .displayName = "column",
                                                  .deserialize = deserializeStateless<IdentityTransform>};

inline FeatureTransformPtr createIdentityTransform(uint32_t column) {
  return createStatelessTransform(kIdentityTransform, {column});
}

}  // namespace tabboost
