// XGBoost's exact greedy and approximate (sketch) split finding, on pre-sorted column blocks. A block omits
// the rows in its feature's most frequent bin (missing, or a dominant value such as 0), so those are never
// visited. Applying a split partitions the leaf's range of each block stably, which keeps it sorted.

#include <algorithm>
#include <numeric>

#include "features/quantile_sketch.h"
#include "grow/per_feature_split_finder.h"

namespace tabboost {
namespace {

struct ColumnEntry {
  uint32_t bin;
  uint32_t sampleIndex;
};

class ExactSplitFinder final : public PerFeatureSplitFinder {
 public:
  explicit ExactSplitFinder(const GrowerState& state)
      : PerFeatureSplitFinder(state), columnBlocks_(state.data.features.size()) {}

  void beginTree(std::span<const uint32_t> features) override {
    const RowSample& sample = getState().quantizer.getSample();
    features_.assign(features.begin(), features.end());
    sampleIndexByRow_.assign(getState().data.trainRowCount, kUnsampled);
    for (uint32_t sampleIndex = 0; sampleIndex < sample.rows.size(); sampleIndex++)
      sampleIndexByRow_[sample.rows[sampleIndex]] = sampleIndex;
    goesRight_.resize(sample.rows.size());
    scratchBuffers_.resize(getState().pool.getConcurrency());
    for (Buffer<ColumnEntry>& scratch : scratchBuffers_) scratch.reset(sample.rows.size());
    leafRanges_.assign(1, std::vector<RowPartition::Range>(columnBlocks_.size()));
    forEachFeature(sample.rows.size(), [&](uint32_t feature, size_t) {
      ColumnBlock& block = columnBlocks_[feature];
      if (block.sorted.empty()) sortColumn(feature);
      block.sampled.clear();
      for (const ColumnEntry entry : block.sorted) {
        if (sampleIndexByRow_[entry.sampleIndex] != kUnsampled)
          block.sampled.push_back({entry.bin, sampleIndexByRow_[entry.sampleIndex]});
      }
      leafRanges_[0][feature] = {0, static_cast<uint32_t>(block.sampled.size())};
      if (usesSketch(feature)) proposeThresholds(feature);
    });
  }

  void onLeafSplit(uint32_t left, uint32_t right) override {
    leafRanges_.emplace_back();
    if (getState().leaves[left].isSplittable || getState().leaves[right].isSplittable) {
      for (const uint32_t sampleIndex : getState().getSampleIndices(left)) goesRight_[sampleIndex] = 0;
      for (const uint32_t sampleIndex : getState().getSampleIndices(right)) goesRight_[sampleIndex] = 1;
      leafRanges_[right].resize(columnBlocks_.size());
      forEachFeature(getState().getSampleIndices(left).size() + getState().getSampleIndices(right).size(),
                     [&](uint32_t feature, size_t worker) {
                       RowPartition::Range& range = leafRanges_[left][feature];
                       const uint32_t middle =
                           range.begin +
                           partitionEntries(
                               {columnBlocks_[feature].sampled.data() + range.begin, range.size()},
                               scratchBuffers_[worker].data());
                       leafRanges_[right][feature] = {middle, std::exchange(range.end, middle)};
                     });
    }
    for (const uint32_t child : {left, right}) {
      if (!getState().leaves[child].isSplittable) releaseLeaf(child);
    }
  }

  void releaseLeaf(uint32_t leaf) override { leafRanges_[leaf] = std::vector<RowPartition::Range>(); }

 private:
  static constexpr uint32_t kUnsampled = UINT32_MAX;

  struct ColumnBlock {
    // All training rows, sorted by bin; here sampleIndex holds the row index.
    std::vector<ColumnEntry> sorted;
    // The current tree's rows, sorted by leaf and then bin.
    std::vector<ColumnEntry> sampled;
    // The sketch's candidate thresholds for the current tree.
    std::vector<uint32_t> thresholdBins;
  };

  template <class Visit>
  void forEachFeature(size_t rowCount, const Visit& visit) {
    const size_t featuresPerTask = std::max<size_t>(ceilDiv(4096, rowCount + 1), features_.size() / 64);
    getState().pool.parallelForBlocks(features_.size(), featuresPerTask,
                                      [&](size_t begin, size_t end, size_t worker) {
                                        for (size_t index = begin; index < end; index++)
                                          visit(features_[index], worker);
                                      });
  }

  bool usesSketch(uint32_t feature) const {
    return getState().settings.method == SplitMethod::Sketch &&
           getState().data.features[feature]->binType == BinType::Ranks;
  }

