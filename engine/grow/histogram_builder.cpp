#include "grow/histogram_builder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "grow/histogram_kernels.h"

namespace tabboost {
namespace {

// Fewer histogram additions than this finish before another thread could start.
constexpr uint64_t kMinParallelAdditions = 12'000;

void clearEntries(PackedGradientPair* entries, size_t count) {
  std::memset(entries, 0, count * sizeof(PackedGradientPair));
}

void appendSubranges(std::vector<BlockRange>& subranges, const BlockRange& range, size_t subrangeCount) {
  const size_t step = ceilDiv(range.blocks.size(), subrangeCount);
  for (size_t offset = 0; offset < range.blocks.size(); offset += step)
    subranges.push_back(range.getSubrange(offset, std::min(step, range.blocks.size() - offset)));
}

}  // namespace

void HistogramBuilder::beginTree(std::span<const uint32_t> features) {
  const BinnedData& data = state_.data;
  const RowSample& sample = state_.quantizer.getSample();
  featureMask_.assign(features.size() < data.features.size() ? data.features.size() : 0, 0);
  for (size_t i = 0; !featureMask_.empty() && i < features.size(); i++) featureMask_[features[i]] = 1;
  binMatrix_ = &data.binMatrix;
  if (!sample.hasAllRows || !featureMask_.empty()) {
    sampledMatrix_.copySubset(data.binMatrix, data.features, sample.rows, featureMask_, state_.pool);
    binMatrix_ = &sampledMatrix_;
  }
  partitionBlocks();
}

void HistogramBuilder::partitionBlocks() {
  groupRanges_.clear();
  reductionTasks_.clear();
  accumulationTasks_.clear();
  for (const FeatureGroup& group : binMatrix_->getGroups()) {
    if (group.blockBegin == group.blockEnd) continue;
    const auto blocks =
        std::span(binMatrix_->getBlocks()).subspan(group.blockBegin, group.blockEnd - group.blockBegin);
    groupRanges_.push_back({&group, blocks, group.blockBegin});
  }
  for (const BlockRange& range : groupRanges_) {
    const size_t tasksPerGroup = ceilDiv(state_.pool.getConcurrency(), groupRanges_.size());
    appendSubranges(reductionTasks_, range, tasksPerGroup);
    appendSubranges(accumulationTasks_, range, range.group->isSparse ? 1 : tasksPerGroup);
  }
}

void HistogramBuilder::buildBlocks(Target target, const Target* sibling) {
  const size_t threadCount = state_.pool.getConcurrency();
  const LeafState& leaf = state_.leaves[target.leaf];
  const bool isUnsampledRoot = leaf.depth == 0 && binMatrix_ != &sampledMatrix_;
  const PackedGradientPair* sparseHistogram =
      isUnsampledRoot ? state_.quantizer.getSample().sparseRootHistogram : nullptr;
  // Row parallelism needs a histogram per thread and a reduction, so it requires many rows and few groups.
  if (sparseHistogram == nullptr && threadCount > 1 && groupRanges_.size() < 4 * threadCount &&
      countAdditions(leaf.range.size()) > kMinParallelAdditions + 8 * getChannelSize()) {
    buildRowParallel(target, sibling);
  } else {
    buildFeatureParallel(target, sibling, sparseHistogram);
  }
}

// Worker 0 accumulates into the target, and each other worker into its own histogram. These are then reduced.
void HistogramBuilder::buildRowParallel(Target target, const Target* sibling) {
  ThreadPool& pool = state_.pool;
  const auto sampleIndices = state_.getSampleIndices(target.leaf);
  const size_t channelCount = state_.quantizer.getChannelCount();
  const size_t channelSize = getChannelSize();
  threadHistograms_.resize(pool.getConcurrency());
  for (size_t worker = 0; worker < threadHistograms_.size(); worker++) {
    threadHistograms_[worker].isUsed = false;
    if (worker > 0) threadHistograms_[worker].entries.reset(getEntryCount());
  }
  const size_t rowsPerTask =
      std::min<size_t>(8192, roundUp(ceilDiv(sampleIndices.size(), 32 * pool.getConcurrency()), 64));
  pool.parallelForBlocks(sampleIndices.size(), rowsPerTask, [&](size_t begin, size_t end, size_t worker) {
    PackedGradientPair* histogram = worker == 0 ? target.histogram : threadHistograms_[worker].entries.data();
    if (!std::exchange(threadHistograms_[worker].isUsed, true)) clearEntries(histogram, getEntryCount());
    for (size_t channel = 0; channel < channelCount; channel++) {
      for (const BlockRange& range : groupRanges_) {
        accumulateRows(range, sampleIndices.subspan(begin, end - begin), state_.quantizer.getChannel(channel),
                       histogram + channel * channelSize);
      }
    }
  });
  if (!std::exchange(threadHistograms_[0].isUsed, false)) clearEntries(target.histogram, getEntryCount());

  pool.parallelFor(reductionTasks_.size(), [&](size_t task, size_t) {
    const BlockRange& range = reductionTasks_[task];
    for (const ThreadHistogram& partial : threadHistograms_) {
      for (size_t channel = 0; partial.isUsed && channel < channelCount; channel++) {
        const size_t offset = channel * channelSize + range.getHistogramBegin();
        addEntries(target.histogram + offset, &partial.entries[offset], range.getEntryCount());
      }
    }
    finalizeBlocks(range, target, sibling);
  });
}

// `sparseHistogram`, if not null, already holds channel 0 of the sparse groups.
void HistogramBuilder::buildFeatureParallel(Target target, const Target* sibling,
                                            const PackedGradientPair* sparseHistogram) {
  ThreadPool& pool = state_.pool;
  const auto sampleIndices = state_.getSampleIndices(target.leaf);
  const size_t channelCount = state_.quantizer.getChannelCount();
  const size_t channelSize = getChannelSize();
  const auto buildRange = [&](const BlockRange& range) {
    const uint32_t begin = range.getHistogramBegin();
    const uint32_t entryCount = range.getEntryCount();
    const bool isPrecomputed = sparseHistogram != nullptr && range.group->isSparse;
    if (isPrecomputed) std::copy_n(sparseHistogram + begin, entryCount, target.histogram + begin);
    for (size_t channel = isPrecomputed ? 1 : 0; channel < channelCount; channel++) {
      PackedGradientPair* histogram = target.histogram + channel * channelSize;
      clearEntries(histogram + begin, entryCount);
      accumulateRows(range, sampleIndices, state_.quantizer.getChannel(channel), histogram);
    }
    finalizeBlocks(range, target, sibling);
  };
  if (estimateCost(sampleIndices.size()) * channelCount < kMinParallelAdditions ||
      pool.getConcurrency() == 1) {
    std::ranges::for_each(groupRanges_, buildRange);
  } else {
    pool.parallelFor(accumulationTasks_.size(),
                     [&](size_t task, size_t) { buildRange(accumulationTasks_[task]); });
  }
}

// Fills the most frequent bins, subtracts from the sibling and notifies the listener, one tile at a time.
void HistogramBuilder::finalizeBlocks(const BlockRange& range, Target target, const Target* sibling) {
  // Fits in the L1 cache.
  constexpr size_t kTileEntries = 2048;
  const size_t channelSize = getChannelSize();
  for (size_t begin = 0, end = 0; begin < range.blocks.size(); begin = end) {
    while (end < range.blocks.size() &&
           range.blocks[end].histogramOffset - range.blocks[begin].histogramOffset < kTileEntries)
      end++;
    const BlockRange tile = range.getSubrange(begin, end - begin);
    for (size_t channel = 0; channel < state_.quantizer.getChannelCount(); channel++) {
      for (const FeatureBlock& block : tile.blocks) {
        if (!block.needsMostFrequentBins) continue;
        fillMostFrequentBins(block, state_.data.features, state_.getLeafSums(target.leaf)[channel],
                             target.histogram + channel * channelSize);
      }
      if (sibling == nullptr) continue;
      const size_t offset = channel * channelSize + tile.getHistogramBegin();
      subtractEntries(sibling->histogram + offset, target.histogram + offset, tile.getEntryCount());
    }
    if (state_.leaves[target.leaf].isSplittable) listener_.onBlocksReady(target.leaf, tile);
    if (sibling != nullptr) listener_.onBlocksReady(sibling->leaf, tile);
  }
}

}  // namespace tabboost
