// Split finding without stored histograms, for deep trees: the cost of a leaf is proportional to its rows and
// candidate features, not to the number of bins.

#include <array>
#include <bit>

#include "grow/per_feature_split_finder.h"

namespace tabboost {
namespace {

class DirectSplitFinder final : public PerFeatureSplitFinder {
 public:
  using PerFeatureSplitFinder::PerFeatureSplitFinder;

  void beginTree(std::span<const uint32_t> /*features*/) override {
    histograms_.resize(getState().pool.getConcurrency());
    for (std::vector<PackedGradientPair>& histogram : histograms_)
      histogram.resize((kMaxValueBins + 1) * getState().quantizer.getChannelCount());
  }
  void onLeafSplit(uint32_t /*left*/, uint32_t /*right*/) override {}
  void releaseLeaf(uint32_t /*leaf*/) override {}

  SplitInfo findBestSplit(uint32_t leaf, const CandidateFeatures& candidates, size_t worker) override {
    const auto sampleIndices = getState().getSampleIndices(leaf);
    const GradientQuantizer& quantizer = getState().quantizer;
    const size_t channelCount = quantizer.getChannelCount();
    rows_.reset(sampleIndices.size());
    rowPairs_.reset(multiplyChecked(sampleIndices.size(), channelCount));
    for (size_t i = 0; i < sampleIndices.size(); i++) rows_[i] = quantizer.getSample().rows[sampleIndices[i]];
    for (size_t channel = 0; channel < channelCount; channel++) {
      const PackedGradientPair* gradientPairs = quantizer.getChannel(channel);
      for (size_t i = 0; i < sampleIndices.size(); i++)
        rowPairs_[i * channelCount + channel] = gradientPairs[sampleIndices[i]];
    }
    return isPure() ? SplitInfo{} : PerFeatureSplitFinder::findBestSplit(leaf, candidates, worker);
  }

 private:
  // Whether gradient / hessian is the same for every row, so that no split has a gain.
  bool isPure() const {
    const size_t channelCount = getState().quantizer.getChannelCount();
    for (size_t i = 1; i < rows_.size(); i++) {
      for (size_t channel = 0; channel < getState().quantizer.getOutputCount(); channel++) {
        const PackedGradientPair first = rowPairs_[channel];
        const PackedGradientPair other = rowPairs_[i * channelCount + channel];
        if (int64_t{getGradient(first)} * getHessian(other) !=
            int64_t{getGradient(other)} * getHessian(first))
          return false;
      }
    }
    return true;
  }

  TABBOOST_KERNEL void accumulateBins(uint32_t /*leaf*/, uint32_t feature, SplitEnumerator& enumerator,
                                      size_t worker) override {
    constexpr size_t kChunkRows = 256;
    const size_t channelCount = getState().quantizer.getChannelCount();
    const BinColumn& column = getState().data.features[feature]->column;
    PackedGradientPair* histogram = histograms_[worker].data();
    std::array<uint64_t, 4> nonEmptyBins{};
    std::array<uint32_t, kChunkRows> bins;
    for (size_t first = 0; first < rows_.size(); first += kChunkRows) {
      const size_t count = std::min(kChunkRows, rows_.size() - first);
      column.gatherBins({&rows_[first], count}, bins.data());
      const PackedGradientPair* pairs = &rowPairs_[first * channelCount];
      for (size_t i = 0; i < count; i++) nonEmptyBins[bins[i] / 64] |= uint64_t{1} << (bins[i] % 64);
      for (size_t channel = 0; channel < channelCount; channel++) {
        for (size_t i = 0; i < count; i++)
          histogram[bins[i] * channelCount + channel] += pairs[i * channelCount + channel];
      }
    }
    enumerator.beginFeature(feature, kMaxValueBins + 1);
    for (uint32_t word = 0; word < nonEmptyBins.size(); word++) {
      for (uint64_t remainingBits = nonEmptyBins[word]; remainingBits != 0;
           remainingBits &= remainingBits - 1) {
        const uint32_t bin = word * 64 + static_cast<uint32_t>(std::countr_zero(remainingBits));
        PackedGradientPair* binSums = enumerator.appendBin(bin);
        for (size_t channel = 0; channel < channelCount; channel++)
          binSums[channel] = std::exchange(histogram[bin * channelCount + channel], 0);
      }
    }
  }

  // The current leaf's rows, and their gradient pairs as [row][channel].
  Buffer<uint32_t> rows_;
  Buffer<PackedGradientPair> rowPairs_;
  // [thread][bin][channel]; all zero between features.
  std::vector<std::vector<PackedGradientPair>> histograms_;
};

}  // namespace

std::unique_ptr<SplitFinder> makeDirectSplitFinder(const GrowerState& state) {
  return std::make_unique<DirectSplitFinder>(state);
}

}  // namespace tabboost