  void sortColumn(uint32_t index) {
    const Feature& feature = *getState().data.features[index];
    std::vector<uint32_t> binOffsets(feature.getBinCount() + 1);
    feature.column.forEachNonDefault(0, sampleIndexByRow_.size(),
                                     [&](uint32_t, uint32_t bin) { binOffsets[bin + 1]++; });
    std::partial_sum(binOffsets.begin(), binOffsets.end(), binOffsets.begin());
    std::vector<ColumnEntry>& sorted = columnBlocks_[index].sorted;
    sorted.resize(binOffsets.back());
    feature.column.forEachNonDefault(0, sampleIndexByRow_.size(), [&](uint32_t row, uint32_t bin) {
      sorted[binOffsets[bin]++] = {bin, row};
    });
  }

  // The global proposal of the weighted quantile sketch: once per tree, at equal steps of the hessian sum.
  void proposeThresholds(uint32_t feature) {
    ColumnBlock& block = columnBlocks_[feature];
    const uint32_t mostFrequentBin = getState().data.features[feature]->column.getMostFrequentBin();
    std::vector<WeightedValue> bins;
    double omittedHessian = getHessian(getState().getLeafSums(0)[0]);
    for (const ColumnEntry entry : block.sampled) {
      const double hessian = getHessian(getState().quantizer.getChannel(0)[entry.sampleIndex]);
      omittedHessian -= hessian;
      if (entry.bin == kMissingBin) continue;
      if (bins.empty() || bins.back().value != entry.bin) bins.push_back({static_cast<double>(entry.bin), 0});
      bins.back().weight += hessian;
    }
    if (mostFrequentBin != kMissingBin && omittedHessian > 0) {
      bins.insert(std::ranges::lower_bound(bins, mostFrequentBin, {}, &WeightedValue::value),
                  {static_cast<double>(mostFrequentBin), omittedHessian});
    }
    block.thresholdBins.clear();
    const QuantileSketch sketch = QuantileSketch::fromValues(bins, getState().settings.sketchQuantileCount);
    for (const QuantileSketch::Entry& entry : sketch.getEntries())
      block.thresholdBins.push_back(static_cast<uint32_t>(entry.value) + 1);
  }

  TABBOOST_KERNEL uint32_t partitionEntries(std::span<ColumnEntry> entries, ColumnEntry* rightEntries) const {
    const uint8_t* goesRight = goesRight_.data();
    size_t rightCount = 0;
    for (size_t i = 0; i < entries.size(); i++) {
      const ColumnEntry entry = entries[i];
      entries[i - rightCount] = entry;
      rightEntries[rightCount] = entry;
      rightCount += goesRight[entry.sampleIndex];
    }
    std::copy_n(rightEntries, rightCount, entries.data() + (entries.size() - rightCount));
    return static_cast<uint32_t>(entries.size() - rightCount);
  }

  TABBOOST_KERNEL void accumulateBins(uint32_t leaf, uint32_t feature, SplitEnumerator& enumerator,
                                      size_t /*worker*/) override {
    const RowPartition::Range range = leafRanges_[leaf][feature];
    const ColumnEntry* entries = columnBlocks_[feature].sampled.data();
    const GradientQuantizer& quantizer = getState().quantizer;
    enumerator.beginFeature(feature, range.size());
    for (size_t first = range.begin, last = first; first < range.end; first = last) {
      while (last < range.end && entries[last].bin == entries[first].bin) last++;
      PackedGradientPair* binSums = enumerator.appendBin(entries[first].bin);
      for (size_t channel = 0; channel < quantizer.getChannelCount(); channel++) {
        PackedGradientPair total = 0;
        for (size_t i = first; i < last; i++) total += quantizer.getChannel(channel)[entries[i].sampleIndex];
        binSums[channel] = total;
      }
    }
    enumerator.insertMostFrequentBin();
    if (usesSketch(feature)) enumerator.mergeBins(columnBlocks_[feature].thresholdBins);
  }

  std::vector<ColumnBlock> columnBlocks_;
  std::vector<uint32_t> features_;
  std::vector<uint32_t> sampleIndexByRow_;
  std::vector<uint8_t> goesRight_;
  std::vector<Buffer<ColumnEntry>> scratchBuffers_;
  // [leaf][feature]: the leaf's range of ColumnBlock::sampled. Empty for a released leaf.
  std::vector<std::vector<RowPartition::Range>> leafRanges_;
};

}  // namespace

std::unique_ptr<SplitFinder> makeExactSplitFinder(const GrowerState& state) {
  return std::make_unique<ExactSplitFinder>(state);
}

}  // namespace tabboost
