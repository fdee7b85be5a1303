#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "grow/split_finder.h"

namespace tabboost {

// Selects the candidate features of each tree, level and leaf: column sampling and interaction constraints.
class ColumnSampler {
 public:
  struct Workspace {
    std::vector<uint32_t> features;
    Buffer<float> noise;
  };

  ColumnSampler(const Features& features, const GrowSettings& settings);

  // Starts a tree, and returns its features in ascending order. `gainMovingAverage` is [featureCount], or
  // empty for uniform sampling. `noiseStdDev` applies to CandidateFeatures::noise.
  std::span<const uint32_t> sampleTreeFeatures(Random random, std::span<const float> gainMovingAverage,
                                               double noiseStdDev);
  void onLeafSplit(uint32_t left, uint32_t feature);
  // The result is valid until `workspace` is used again.
  CandidateFeatures sampleLeafFeatures(uint32_t leafIndex, const LeafState& leaf, Workspace& workspace);

 private:
  void pairDerivedFeatures(CandidateFeatures& candidates, Workspace& workspace) const;
  void sampleByGain(size_t count, std::span<const float> gainMovingAverage);
  bool isInInteractionSet(uint32_t feature, uint32_t setIndex) const;

  const Features& features_;
  const GrowSettings& settings_;
  // Pairs of a derived feature (a date part) and the feature of its source column (the timestamp).
  std::vector<std::pair<uint32_t, uint32_t>> derivedFeatures_;
  Random random_{0};
  float noiseStdDev_ = 0;
  std::vector<uint32_t> treeFeatures_;
  std::vector<std::vector<uint32_t>> levelFeatures_;
  // For each leaf, the indices of the interaction sets that contain every feature on its path.
  std::vector<std::vector<uint32_t>> allowedSets_;
};

// Decays `gainMovingAverage`, [featureCount], and adds each feature's fraction of the total gain of `tree`.
void updateGainMovingAverage(std::span<float> gainMovingAverage, const TreeStructure& tree);

}  // namespace tabboost
