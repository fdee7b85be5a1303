// Split finding for oblivious (symmetric) trees. All leaves of a level share one split, so the gain of each
// threshold is summed over the level's leaves and outputs. As in CatBoost, noise is added to the square root
// of that sum: once to choose each feature's threshold, and again to choose the feature.

#include <algorithm>

#include "base/simd_random.h"
#include "grow/histogram_split_finder_base.h"
#include "grow/split_gain.h"

namespace tabboost {
namespace {

// Sums over a level for one feature block; both arrays are [thresholdBin][lane]. For entry i, the children's
// gain is baseGain + gains[i], and the squared norm of their leaf weights is baseNorm + norms[i].
struct ThresholdSums {
  float* gains = nullptr;
  // Null unless GrowSettings::useCosineScore is set.
  float* norms = nullptr;
  float baseGain = 0;
  float baseNorm = 0;
};

void addToBin(float* sums, uint32_t bin, Float32x4 addend) {
  (Float32x4::load_unaligned(sums + bin * kLanes) + addend).store_unaligned(sums + bin * kLanes);
}

// `unitRatio` converts the leaf's quantized gain unit to the root's.
TABBOOST_KERNEL void accumulateLeafGains(PackedGradientPair leafSum, double l2, float unitRatio,
                                         const FeatureBlock& block, const PackedGradientPair* histogram,
                                         bool missingRight, ThresholdSums sums) {
  const SimdGainEvaluator evaluator(leafSum, l2);
  const Float32x4 gainScale(static_cast<float>(evaluator.getGainScale()) * unitRatio);
  const Float32x4 clampedL2(static_cast<float>(std::clamp(l2, 0.25, 1e18)));
  evaluator.forEachThreshold(
      block, histogram, missingRight, [&](const SimdGainEvaluator::Candidate& candidate) {
        addToBin(sums.gains, candidate.thresholdBin, candidate.normalizedGain * gainScale);
        if (sums.norms == nullptr) return;
        const Float32x4 leftNorm =
            computeSquaredNorm(static_cast<float>(getGradient(leafSum)) - candidate.rightGradient,
                               static_cast<float>(getHessian(leafSum)) - candidate.rightHessian, clampedL2);
        const Float32x4 rightNorm =
            computeSquaredNorm(candidate.rightGradient, candidate.rightHessian, clampedL2);
        addToBin(sums.norms, candidate.thresholdBin, (leftNorm + rightNorm) * unitRatio);
      });
}

struct BestThresholds {
  std::array<float, kLanes> scores;
  // 0 for a lane without a valid threshold.
  std::array<float, kLanes> bins;
};

// For each feature of a block, finds the best threshold bin in [beginBins, endBins).
TABBOOST_KERNEL BestThresholds findBestThresholds(ThresholdSums sums, uint32_t binCount, Float32x4 beginBins,
                                                  Float32x4 endBins, float noiseStdDev, Random random) {
  SimdRandom simdRandom(random);
  Float32x4 bestNoisyScores(std::numeric_limits<float>::lowest());
  Float32x4 bestScores(0);
  Float32x4 bestBins(0);
  for (uint32_t bin = 1; bin < binCount; bin++) {
    Float32x4 score = Float32x4::load_unaligned(sums.gains + bin * kLanes);
    if (sums.norms != nullptr) {
      score = (score + sums.baseGain) /
              xsimd::sqrt(Float32x4::load_unaligned(sums.norms + bin * kLanes) + sums.baseNorm);
    } else if (noiseStdDev > 0) {
      score = xsimd::sqrt(score + sums.baseGain);
    }
    const Float32x4 noisyScore =
        noiseStdDev > 0 ? score + simdRandom.nextApproximateNormal() * noiseStdDev : score;
    const Float32x4 bins(static_cast<float>(bin));
    const auto isBetter = (noisyScore > bestNoisyScores) & (bins >= beginBins) & (bins < endBins);
    bestNoisyScores = xsimd::select(isBetter, noisyScore, bestNoisyScores);
    bestScores = xsimd::select(isBetter, score, bestScores);
    bestBins = xsimd::select(isBetter, bins, bestBins);
  }
  BestThresholds best{};
  (bestScores + simdRandom.nextApproximateNormal() * noiseStdDev).store_unaligned(best.scores.data());
  bestBins.store_unaligned(best.bins.data());
  return best;
}

class ObliviousSplitFinder final : public HistogramSplitFinderBase {
 public:
  using HistogramSplitFinderBase::HistogramSplitFinderBase;

