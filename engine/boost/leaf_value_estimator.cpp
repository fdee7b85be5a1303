#include "boost/leaf_value_estimator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd.h"
#include "grow/split_gain.h"

namespace tabboost {
namespace {

constexpr size_t kLeafSumRowsPerTask = 16384;
// Adjacent rows often share a leaf. Separate accumulators break the store-to-load dependency between them.
constexpr size_t kAccumulatorsPerLeaf = kLanes;

}  // namespace

struct LeafValueEstimator::EstimationInput : LeafAssignment {
  const ScoreUpdater& scoreUpdater;
  std::span<const float> weights;
  bool isUnweighted;
};

TABBOOST_KERNEL void LeafValueEstimator::sumRows(const EstimationInput& input,
                                                 const ScoreUpdater& scoreUpdater, size_t output,
                                                 size_t begin, size_t end, LeafSums* sums) {
  const float* gradients = scoreUpdater.getGradients()[output];
  const float* hessians = scoreUpdater.getHessians()[output];
  const float* weights = input.weights.data();
  const uint32_t* leafIndices = input.leafIndices;
  const auto addRow = [=](size_t row, size_t accumulator, Float64x2 pair, double weight) {
    LeafSums& sum = (sums + leafIndices[row] * kAccumulatorsPerLeaf)[accumulator];
    (Float64x2::load_aligned(&sum.gradient) + pair).store_aligned(&sum.gradient);
    sum.weight += weight;
  };
  const auto addBatches = [&](const auto& getWeight) {
    for (; begin + kLanes <= end; begin += kLanes) {
      const Float32x4 gradient = Float32x4::load_unaligned(gradients + begin);
      const Float32x4 hessian = Float32x4::load_unaligned(hessians + begin);
      const Float32x4 low = shuffleLanes<0, 4, 1, 5>(gradient, hessian);
      const Float32x4 high = shuffleLanes<2, 6, 3, 7>(gradient, hessian);
      const std::array pairs{widenLow(low), widenHigh(low), widenLow(high), widenHigh(high)};
      for (size_t lane = 0; lane < kLanes; lane++) {
        addRow(begin + lane, lane, pairs[lane] * getWeight(begin + lane), getWeight(begin + lane));
      }
    }
  };
  if (input.isUnweighted) {
    addBatches([](size_t) { return 1.0; });
  } else {
    addBatches([=](size_t row) { return double{weights[row]}; });
  }
  for (; begin < end; begin++)
    addRow(begin, 0, Float64x2(gradients[begin], hessians[begin]) * double{weights[begin]}, weights[begin]);
}

// Blocks have a fixed size and are reduced in order, so rounding does not depend on the thread count.
void LeafValueEstimator::sumLeaves(const EstimationInput& input, const ScoreUpdater& scoreUpdater,
                                   size_t output) {
  const size_t leafCount = input.tree.getLeafCount();
  const size_t blockSize =
      std::max(std::min(kLeafSumRowsPerTask, input.weights.size() / 64 * kLanes), 128 * leafCount);
  blockSums_.resize(ceilDiv(input.weights.size(), blockSize) * leafCount * kAccumulatorsPerLeaf);
  pool_.parallelForBlocks(input.weights.size(), blockSize, [&](size_t begin, size_t end, size_t) {
    LeafSums* sums = &blockSums_[begin / blockSize * leafCount * kAccumulatorsPerLeaf];
    std::fill_n(sums, leafCount * kAccumulatorsPerLeaf, LeafSums{});
    sumRows(input, scoreUpdater, output, begin, end, sums);
  });
  leafSums_.assign(leafCount, {});
  for (size_t first = 0; first < blockSums_.size(); first += leafCount * kAccumulatorsPerLeaf) {
    for (size_t i = 0; i < leafCount * kAccumulatorsPerLeaf; i++) {
      leafSums_[i / kAccumulatorsPerLeaf].gradient += blockSums_[first + i].gradient;
      leafSums_[i / kAccumulatorsPerLeaf].hessian += blockSums_[first + i].hessian;
      leafSums_[i / kAccumulatorsPerLeaf].weight += blockSums_[first + i].weight;
    }
  }
}

std::vector<float> LeafValueEstimator::getLeafCovers() const {
  std::vector<float> covers(leafSums_.size());
  std::ranges::transform(leafSums_, covers.begin(),
                         [](const LeafSums& sums) { return static_cast<float>(sums.weight); });
  return covers;
}

std::vector<double> LeafValueEstimator::computeLeafValues(const LeafAssignment& assignment,
                                                          const ScoreUpdater& scoreUpdater,
                                                          std::span<const float> weights, bool isUnweighted) {
  const EstimationInput input{assignment, scoreUpdater, weights, isUnweighted};
  std::vector<double> leafValues(input.tree.getLeafCount() * input.outputCount);
  applyNewtonStep(input, scoreUpdater, leafValues);
  if (settings_.lineSearch == LineSearch::Tree) {
    lineSearchPerTree(input, leafValues);
  } else if (loss_.needsLeafRenewal()) {
    lineSearchPerLeaf(input, leafValues);
  } else if (settings_.newtonSteps > 1 && !loss_.hasUnitHessians()) {
    iterateNewtonSteps(input, leafValues);
  }
  return leafValues;
}

// Newton's method safeguarded by bisection, because it can overshoot and oscillate. The sign of each step
// brackets the optimum, and a step that leaves the bracket is replaced by its midpoint.
void LeafValueEstimator::iterateNewtonSteps(const EstimationInput& input, std::vector<double>& leafValues) {
  std::vector<MonotoneBounds> brackets(leafValues.size());
  for (size_t i = 0; i < leafValues.size(); i++)
    (leafValues[i] > 0 ? brackets[i].lower : brackets[i].upper) = 0;
  for (size_t step = 1; step < settings_.newtonSteps; step++) {
    const std::vector<double> previousValues = leafValues;
    computeTrialGradients(input, leafValues);
    applyNewtonStep(input, *trialScores_, leafValues);
    bool hasConverged = true;
    for (size_t i = 0; i < leafValues.size(); i++) {
      if (leafValues[i] == previousValues[i]) continue;
      auto& [lower, upper] = brackets[i];
      (leafValues[i] > previousValues[i] ? lower : upper) = previousValues[i];
      if (leafValues[i] <= lower || leafValues[i] >= upper) leafValues[i] = (lower + upper) / 2;
      // Convergence is quadratic: the remaining error is about the square of the step.
      hasConverged &= std::abs(leafValues[i] - previousValues[i]) < 0.03;
    }
    if (hasConverged) return;
  }
}

// One step from `leafValues`, at which `scoreUpdater` holds the gradients. L1 and L2 regularization apply to
// the resulting value, not to the step.
void LeafValueEstimator::applyNewtonStep(const EstimationInput& input, const ScoreUpdater& scoreUpdater,
                                         std::vector<double>& leafValues) {
  const double maxDeltaStep =
      loss_.getMaxDeltaStep() > 0 ? loss_.getMaxDeltaStep() : std::numeric_limits<double>::max();
  for (size_t i = 0; i < input.outputCount; i++) {
    sumLeaves(input, scoreUpdater, input.firstOutput + i);
    for (size_t leaf = 0; leaf < leafSums_.size(); leaf++) {
      double& value = leafValues[leaf * input.outputCount + i];
      const SplitEvaluator evaluator{settings_.l1, settings_.l2, input.tree.leafBounds[leaf]};
      value =
          std::clamp(evaluator.computeLeafWeight(leafSums_[leaf].gradient - leafSums_[leaf].hessian * value,
                                                 leafSums_[leaf].hessian),
                     -maxDeltaStep, maxDeltaStep);
    }
  }
}

void LeafValueEstimator::lineSearchPerLeaf(const EstimationInput& input, std::vector<double>& leafValues) {
  std::vector<uint32_t> leafEnds(input.tree.getLeafCount() + 1);
  for (size_t row = 0; row < input.weights.size(); row++)
    leafEnds[input.leafIndices[row] + 1] += input.weights[row] > 0 ? 1 : 0;
  std::partial_sum(leafEnds.begin(), leafEnds.end(), leafEnds.begin());
  std::vector<uint32_t> rows(leafEnds.back());
  for (uint32_t row = 0; row < input.weights.size(); row++) {
    if (input.weights[row] > 0) rows[leafEnds[input.leafIndices[row]]++] = row;
  }
  pool_.parallelFor(leafValues.size(), [&](size_t index, size_t) {
    const size_t leaf = index / input.outputCount;
    const size_t output = input.firstOutput + index % input.outputCount;
    const uint32_t first = leaf == 0 ? 0 : leafEnds[leaf - 1];
    const auto leafRows = std::span(rows).subspan(first, leafEnds[leaf] - first);
    const double step = leafRows.empty() ? 0
                                         : loss_.computeOptimalLeafValue(
                                               output, input.scoreUpdater.getScores()[output], leafRows,
                                               input.isUnweighted ? nullptr : input.weights.data());
    leafValues[index] =
        std::clamp(step, input.tree.leafBounds[leaf].lower, input.tree.leafBounds[leaf].upper);
  });
}

void LeafValueEstimator::computeTrialGradients(const EstimationInput& input,
                                               std::span<const double> leafValues) {
  if (!trialScores_)
    trialScores_.emplace(input.scoreUpdater.getRowCount(), input.scoreUpdater.getOutputCount());
  trialScores_->copyScoresFrom(input.scoreUpdater);
  trialScores_->addLeafValues(input.leafIndices, leafValues, input.firstOutput, input.outputCount, pool_);
  trialScores_->computeGradients(loss_, {input.weights, 0, input.isUnweighted}, {}, pool_);
}

// Friedman (2001), Algorithm 1: leaf values are the mean pseudo-residuals times one multiplier per tree. The
// loss is convex in the multiplier, so bisection finds the root of its derivative.
void LeafValueEstimator::lineSearchPerTree(const EstimationInput& input, std::vector<double>& leafValues) {
  std::vector<double> direction(leafValues.size());
  for (size_t i = 0; i < input.outputCount; i++) {
    sumLeaves(input, input.scoreUpdater, input.firstOutput + i);
    for (size_t leaf = 0; leaf < leafSums_.size(); leaf++) {
      direction[leaf * input.outputCount + i] =
          SplitEvaluator{settings_.l1, settings_.l2, input.tree.leafBounds[leaf]}.computeLeafWeight(
              leafSums_[leaf].gradient, leafSums_[leaf].weight);
    }
  }
  double maxMagnitude = 0;
  for (const double value : direction) maxMagnitude = std::max(maxMagnitude, std::abs(value));
  const double maxMultiplier = loss_.getMaxDeltaStep() > 0 ? loss_.getMaxDeltaStep() / maxMagnitude : 1e30;
  const auto isDecreasingAt = [&](double multiplier) {
    std::ranges::transform(direction, leafValues.begin(), [=](double value) { return value * multiplier; });
    computeTrialGradients(input, leafValues);
    double derivative = 0;
    for (size_t i = 0; i < input.outputCount; i++) {
      sumLeaves(input, *trialScores_, input.firstOutput + i);
      for (size_t leaf = 0; leaf < leafSums_.size(); leaf++)
        derivative += leafSums_[leaf].gradient * direction[leaf * input.outputCount + i];
    }
    return derivative < 0;
  };
  double lower = 0;
  double upper = std::min(1.0, maxMultiplier);
  while (upper < maxMultiplier && isDecreasingAt(upper))
    std::tie(lower, upper) = std::pair(upper, std::min(4 * upper, maxMultiplier));
  for (int iteration = 0; iteration < 100 && upper - lower > 1e-6 * upper; iteration++) {
    const double middle = (lower + upper) / 2;
    (isDecreasingAt(middle) ? lower : upper) = middle;
  }
}

}  // namespace tabboost
