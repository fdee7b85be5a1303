#pragma once

#include <vector>

#include "features/binned_data.h"
#include "grow/gradient_quantizer.h"
#include "grow/settings.h"

namespace tabboost {

// Builds the sparse feature groups of the root histograms for all trees of an iteration in one pass, when no
// tree samples rows. The trees' gradient pairs are adjacent, so each bin is read once for all trees, and one
// SIMD instruction adds two pairs.
class RootHistogramBatch {
 public:
  static bool isBeneficial(const BinnedData& data, const GrowSettings& settings, size_t treeCount);

  RootHistogramBatch(const BinnedData& data, size_t treeCount);

  // Tree t uses the rows of `firstSample`, and column t of its gradients and hessians.
  void buildHistograms(const RowSample& firstSample, ThreadPool& pool);
  const PackedGradientPair* getHistogram(size_t tree) const {
    return &histograms_[tree * data_.binMatrix.getHistogramSize()];
  }

 private:
  void buildBlock(const FeatureBlock& block);

  const BinnedData& data_;
  // The tree count, rounded up to a multiple of the SIMD width.
  size_t paddedTreeCount_;
  std::vector<GradientQuantizer> quantizers_;
  // [row][paddedTreeCount_]
  Buffer<PackedGradientPair> rowPairs_;
  // [tree][histogram entry]
  Buffer<PackedGradientPair> histograms_;
};

}  // namespace tabboost
