#include "api/inspect/splits.h"

#include <algorithm>

#include "api/inspect/single_column.h"
#include "features/quantile_sketch.h"
#include "grow/split_enumerator.h"

namespace tabboost::api {

SplitsInspection inspectSplits(const SplitsQuery& query) {
  const Buffer<float> gradients = copyToPaddedBuffer<float>(query.gradients);
  const Buffer<float> hessians = copyToPaddedBuffer<float>(query.hessians);
  const auto feature =
      std::make_shared<const Feature>(binNumericalColumn(query.values, {.useRankBins = true}));
  const std::vector<uint32_t> rows = makeIndexRange(query.values.size());

  const BinnedData data{{feature}, rows.size(), rows.size(), {}};
  GrowSettings settings;
  settings.l2 = query.l2;
  ThreadPool pool;
  GrowerState state{data, settings, pool, {}, {}, {LeafState{}}, {0}};
  const RowSample sample{rows, true, nullptr, false, {gradients.data(), 0}, {hessians.data(), 0}, 1};
  state.leaves[0].scale = state.quantizer.quantizeSample(sample, false, pool, state.leafSums.data());
  std::vector<PackedGradientPair> histogram(feature->getBinCount());
  const std::vector<uint32_t> rowBins = getRowBins(*feature, rows.size());
  for (const uint32_t row : rows) histogram[rowBins[row]] += state.quantizer.getChannel(0)[row];

  // With only the two children as its bins, the enumerator evaluates exactly one split.
  SplitEnumerator enumerator(state);
  enumerator.beginLeaf(0);
  const auto computeSplitGain = [&](uint32_t thresholdBin, PackedGradientPair leftSum) {
    enumerator.beginFeature(0, 2);
    *enumerator.appendBin(thresholdBin) = leftSum;
    *enumerator.appendBin(thresholdBin + 1) = state.leafSums[0] - leftSum;
    return enumerator.findFeatureSplit().gain;
  };
  SplitsInspection result;
  PackedGradientPair prefixSum = 0;
  for (uint32_t bin = 1; bin + 1 < feature->getBinCount(); bin++) {
    prefixSum += histogram[bin];
    result.thresholds.push_back(
        computeMidpointThreshold(feature->binValues[bin - 1], feature->binValues[bin]));
    result.missingLeftGains.push_back(computeSplitGain(bin, prefixSum + histogram[kMissingBin]));
    result.missingRightGains.push_back(computeSplitGain(bin, prefixSum));
    result.gains.push_back(std::max(result.missingLeftGains.back(), result.missingRightGains.back()));
  }
  return result;
}

BinsInspection inspectBins(const std::vector<double>& values, uint32_t maxBins) {
  const Feature feature = binNumericalColumn(values, {.maxBins = std::min(maxBins, kMaxValueBins)});
  BinsInspection result{feature.binValues, getRowBins(feature, values.size())};
  // The last edge is DBL_MAX, which is not a threshold.
  if (!result.thresholds.empty()) result.thresholds.pop_back();
  return result;
}

SketchInspection inspectSketch(const std::vector<double>& values, const std::vector<double>& weights,
                               uint32_t intervalCount) {
  const Feature feature = binNumericalColumn(values, {.useRankBins = true});
  std::vector<WeightedValue> distinct;
  for (const double value : feature.binValues) distinct.push_back({value, 0});
  const std::vector<uint32_t> rowBins = getRowBins(feature, values.size());
  for (size_t row = 0; row < rowBins.size(); row++) {
    if (rowBins[row] != kMissingBin) distinct[rowBins[row] - 1].weight += weights[row];
  }
  const QuantileSketch sketch = QuantileSketch::fromValues(distinct, intervalCount);
  SketchInspection result{.totalWeight = sketch.getTotalWeight()};
  for (const QuantileSketch::Entry& entry : sketch.getEntries()) {
    result.entries.push_back({entry.value, entry.minRank, entry.maxRank});
    const auto next = std::ranges::upper_bound(feature.binValues, entry.value);
    if (next != feature.binValues.end())
      result.thresholds.push_back(computeMidpointThreshold(entry.value, *next));
  }
  return result;
}

}  // namespace tabboost::api
