// Histogram-based split finding with branch and bound. A SIMD pass computes an upper bound on each feature's
// gain. SplitEnumerator, which applies L1 regularization, row counts and constraints, then runs only on the
// features whose bound can exceed the best split so far.

#include <algorithm>
#include <utility>

#include "grow/histogram_split_finder_base.h"
#include "grow/split_enumerator.h"
#include "grow/split_gain.h"

namespace tabboost {
namespace {

// Writes gainBounds[blocks.size() * kLanes]: for each feature, the maximum normalizedGain over the thresholds
// with HL * HR >= minHessianProduct, or 0 if there is none.
TABBOOST_KERNEL void computeGainBounds(const SimdGainEvaluator& evaluator,
                                       std::span<const FeatureBlock> blocks,
                                       const PackedGradientPair* histogram, float minHessianProduct,
                                       float* gainBounds) {
  const Float32x4 minProduct(minHessianProduct);
  for (const FeatureBlock& block : blocks) {
    Float32x4 maxGain(0);
    const auto updateMaxGain = [&](const SimdGainEvaluator::Candidate& candidate) {
      maxGain = xsimd::max(
          maxGain, candidate.normalizedGain & Float32x4((candidate.hessianProduct >= minProduct).data));
    };
    const auto isNumerical = (Int32x4(block.categoricalMask) & Int32x4(1, 2, 4, 8)) == 0;
    if (toBitmask(isNumerical) != 0) evaluator.forEachThreshold(block, histogram, false, updateMaxGain);
    if (toBitmask(isNumerical) != 0 && block.hasMissing)
      evaluator.forEachThreshold(block, histogram, true, updateMaxGain);
    if (block.categoricalMask != 0) {
      maxGain = xsimd::select(xsimd::batch_bool_cast<float>(isNumerical), maxGain,
                              evaluator.computeCategoricalUpperBound(block, histogram));
    }
    maxGain.store_unaligned(gainBounds);
    gainBounds += kLanes;
  }
}

TABBOOST_KERNEL size_t findMaxIndex(std::span<const double> values) {
  Float64x2 maxima(values.back());
  for (size_t i = 0; i + 1 < values.size(); i += 2)
    maxima = xsimd::max(maxima, Float64x2::load_unaligned(&values[i]));
  return static_cast<size_t>(std::ranges::find(values, std::max(maxima.get(0), maxima.get(1))) -
                             values.begin()) %
         values.size();
}

class HistogramSplitFinder final : public HistogramSplitFinderBase {
 public:
  using HistogramSplitFinderBase::HistogramSplitFinderBase;

  SplitInfo findBestSplit(uint32_t leaf, const CandidateFeatures& candidates, size_t worker) override {
    SplitEnumerator& enumerator = workspaces_[worker].enumerator;
    enumerator.beginLeaf(leaf);
    const std::span<double> upperBounds = computeScoreUpperBounds(leaf, candidates, workspaces_[worker]);

    BestSplit best;
    const auto evaluateFeature = [&](size_t index) {
      const uint32_t feature = candidates.features[index];
      const double tolerance = feature < best.split.feature ? kTieTolerance : -kTieTolerance;
      const double upperBound = std::exchange(upperBounds[index], kNoGain);
      if (upperBound == kNoGain || upperBound + tolerance * std::abs(upperBound) <= best.score) return;
      const SplitInfo split = findFeatureSplit(enumerator, leaf, feature);
      best.update(split, candidates.computeScore(index, split.gain));
    };
    // Starting with the highest bound prunes most other features.
    if (!upperBounds.empty()) evaluateFeature(findMaxIndex(upperBounds));
    const double cutoff = std::max(kNoGain, best.score - 2 * kTieTolerance * std::abs(best.score));
    for (size_t index = 0; index < upperBounds.size(); index++) {
      if (upperBounds[index] > cutoff) evaluateFeature(index);
    }
    evictHistogramIfNeeded(leaf);
    return best.split;
  }

 private:
  static constexpr double kNoGain = std::numeric_limits<double>::lowest();
  // A bound within this relative distance of the best score may be a tie, which the lower feature index wins.
  static constexpr double kTieTolerance = 1e-5;

  struct alignas(64) Workspace {
    SplitEnumerator enumerator;
    Buffer<double> upperBounds;
  };

  void allocateBuffers() override {
    while (workspaces_.size() < getState().pool.getConcurrency())
      workspaces_.push_back({SplitEnumerator(getState()), {}});
  }

  // HL >= m and HR >= m is equivalent to HL * HR >= m * (H - m). The factor 0.999 allows for rounding.
  void onBlocksReady(uint32_t leaf, const BlockRange& range) override {
    const double minHessian = getState().getMinChildHessian(leaf);
    const double minHessianProduct =
        std::max(1.0, 0.999 * minHessian * (getState().getLeafHessian(leaf) - minHessian));
    LeafHistogram& histogram = getHistogram(leaf);
    computeGainBounds(makeGainEvaluator(leaf), range.blocks, histogram.entries.data(),
                      static_cast<float>(minHessianProduct),
                      histogram.gainBounds.data() + range.firstBlock * kLanes);
  }

  SimdGainEvaluator makeGainEvaluator(uint32_t leaf) const {
    return {getState().getLeafSums(leaf)[0], getState().settings.l2 * getState().leaves[leaf].scale.hessian};
  }

  // Converts the leaf's normalized gain bounds to bounds on CandidateFeatures::computeScore, one per
  // candidate. A feature that cannot exceed the minimum gain gets kNoGain.
  std::span<double> computeScoreUpperBounds(uint32_t leaf, const CandidateFeatures& candidates,
                                            Workspace& workspace) const {
    const SimdGainEvaluator evaluator = makeGainEvaluator(leaf);
    const double gainUnit = getState().leaves[leaf].scale.getGainUnit();
    const double intercept = (evaluator.getBaseGain() - workspace.enumerator.getParentGain()) * gainUnit;
    const double slope = evaluator.getGainScale() * gainUnit;
    const double minNormalizedGain = std::max(0.0, (workspace.enumerator.getMinGain() - intercept) / slope);
    const float* gainBounds = getHistogram(leaf).gainBounds.data();

    const size_t featureCount = candidates.features.size();
    workspace.upperBounds.reset(featureCount);
    double* upperBounds = workspace.upperBounds.data();
    for (size_t index = 0; index < featureCount; index++) {
      const double normalizedGain = gainBounds[getBinMatrix().getLaneIndex(candidates.features[index])];
      upperBounds[index] = normalizedGain > minNormalizedGain ? intercept + slope * normalizedGain : kNoGain;
    }
    for (size_t index = 0; index < candidates.noise.size(); index++) {
      if (upperBounds[index] > kNoGain)
        upperBounds[index] = candidates.computeScore(index, upperBounds[index]);
    }
    return {upperBounds, featureCount};
  }

  SplitInfo findFeatureSplit(SplitEnumerator& enumerator, uint32_t leaf, uint32_t feature) const {
    const uint32_t binCount = getState().data.features[feature]->getBinCount();
    enumerator.beginFeature(feature, binCount);
    enumerator.appendHistogramBins(
        getHistogram(leaf).entries.data() + getBinMatrix().getHistogramOffset(feature), binCount,
        getBinMatrix().getHistogramSize());
    enumerator.insertMostFrequentBin();
    return enumerator.findFeatureSplit();
  }

  // [threadCount]
  std::vector<Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<SplitFinder> makeHistogramSplitFinder(const GrowerState& state) {
  return std::make_unique<HistogramSplitFinder>(state);
}

}  // namespace tabboost
