#include "grow/split_enumerator.h"

#include <algorithm>

#include "base/sort.h"
#include "features/bin_edges.h"

namespace tabboost {
namespace {

// A split gain below this fraction of the parent's gain is rounding error.
constexpr double kRelativeGainTolerance = 1e-11;
// Up to this many categories, splits are one-vs-rest, like LightGBM's max_cat_to_onehot.
constexpr size_t kMaxOneHotCategories = 4;

}  // namespace

void SplitEnumerator::beginLeaf(uint32_t leaf) {
  leaf_ = leaf;
  channelCount_ = state_.quantizer.getChannelCount();
  runningSums_.resize(channelCount_);
  constraints_ = {state_.makeSplitEvaluator(leaf), state_.getMinChildHessian(leaf)};
  parentGain_ = 0;
  for (size_t channel = 0; channel < state_.quantizer.getOutputCount(); channel++) {
    const double gradient = getGradient(state_.getLeafSums(leaf)[channel]);
    const double hessian = getHessian(state_.getLeafSums(leaf)[channel]);
    parentGain_ += constraints_.evaluator.computeGain(
        gradient, hessian, constraints_.evaluator.computeLeafWeight(gradient, hessian));
  }
  minGain_ = std::max(state_.settings.minSplitGain, kRelativeGainTolerance * std::abs(parentGain_) *
                                                        state_.leaves[leaf].scale.getGainUnit());
}

void SplitEnumerator::beginFeature(uint32_t feature, size_t maxBinCount) {
  feature_ = feature;
  binCount_ = 0;
  bins_.reset(maxBinCount + 1);
  sums_.reset(multiplyChecked(maxBinCount + 1, channelCount_));
}

TABBOOST_KERNEL void SplitEnumerator::appendHistogramBins(const PackedGradientPair* entries,
                                                          uint32_t binCount, size_t channelStride) {
  uint32_t* bins = bins_.data();
  PackedGradientPair* sums = sums_.data();
  const size_t channelCount = channelCount_;
  size_t count = 0;
  for (uint32_t bin = 0; bin < binCount; bin++) {
    bins[count] = bin;
    sums[count * channelCount] = entries[bin * kLanes];
    count += entries[bin * kLanes] != 0 ? 1 : 0;
  }
  for (size_t channel = 1; channel < channelCount; channel++) {
    for (size_t i = 0; i < count; i++)
      sums[i * channelCount + channel] = entries[channel * channelStride + bins[i] * kLanes];
  }
  binCount_ = count;
}

TABBOOST_KERNEL void SplitEnumerator::insertMostFrequentBin() {
  for (size_t channel = 0; channel < channelCount_; channel++) {
    PackedGradientPair remainder = state_.getLeafSums(leaf_)[channel];
    for (size_t i = 0; i < binCount_; i++) remainder -= sums_[i * channelCount_ + channel];
    runningSums_[channel] = remainder;
  }
  if (runningSums_[0] == 0) return;
  const uint32_t mostFrequentBin = state_.data.features[feature_]->column.getMostFrequentBin();
  const auto index =
      static_cast<size_t>(std::lower_bound(bins_.data(), &bins_[binCount_], mostFrequentBin) - bins_.data());
  std::copy_backward(&bins_[index], &bins_[binCount_], &bins_[binCount_ + 1]);
  std::copy_backward(&sums_[index * channelCount_], &sums_[binCount_ * channelCount_],
                     &sums_[(binCount_ + 1) * channelCount_]);
  bins_[index] = mostFrequentBin;
  std::ranges::copy(runningSums_, &sums_[index * channelCount_]);
  binCount_++;
}

void SplitEnumerator::mergeBins(std::span<const uint32_t> thresholdBins) {
  const size_t unmergedCount = std::exchange(binCount_, 0);
  for (size_t i = 0, thresholdIndex = 0; i < unmergedCount; i++) {
    while (thresholdIndex < thresholdBins.size() && thresholdBins[thresholdIndex] <= bins_[i])
      thresholdIndex++;
    // A merged bin takes the index of the last bin before the next threshold.
    const uint32_t end = thresholdIndex < thresholdBins.size()
                             ? thresholdBins[thresholdIndex]
                             : state_.data.features[feature_]->getBinCount();
    const uint32_t bin = bins_[i] == kMissingBin ? kMissingBin : end - 1;
    const bool isMerged = binCount_ > 0 && bins_[binCount_ - 1] == bin;
    PackedGradientPair* sums = isMerged ? &sums_[(binCount_ - 1) * channelCount_] : appendBin(bin);
    for (size_t channel = 0; channel < channelCount_; channel++)
      sums[channel] = (isMerged ? sums[channel] : 0) + sums_[i * channelCount_ + channel];
  }
}

// Evaluates each prefix of bins_[begin, end) as the left child, plus `missingSums` if that is not null.
// kIsUnconstrained means one channel, l1 = 0 and no monotone constraints.
template <bool kIsUnconstrained>
TABBOOST_KERNEL SplitEnumerator::ScanResult SplitEnumerator::scanBins(size_t begin, size_t end,
                                                                      const PackedGradientPair* missingSums,
                                                                      const Constraints& constraints) {
  const size_t channelCount = kIsUnconstrained ? 1 : channelCount_;
  const size_t outputCount = kIsUnconstrained ? 1 : state_.quantizer.getOutputCount();
  const int direction = kIsUnconstrained ? 0 : state_.getMonotoneDirection(feature_);
  const SplitEvaluator evaluator = constraints.evaluator;
  const double minChildHessian = constraints.minChildHessian;
  const double totalHessian = state_.getLeafHessian(leaf_);
  const PackedGradientPair* leafSums = state_.getLeafSums(leaf_);
  const PackedGradientPair* sums = sums_.data();
  PackedGradientPair singleSum = 0;
  PackedGradientPair* left = kIsUnconstrained ? &singleSum : runningSums_.data();
  for (size_t channel = 0; channel < channelCount; channel++)
    left[channel] = missingSums != nullptr ? missingSums[channel] : 0;

  ScanResult best{parentGain_, end, false, 0};
  for (size_t i = begin; i < end; i++) {
    double leftHessian = 0;
    for (size_t channel = 0; channel < channelCount; channel++)
      left[channel] += sums[i * channelCount + channel];
    for (size_t channel = 0; channel < outputCount; channel++) leftHessian += getHessian(left[channel]);
    if (leftHessian < minChildHessian) continue;
    if (totalHessian - leftHessian < minChildHessian) break;
    if (channelCount > outputCount &&
        std::min(left[outputCount], leafSums[outputCount] - left[outputCount]) < state_.settings.minLeafRows)
      continue;
    double childGain = 0;
    bool isMonotone = true;
    for (size_t channel = 0; channel < outputCount; channel++) {
      const PackedGradientPair right = leafSums[channel] - left[channel];
      const double leftGradient = getGradient(left[channel]);
      const double rightGradient = getGradient(right);
      if constexpr (kIsUnconstrained) {
        childGain = computeUnconstrainedChildGain(leftGradient, leftHessian, rightGradient,
                                                  totalHessian - leftHessian, evaluator.l2);
      } else {
        const double leftWeight = evaluator.computeLeafWeight(leftGradient, getHessian(left[channel]));
        const double rightWeight = evaluator.computeLeafWeight(rightGradient, getHessian(right));
        isMonotone &= direction * (rightWeight - leftWeight) >= 0;
        childGain += evaluator.computeGain(leftGradient, getHessian(left[channel]), leftWeight) +
                     evaluator.computeGain(rightGradient, getHessian(right), rightWeight);
      }
    }
    if (childGain > best.childGain && isMonotone) best = {childGain, i, missingSums != nullptr, left[0]};
  }
  return best;
}

SplitEnumerator::ScanResult SplitEnumerator::findBestPrefix(size_t begin, size_t end,
                                                            const PackedGradientPair* missingSums,
                                                            const Constraints& constraints) {
  const bool isUnconstrained =
      channelCount_ == 1 && constraints.evaluator.l1 == 0 && state_.settings.monotone.empty();
  return isUnconstrained ? scanBins<true>(begin, end, missingSums, constraints)
                         : scanBins<false>(begin, end, missingSums, constraints);
}

SplitInfo SplitEnumerator::toSplitInfo(const ScanResult& result) const {
  SplitInfo split;
  const double gain = (result.childGain - parentGain_) * state_.leaves[leaf_].scale.getGainUnit();
  split.gain = gain > minGain_ ? gain : 0;
  split.feature = feature_;
  split.leftSum = result.leftSum;
  return split;
}

SplitInfo SplitEnumerator::findFeatureSplit() {
  if (binCount_ < 2) return {};
  return state_.data.features[feature_]->isUnordered() ? findCategoricalSplit() : findNumericalSplit();
}

SplitInfo SplitEnumerator::findNumericalSplit() {
  const Feature& feature = *state_.data.features[feature_];
  const bool hasMissing = bins_[0] == kMissingBin;
  ScanResult result = findBestPrefix(hasMissing ? 1 : 0, binCount_, nullptr, constraints_);
  if (hasMissing) {
    const ScanResult missingLeftResult = findBestPrefix(1, binCount_, sums_.data(), constraints_);
    if (missingLeftResult.childGain > result.childGain) result = missingLeftResult;
  }
  SplitInfo split = toSplitInfo(result);
  if (split.gain == 0) return split;
  // If the leaf has no missing values, the default direction is the child with the larger hessian.
  split.missingLeft =
      hasMissing ? result.missingLeft
                 : getHessian(result.leftSum) > getHessian(state_.getLeafSums(leaf_)[0] - result.leftSum);

  const uint32_t lastLeftBin = bins_[result.lastLeftIndex];
  if (result.lastLeftIndex + 1 == binCount_) {
    split.thresholdBin = feature.getBinCount();
    split.threshold = std::numeric_limits<double>::max();
  } else if (feature.binType == BinType::Ranks) {
    const uint32_t firstRightBin =
        state_.settings.method == SplitMethod::Sketch ? lastLeftBin + 1 : bins_[result.lastLeftIndex + 1];
    split.threshold =
        computeMidpointThreshold(feature.binValues[lastLeftBin - 1], feature.binValues[firstRightBin - 1]);
    split.thresholdBin =
        1 + static_cast<uint32_t>(std::ranges::upper_bound(feature.binValues, split.threshold) -
                                  feature.binValues.begin());
  } else {
    // Use the midpoint of the empty bins between the children, or 0 if that is one of their edges.
    split.thresholdBin = (lastLeftBin + 1 + bins_[result.lastLeftIndex + 1]) / 2;
    if (feature.binValues[lastLeftBin - 1] <= 0 &&
        feature.binValues[bins_[result.lastLeftIndex + 1] - 2] >= 0) {
      const auto edge = std::ranges::lower_bound(feature.binValues, 0.0);
      if (*edge == 0 && feature.binType == BinType::Ranges)
        split.thresholdBin = static_cast<uint32_t>(edge - feature.binValues.begin()) + 2;
    }
    split.threshold = feature.binValues[split.thresholdBin - 2];
  }
  return split;
}

// Fisher (1958): the optimal subset is a prefix of the categories sorted by G / H. With several outputs,
// sorts by the output with the highest gain from one leaf per category.
void SplitEnumerator::sortCategories() {
  const double smoothing = state_.settings.categories.smoothing * state_.leaves[leaf_].scale.hessian;
  const auto computeGain = [&](PackedGradientPair sum) {
    return computeUnconstrainedGain(getGradient(sum), getHessian(sum), smoothing);
  };
  size_t sortOutput = 0;
  double maxGain = 0;
  for (size_t channel = 0;
       state_.quantizer.getOutputCount() > 1 && channel < state_.quantizer.getOutputCount(); channel++) {
    double gain = -computeGain(state_.getLeafSums(leaf_)[channel]);
    for (size_t i = 0; i < binCount_; i++) gain += computeGain(sums_[i * channelCount_ + channel]);
    if (gain > maxGain) std::tie(maxGain, sortOutput) = std::pair(gain, channel);
  }
  const double minCategoryHessian =
      state_.estimateHessian(leaf_, state_.settings.categories.minCategoryRows) /
      static_cast<double>(state_.quantizer.getOutputCount());
  std::array<float, kMaxRankedKeys> sortKeys{};
  std::array<uint32_t, kMaxRankedKeys> binIndices;
  size_t eligibleCount = 0;
  for (uint32_t i = 0; i < binCount_; i++) {
    const PackedGradientPair sum = sums_[i * channelCount_ + sortOutput];
    sortKeys[eligibleCount] = static_cast<float>(getGradient(sum) / (getHessian(sum) + smoothing));
    binIndices[eligibleCount] = i;
    eligibleCount += getHessian(sum) >= minCategoryHessian ? 1 : 0;
  }
  const auto ranks = computeRanks(sortKeys, eligibleCount);
  sortedIndices_.resize(eligibleCount);
  for (size_t i = 0; i < eligibleCount; i++) sortedIndices_[ranks[i]] = binIndices[i];
  unsortedBins_.assign(bins_.data(), &bins_[binCount_]);
  unsortedSums_.assign(sums_.data(), &sums_[binCount_ * channelCount_]);
}

SplitInfo SplitEnumerator::findCategoricalSplit() {
  SplitInfo best;
  const auto evaluateSubsets = [&](size_t begin, size_t end, const Constraints& constraints) {
    const ScanResult result = findBestPrefix(begin, end, nullptr, constraints);
    SplitInfo split = toSplitInfo(result);
    if (split.gain <= best.gain) return;
    split.isCategorical = true;
    for (size_t i = begin; i <= result.lastLeftIndex; i++) split.leftBins.set(bins_[i]);
    split.missingLeft = split.leftBins[kMissingBin];
    best = split;
  };
  if (state_.data.features[feature_]->binValues.size() <= kMaxOneHotCategories) {
    for (size_t i = 0; i < binCount_; i++) evaluateSubsets(i, i + 1, constraints_);
    return best;
  }
  const CategoricalSplitSettings& settings = state_.settings.categories;
  Constraints constraints = constraints_;
  constraints.evaluator.l2 += settings.extraL2 * state_.leaves[leaf_].scale.hessian;
  constraints.minChildHessian =
      std::max(constraints.minChildHessian, state_.estimateHessian(leaf_, settings.minChildRows));
  sortCategories();
  const size_t maxLeftCount = std::min(settings.maxLeftCategories, (sortedIndices_.size() + 1) / 2);
  for (const bool isDescending : {false, true}) {
    binCount_ = 0;
    for (size_t i = 0; i < maxLeftCount; i++) {
      const uint32_t binIndex = sortedIndices_[isDescending ? sortedIndices_.size() - 1 - i : i];
      std::copy_n(&unsortedSums_[binIndex * channelCount_], channelCount_,
                  appendBin(unsortedBins_[binIndex]));
    }
    evaluateSubsets(0, binCount_, constraints);
  }
  return best;
}

}  // namespace tabboost
