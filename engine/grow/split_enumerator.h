#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "grow/grower_state.h"
#include "grow/split_gain.h"

namespace tabboost {

// Enumerates the splits of one feature in one leaf, applying regularization, minimum child sizes and monotone
// constraints. Every split finder except the oblivious one uses it: beginLeaf(), then for each feature
// beginFeature(), append the non-empty bins in ascending order, and findFeatureSplit().
class SplitEnumerator {
 public:
  explicit SplitEnumerator(const GrowerState& state) : state_(state) {}

  void beginLeaf(uint32_t leaf);
  void beginFeature(uint32_t feature, size_t maxBinCount);

  // Returns the bin's sums, [channelCount], for the caller to write.
  PackedGradientPair* appendBin(uint32_t bin) {
    bins_[binCount_] = bin;
    return &sums_[binCount_++ * channelCount_];
  }
  // Appends a feature's non-empty histogram bins. `entries` points to its bin 0 in channel 0.
  void appendHistogramBins(const PackedGradientPair* entries, uint32_t binCount, size_t channelStride);
  // Assigns the leaf's sum minus the appended bins to the most frequent bin, which sparse storage omits.
  void insertMostFrequentBin();
  // Merges the bins between consecutive `thresholdBins`, each of which is the first bin of a right child.
  void mergeBins(std::span<const uint32_t> thresholdBins);

  SplitInfo findFeatureSplit();

  // In real units. A valid split has a higher gain.
  double getMinGain() const { return minGain_; }
  // In quantized units.
  double getParentGain() const { return parentGain_; }

 private:
  struct ScanResult {
    // The sum of the children's gains, in quantized units.
    double childGain = 0;
    // The index in bins_ of the left child's last bin.
    size_t lastLeftIndex = 0;
    bool missingLeft = false;
    PackedGradientPair leftSum = 0;
  };
  struct Constraints {
    SplitEvaluator evaluator;
    double minChildHessian = 0;
  };
  template <bool kIsUnconstrained>
  ScanResult scanBins(size_t begin, size_t end, const PackedGradientPair* missingSums,
                      const Constraints& constraints);
  ScanResult findBestPrefix(size_t begin, size_t end, const PackedGradientPair* missingSums,
                            const Constraints& constraints);
  SplitInfo findNumericalSplit();
  SplitInfo findCategoricalSplit();
  void sortCategories();
  SplitInfo toSplitInfo(const ScanResult& result) const;

  const GrowerState& state_;
  uint32_t leaf_ = 0;
  uint32_t feature_ = 0;
  size_t channelCount_ = 1;
  Constraints constraints_;
  double parentGain_ = 0;
  double minGain_ = 0;

  size_t binCount_ = 0;
  // [binCount_]: the non-empty bins.
  Buffer<uint32_t> bins_;
  // [binCount_][channelCount_], in the leaf's quantized units.
  Buffer<PackedGradientPair> sums_;
  // [channelCount_]
  std::vector<PackedGradientPair> runningSums_;
  // For categorical splits: the indices of the eligible bins in sorted order, and copies of bins_ and sums_.
  std::vector<uint32_t> sortedIndices_;
  std::vector<PackedGradientPair> unsortedSums_;
  std::vector<uint32_t> unsortedBins_;
};

}  // namespace tabboost
