#pragma once

#include <cmath>
#include <limits>

#include "transform/feature_transform.h"

namespace tabboost {

// LightGBM's kZeroThreshold: a value of at most this magnitude counts as zero.
constexpr double kZeroThreshold = 1e-35F;

// A column whose zeros are missing values, for LightGBM models trained with zero_as_missing.
class ZeroAsMissingTransform final : public FeatureTransform {
 public:
  using FeatureTransform::FeatureTransform;

  void apply(const Table& table, size_t firstRow, std::span<double> values) const override {
    table.columns[getColumns().front()].readRows(firstRow, values);
    for (double& value : values) {
      if (std::abs(value) <= kZeroThreshold) value = std::numeric_limits<double>::quiet_NaN();
    }
  }
  void validate(const InputColumns& inputColumns) const override { validateSingleColumn(inputColumns); }
};

inline constexpr TransformType kZeroAsMissingTransform{
    .id = 6,
    .name = "nonzero",
    .displayName = "nonzero value",
    .deserialize = deserializeStateless<ZeroAsMissingTransform>};

}  // namespace tabboost
