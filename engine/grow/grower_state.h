#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "features/binned_data.h"
#include "grow/gradient_quantizer.h"
#include "grow/row_partition.h"
#include "grow/settings.h"
#include "grow/split_gain.h"

namespace tabboost {

struct LeafState {
  RowPartition::Range range;
  uint32_t depth = 0;
  // A hash of the path from the root. Unlike the leaf index, it does not depend on the order of expansion.
  uint32_t pathHash = 0;
  QuantizationScale scale;
  MonotoneBounds bounds;
  // Whether the leaf is within the depth limit, and has enough rows and hessian for two children.
  bool isSplittable = false;
  // Whether its scale differs from its parent's, which rules out histogram subtraction.
  bool isRequantized = false;
};

// The state of the tree being grown. TreeGrower writes it, and the split finders read it.
struct GrowerState {
  const BinnedData& data;
  const GrowSettings& settings;
  ThreadPool& pool;
  GradientQuantizer quantizer;
  RowPartition partition;
  // Includes speculative leaves, and unused entries reserved for parallel expansion.
  std::vector<LeafState> leaves;
  // [leaf][channel], in each leaf's quantized units.
  std::vector<PackedGradientPair> leafSums;

  std::span<const uint32_t> getSampleIndices(uint32_t leaf) const {
    return partition.getIndices(leaves[leaf].range);
  }
  const PackedGradientPair* getLeafSums(uint32_t leaf) const {
    return &leafSums[leaf * quantizer.getChannelCount()];
  }
  PackedGradientPair* getLeafSums(uint32_t leaf) { return &leafSums[leaf * quantizer.getChannelCount()]; }

  // The evaluator and the hessians below are in the leaf's quantized units.
  SplitEvaluator makeSplitEvaluator(uint32_t leaf) const {
    const auto& [gradientScale, hessianScale] = leaves[leaf].scale;
    const MonotoneBounds& bounds = leaves[leaf].bounds;
    return {settings.l1 * gradientScale,
            settings.l2 * hessianScale,
            {bounds.lower * gradientScale / hessianScale, bounds.upper * gradientScale / hessianScale}};
  }

  double getLeafHessian(uint32_t leaf) const {
    double total = 0;
    for (size_t output = 0; output < quantizer.getOutputCount(); output++)
      total += getHessian(getLeafSums(leaf)[output]);
    return total;
  }

  // The threshold on a hessian sum that approximates "at least `rowCount` of the leaf's rows".
  double estimateHessian(uint32_t leaf, size_t rowCount) const {
    if (rowCount <= 1) return 0;
    return (static_cast<double>(rowCount) - 0.5) * getLeafHessian(leaf) /
           static_cast<double>(leaves[leaf].range.size());
  }

  double getMinChildHessian(uint32_t leaf) const {
    return std::max({1.0, settings.minLeafWeight * leaves[leaf].scale.hessian,
                     settings.countRowsExactly ? 0 : estimateHessian(leaf, settings.minLeafRows)});
  }

  int getMonotoneDirection(uint32_t feature) const {
    const FeatureTransform& transform = *data.features[feature]->transform;
    return settings.monotone.empty() || !transform.isIdentity()
               ? 0
               : settings.monotone[transform.getColumns()[0]];
  }
};

}  // namespace tabboost
