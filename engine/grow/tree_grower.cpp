#include "grow/tree_grower.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "grow/tree_pruning.h"

namespace tabboost {
namespace {

std::unique_ptr<SplitFinder> makeSplitFinder(const GrowerState& state) {
  if (state.settings.growth == GrowthPolicy::Oblivious) return makeObliviousSplitFinder(state);
  if (state.settings.method == SplitMethod::Histogram) return makeHistogramSplitFinder(state);
  if (state.settings.method == SplitMethod::Direct) return makeDirectSplitFinder(state);
  return makeExactSplitFinder(state);
}

}  // namespace

TreeGrower::TreeGrower(const BinnedData& data, const GrowSettings& settings, ThreadPool& pool)
    : state_{data, settings, pool, {}, {}, {}, {}},
      splitFinder_(makeSplitFinder(state_)),
      columnSampler_(data.features, settings),
      scheduler_(settings, tree_) {}

const TreeStructure& TreeGrower::growTree(const RowSample& sample, Random random,
                                          std::span<const float> gainMovingAverage, double noiseScale) {
  const GrowSettings& settings = state_.settings;
  samplerWorkspaces_.resize(state_.pool.getConcurrency());
  initializeRoot(sample);
  if (state_.leaves[0].isSplittable && !state_.data.features.empty()) {
    const double noiseStdDev =
        noiseScale * settings.splitNoise * std::sqrt(state_.quantizer.getExpectedNullGain());
    splitFinder_->beginTree(columnSampler_.sampleTreeFeatures(random, gainMovingAverage, noiseStdDev));
    if (tree_.isOblivious) {
      growOblivious();
    } else {
      growByPriority();
    }
  }
  if (settings.pruneGain > 0) pruneTree(tree_, settings.pruneGain);
  return tree_;
}

void TreeGrower::initializeRoot(const RowSample& sample) {
  const GrowSettings& settings = state_.settings;
  tree_.splits.clear();
  tree_.leafBounds.assign(1, {});
  tree_.isOblivious = settings.growth == GrowthPolicy::Oblivious;
  leafCount_ = 1;
  state_.leafSums.resize(sample.outputCount + (settings.countRowsExactly ? 1 : 0));
  state_.leaves.assign(1, {});
  state_.leaves[0].range.end = static_cast<uint32_t>(sample.rows.size());
  state_.leaves[0].scale =
      state_.quantizer.quantizeSample(sample, settings.countRowsExactly, state_.pool, state_.leafSums.data());
  state_.partition.reset(0, sample.rows.size(), sample.hasAllRows ? nullptr : sample.rows.data(),
                         state_.pool);
  updateSplittable(0);
}

// Large leaves are expanded one at a time, with parallel inner loops; small leaves get one thread each.
void TreeGrower::growByPriority() {
  const size_t threadCount = state_.pool.getConcurrency();
  for (scheduler_.beginTree(evaluateLeaf(0, 0)); !scheduler_.isTreeComplete();) {
    const size_t meanLeafRows = state_.quantizer.getSample().rows.size() / tree_.getLeafCount();
    if (threadCount > 1 && scheduler_.getReadyCount() >= threadCount &&
        splitFinder_->prefersLeafParallelism(meanLeafRows)) {
      expandLeavesInParallel();
    } else {
      expandNextLeaf(0);
    }
  }
}

void TreeGrower::growOblivious() {
  for (uint32_t depth = 0; depth < state_.settings.maxDepth; depth++) {
    SplitInfo split = splitFinder_->findBestSplit(
        0, columnSampler_.sampleLeafFeatures(0, state_.leaves[0], samplerWorkspaces_[0]), 0);
    if (split.gain == 0) return;
    const auto levelSize = static_cast<uint32_t>(tree_.getLeafCount());
    split.gain /= levelSize;
    for (uint32_t leaf = 0; leaf < levelSize; leaf++) {
      tree_.splits.push_back({leaf, split});
      tree_.leafBounds.emplace_back();
      applySplit(leaf, addRightChild(leaf, split.feature), split, 0);
    }
  }
}

// No thread waits for a leaf: once one finds none ready, the others finish their current leaf and return too.
void TreeGrower::expandLeavesInParallel() {
  const size_t maxExpansions = std::min<size_t>(leafCount_ + 64, state_.settings.maxLeaves);
  // The per-leaf arrays must not be reallocated while other threads read them.
  reserveLeaves(leafCount_ + maxExpansions);
  std::atomic<size_t> expansionCount = 0;
  state_.pool.parallelFor(state_.pool.getConcurrency(), [&](size_t, size_t worker) {
    while (expansionCount++ < maxExpansions) {
      if (!expandNextLeaf(worker)) expansionCount = maxExpansions;
    }
  });
}

bool TreeGrower::expandNextLeaf(size_t worker) {
  std::unique_lock lock(mutex_);
  const std::optional<SpeculativeScheduler::NodeId> node = scheduler_.pop();
  if (!node) return false;
  const ExpandEntry parent = scheduler_.getEntry(*node);
  const uint32_t rightLeaf = addRightChild(parent.leaf, parent.split.feature);
  lock.unlock();
  applySplit(parent.leaf, rightLeaf, parent.split, worker);
  const ExpandEntry left = evaluateLeaf(parent.leaf, worker);
  const ExpandEntry right = evaluateLeaf(rightLeaf, worker);
  lock.lock();
  scheduler_.pushChildren(*node, left, right);
  return true;
}

ExpandEntry TreeGrower::evaluateLeaf(uint32_t leafIndex, size_t worker) {
  const LeafState& leaf = state_.leaves[leafIndex];
  if (!leaf.isSplittable) return {leafIndex, {}, leaf.bounds};
  std::unique_lock lock(mutex_);
  const CandidateFeatures candidates =
      columnSampler_.sampleLeafFeatures(leafIndex, leaf, samplerWorkspaces_[worker]);
  lock.unlock();
  const SplitInfo split = splitFinder_->findBestSplit(leafIndex, candidates, worker);
  if (split.gain == 0) splitFinder_->releaseLeaf(leafIndex);
  return {leafIndex, split, leaf.bounds};
}

void TreeGrower::reserveLeaves(size_t leafCount) {
  if (leafCount <= state_.leaves.size()) return;
  state_.leaves.resize(leafCount);
  state_.leafSums.resize(leafCount * state_.quantizer.getChannelCount());
  splitFinder_->reserveLeaves(leafCount);
}

uint32_t TreeGrower::addRightChild(uint32_t left, uint32_t feature) {
  const uint32_t right = leafCount_++;
  reserveLeaves(leafCount_);
  LeafState& leaf = state_.leaves[left];
  leaf.depth++;
  leaf.isSplittable = false;
  leaf.isRequantized = false;
  state_.leaves[right] = leaf;
  state_.leaves[right].pathHash =
      static_cast<uint32_t>(Random::mixBits(uint64_t{leaf.pathHash} << 32 | leaf.depth));
  columnSampler_.onLeafSplit(left, feature);
  return right;
}

void TreeGrower::applySplit(uint32_t left, uint32_t right, const SplitInfo& split, size_t worker) {
  const GrowSettings& settings = state_.settings;
  std::vector<LeafState>& leaves = state_.leaves;
  // Children at maxDepth need their rows partitioned only for monotone bounds.
  const bool isBelowMaxDepth = leaves[left].depth < settings.maxDepth;
  if (isBelowMaxDepth || !settings.monotone.empty()) {
    const BinColumn& column = state_.data.features[split.feature]->column;
    leaves[right].range.begin = state_.partition.splitRange(
        leaves[left].range, split, column, splitFinder_->getSampleBins(split.feature), state_.pool, worker);
    leaves[left].range.end = leaves[right].range.begin;
    computeChildSums(left, right, split);
    updateMonotoneBounds(left, right, split);
  }
  if (isBelowMaxDepth) {
    updateSplittable(left);
    updateSplittable(right);
  }
  splitFinder_->onLeafSplit(left, right);
}

// Where the split has no sum for a channel, sums the smaller child's rows and subtracts for the larger child.
void TreeGrower::computeChildSums(uint32_t left, uint32_t right, const SplitInfo& split) {
  const bool isLeftSmaller = state_.leaves[left].range.size() < state_.leaves[right].range.size();
  for (size_t channel = 0; channel < state_.quantizer.getChannelCount(); channel++) {
    const PackedGradientPair parentSum = state_.getLeafSums(left)[channel];
    PackedGradientPair leftSum = split.leftSum;
    if (channel > 0 || leftSum == 0) {
      const PackedGradientPair smallerSum =
          state_.quantizer.sumGradientPairs(state_.getSampleIndices(isLeftSmaller ? left : right), channel);
      leftSum = isLeftSmaller ? smallerSum : parentSum - smallerSum;
    }
    state_.getLeafSums(left)[channel] = leftSum;
    state_.getLeafSums(right)[channel] = parentSum - leftSum;
  }
}

// Monotone constraints: the midpoint of the children's leaf weights bounds both subtrees.
void TreeGrower::updateMonotoneBounds(uint32_t left, uint32_t right, const SplitInfo& split) {
  const int direction = state_.getMonotoneDirection(split.feature);
  if (direction == 0) return;
  double midpoint = 0;
  for (const uint32_t child : {left, right}) {
    const PackedGradientPair sum = state_.getLeafSums(child)[0];
    const QuantizationScale scale = state_.leaves[child].scale;
    midpoint += state_.makeSplitEvaluator(child).computeLeafWeight(getGradient(sum), getHessian(sum)) *
                scale.hessian / scale.gradient / 2;
  }
  state_.leaves[direction > 0 ? left : right].bounds.upper = midpoint;
  state_.leaves[direction > 0 ? right : left].bounds.lower = midpoint;
}

// Also requantizes a splittable leaf whose gradient pairs have low precision.
void TreeGrower::updateSplittable(uint32_t leafIndex) {
  LeafState& leaf = state_.leaves[leafIndex];
  const auto sampleIndices = state_.getSampleIndices(leafIndex);
  const auto hasSufficientHessian = [&] {
    return state_.getLeafHessian(leafIndex) >= 2 * state_.getMinChildHessian(leafIndex);
  };
  leaf.isSplittable = leaf.range.size() >= 2 * state_.settings.minLeafRows && hasSufficientHessian();
  if (!leaf.isSplittable || leaf.depth == 0 || !state_.quantizer.hasLowPrecision(sampleIndices)) return;
  const std::scoped_lock lock(mutex_);
  leaf.scale = state_.quantizer.requantizeRows(sampleIndices, state_.pool, state_.getLeafSums(leafIndex));
  leaf.isRequantized = true;
  leaf.isSplittable = hasSufficientHessian() && !state_.quantizer.hasLowPrecision(sampleIndices);
}

}  // namespace tabboost
