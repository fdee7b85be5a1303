#pragma once

#include <bitset>
#include <cstdint>
#include <limits>
#include <vector>

#include "features/feature.h"
#include "grow/gradient_pair.h"

namespace tabboost {

// The interval to which monotone constraints restrict a leaf value.
struct MonotoneBounds {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
};

struct SplitInfo {
  // In real units. 0 means that there is no valid split.
  double gain = 0;
  uint32_t feature = 0;
  // Numerical split: bins >= thresholdBin go right.
  uint32_t thresholdBin = 0;
  bool missingLeft = false;
  // Categorical split: the bins in leftBins go left.
  bool isCategorical = false;
  std::bitset<kMaxValueBins + 1> leftBins;
  // Numerical split: feature values <= threshold go left.
  double threshold = 0;
  // The left child's sum in channel 0, or 0 if the split finder does not compute it.
  PackedGradientPair leftSum = 0;

  bool goesRight(uint32_t bin) const {
    if (isCategorical) return !leftBins[bin];
    return bin == kMissingBin ? !missingLeft : bin >= thresholdBin;
  }
};

// A tree without leaf values, as the sequence of its splits. The left child of splits[i] keeps the leaf index
// of its parent, and the right child has leaf index i + 1.
struct TreeStructure {
  struct NodeSplit {
    uint32_t leaf = 0;
    SplitInfo split;
  };
  std::vector<NodeSplit> splits;
  // [leafCount]
  std::vector<MonotoneBounds> leafBounds;
  bool isOblivious = false;

  size_t getLeafCount() const { return splits.size() + 1; }
};

}  // namespace tabboost
