#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "features/bin_column.h"
#include "transform/feature_transform.h"

namespace tabboost {

constexpr uint32_t kMissingBin = 0;
// Together with kMissingBin, a bin index fits in one byte.
constexpr uint32_t kMaxValueBins = 255;

enum class BinType : uint8_t {
  Ranges,      // bin b has the upper edge binValues[b - 1]
  Ranks,       // bin b holds exactly binValues[b - 1]; the bin count is unlimited
  Categories,  // bin b holds category code binValues[b - 1]; rare categories are missing
};

// A binned feature and the transform that computes it from the table's columns.
struct Feature {
  FeatureTransformPtr transform;
  BinType binType = BinType::Ranges;
  std::vector<double> binValues;
  BinColumn column;
  // These two cover the training rows only.
  bool hasMissing = false;
  size_t nonDefaultRowCount = 0;

  uint32_t getBinCount() const { return static_cast<uint32_t>(binValues.size()) + 1; }
  // Two categories are split like a numerical feature; more require a categorical split.
  bool isUnordered() const { return binType == BinType::Categories && binValues.size() > 2; }
  bool canSplit() const { return binValues.size() + (hasMissing ? 1 : 0) > 1; }
};

using Features = std::vector<std::shared_ptr<const Feature>>;

}  // namespace tabboost