  void onLeafSplit(uint32_t left, uint32_t right) override {
    HistogramSplitFinderBase::onLeafSplit(left, right);
    evictHistogramIfNeeded(left);
    evictHistogramIfNeeded(right);
  }

  SplitInfo findBestSplit(uint32_t /*leaf*/, const CandidateFeatures& candidates,
                          size_t /*worker*/) override {
    const LevelTotals totals = computeLevelTotals();
    const std::vector<FeatureBlock>& blocks = getBinMatrix().getBlocks();
    candidateMask_.assign(blocks.size() * kLanes, 0);
    for (const uint32_t feature : candidates.features)
      candidateMask_[getBinMatrix().getLaneIndex(feature)] = 1;
    BestSplit best;
    for (size_t blockIndex = 0; blockIndex < blocks.size(); blockIndex++) {
      evaluateBlock(blockIndex, false, totals, candidates, best);
      if (blocks[blockIndex].hasMissing) evaluateBlock(blockIndex, true, totals, candidates, best);
    }
    std::ranges::fill(thresholdSums_, 0.0F);
    return best.split;
  }

 private:
  // The terms that do not depend on the threshold, in multiples of rootGainUnit_.
  struct LevelTotals {
    double parentGain = 0;
    double baseGain = 0;
    double baseNorm = 0;
  };

  // A leaf that is not splittable contributes its current gain and norm to every threshold.
  LevelTotals computeLevelTotals() const {
    const GrowerState& state = getState();
    LevelTotals totals;
    for (uint32_t leaf = 0; leaf < state.leaves.size(); leaf++) {
      const double l2 = state.makeSplitEvaluator(leaf).l2;
      const double unitRatio = getUnitRatio(leaf);
      const bool isSplittable = state.leaves[leaf].isSplittable;
      for (size_t output = 0; output < state.quantizer.getOutputCount(); output++) {
        const PackedGradientPair sum = state.getLeafSums(leaf)[output];
        if (sum == 0) continue;
        const double gain = computeUnconstrainedGain(getGradient(sum), getHessian(sum), l2);
        totals.parentGain += gain * unitRatio;
        totals.baseGain += (isSplittable ? SimdGainEvaluator(sum, l2).getBaseGain() : gain) * unitRatio;
        if (!isSplittable)
          totals.baseNorm += computeSquaredNorm<double>(getGradient(sum), getHessian(sum), l2) * unitRatio;
      }
    }
    return totals;
  }

  void evaluateBlock(size_t blockIndex, bool missingRight, const LevelTotals& totals,
                     const CandidateFeatures& candidates, BestSplit& best) {
    const FeatureBlock& block = getBinMatrix().getBlocks()[blockIndex];
    std::array<float, kLanes> beginBins{};
    std::array<float, kLanes> endBins{};
    for (size_t lane = 0; lane < kLanes; lane++) {
      if (candidateMask_[blockIndex * kLanes + lane] == 0) continue;
      const Feature& feature = *getState().data.features[block.features[lane]];
      beginBins[lane] = feature.hasMissing && !missingRight ? 1 : 2;
      endBins[lane] = feature.hasMissing || !missingRight ? static_cast<float>(feature.getBinCount()) : 0;
    }
    ThresholdSums sums = getThresholdSums(block, missingRight);
    sums.baseGain = static_cast<float>(totals.baseGain);
    sums.baseNorm = std::max(static_cast<float>(totals.baseNorm), 1e-20F);
    const BestThresholds thresholds =
        findBestThresholds(sums, block.binCount, Float32x4::load_unaligned(beginBins.data()),
                           Float32x4::load_unaligned(endBins.data()),
                           static_cast<float>(candidates.noiseStdDev / std::sqrt(rootGainUnit_)),
                           candidates.random.forkStream(2 * blockIndex + (missingRight ? 1 : 0)));
    const GrowSettings& settings = getState().settings;
    for (size_t lane = 0; lane < kLanes; lane++) {
      const auto bin = static_cast<uint32_t>(thresholds.bins[lane]);
      if (bin == 0) continue;
      const Feature& feature = *getState().data.features[block.features[lane]];
      SplitInfo split;
      split.feature = block.features[lane];
      // Bin 1 separates missing from present values. Its children are swapped to keep the threshold finite.
      split.thresholdBin = bin == 1 ? feature.getBinCount() : bin;
      split.missingLeft = bin != 1 && !missingRight;
      split.threshold = feature.binValues[split.thresholdBin - 2];
      split.gain = (sums.gains[bin * kLanes + lane] + totals.baseGain - totals.parentGain) * rootGainUnit_;
      // The cosine score ignores the L2 penalty, so its best split may have a gain <= 0.
      if (settings.useCosineScore && settings.minSplitGain == 0)
        split.gain = std::max(split.gain, std::numeric_limits<double>::min());
      if (split.gain > settings.minSplitGain) best.update(split, thresholds.scores[lane]);
    }
  }

  void allocateBuffers() override {
    thresholdSums_.assign((getState().settings.useCosineScore ? 4 : 2) * getBinMatrix().getHistogramSize(),
                          0);
    rootGainUnit_ = getState().leaves[0].scale.getGainUnit();
  }

  void onBlocksReady(uint32_t leaf, const BlockRange& range) override {
    const double l2 = getState().makeSplitEvaluator(leaf).l2;
    const auto unitRatio = static_cast<float>(getUnitRatio(leaf));
    for (size_t output = 0; output < getState().quantizer.getOutputCount(); output++) {
      const PackedGradientPair sum = getState().getLeafSums(leaf)[output];
      const PackedGradientPair* histogram =
          getHistogram(leaf).entries.data() + output * getBinMatrix().getHistogramSize();
      for (const FeatureBlock& block : range.blocks) {
        accumulateLeafGains(sum, l2, unitRatio, block, histogram, false, getThresholdSums(block, false));
        if (block.hasMissing)
          accumulateLeafGains(sum, l2, unitRatio, block, histogram, true, getThresholdSums(block, true));
      }
    }
  }

  // 1 unless the leaf or one of its ancestors was requantized.
  double getUnitRatio(uint32_t leaf) const {
    return getState().leaves[leaf].scale.getGainUnit() / rootGainUnit_;
  }

  ThresholdSums getThresholdSums(const FeatureBlock& block, bool missingRight) {
    const size_t channelSize = getBinMatrix().getHistogramSize();
    float* gains = &thresholdSums_[(missingRight ? channelSize : 0) + block.histogramOffset];
    return {gains, getState().settings.useCosineScore ? gains + 2 * channelSize : nullptr};
  }

  // [gains, norms][missing left, missing right][histogram entry]
  std::vector<float> thresholdSums_;
  // By RowMajorBinMatrix::getLaneIndex.
  std::vector<uint8_t> candidateMask_;
  double rootGainUnit_ = 1;
};

}  // namespace

std::unique_ptr<SplitFinder> makeObliviousSplitFinder(const GrowerState& state) {
  return std::make_unique<ObliviousSplitFinder>(state);
}

}  // namespace tabboost
