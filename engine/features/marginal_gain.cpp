#include "features/marginal_gain.h"

#include <algorithm>
#include <numeric>

#include "base/simd.h"
#include "base/sort.h"
#include "features/binning.h"

namespace tabboost {
namespace {

constexpr size_t kMaxRows = 8192;
constexpr size_t kRowsPerRun = 64;
// The best gain of an uninformative feature rarely exceeds this multiple of the target variance.
constexpr double kNoiseGain = 12;
// A dominant feature has more than this fraction of the summed gains.
constexpr double kMinGainFraction = 0.02;

// A sample of runs of consecutive rows. Each row adds to one output: 1 to its class for multiclass, else its
// first target to the only output.
struct TargetSample {
  std::vector<uint32_t> runStarts;
  std::vector<uint32_t> outputs;
  std::vector<double> values;
  std::vector<double> totals;
  double variance = 0;

  size_t getOutputCount() const { return totals.size(); }
};

TargetSample sampleTargets(const DataSpec& dataSpec, const MetaInfo& metaInfo) {
  const bool areClasses = dataSpec.task == Task::Multiclass;
  TargetSample sample{.runStarts = sampleEvenly(makeIndexRange(ceilDiv(metaInfo.rowCount, kRowsPerRun)),
                                                kMaxRows / kRowsPerRun),
                      .totals = std::vector<double>(areClasses ? dataSpec.classes.size() : 1)};
  double sumOfSquares = 0;
  for (uint32_t& start : sample.runStarts) {
    start *= kRowsPerRun;
    for (size_t row = start; row < std::min(metaInfo.rowCount, start + kRowsPerRun); row++) {
      sample.outputs.push_back(areClasses ? static_cast<uint32_t>(metaInfo.targets[row]) : 0);
      // Subtract the first target, to avoid cancellation when the mean is large.
      const double value =
          sample.values.emplace_back(areClasses ? 1 : metaInfo.targets[row] - metaInfo.targets[0]);
      sample.totals[sample.outputs.back()] += value;
      sumOfSquares += value * value;
    }
  }
  const auto count = static_cast<double>(sample.values.size());
  for (const double total : sample.totals) sumOfSquares -= total * total / count;
  sample.variance = sumOfSquares / count;
  return sample;
}

// The largest reduction in squared error by one threshold.
TABBOOST_KERNEL double computeBestGain(const Feature& feature, const TargetSample& sample, size_t rowCount) {
  const size_t outputCount = sample.getOutputCount();
  const size_t stride = outputCount + 1;
  // [bin][outputCount + 1]: the sum of each output, then the row count.
  std::vector<double> histogram(feature.getBinCount() * stride);
  for (size_t run = 0; run < sample.runStarts.size(); run++) {
    const size_t start = sample.runStarts[run];
    feature.column.forEachNonDefault(
        start, std::min(rowCount, start + kRowsPerRun), [&](uint32_t row, uint32_t bin) {
          const size_t index = run * kRowsPerRun + row - start;
          histogram[bin * stride + sample.outputs[index]] += sample.values[index];
          histogram[bin * stride + outputCount]++;
        });
  }
  const auto count = static_cast<double>(sample.values.size());
  for (size_t i = 0; i < stride; i++) {
    double defaultBinTotal = i < outputCount ? sample.totals[i] : count;
    for (size_t bin = 0; bin < feature.getBinCount(); bin++) defaultBinTotal -= histogram[bin * stride + i];
    histogram[feature.column.getMostFrequentBin() * stride + i] = defaultBinTotal;
  }
  std::vector<double> left(stride);
  double bestGain = 0;
  for (size_t bin = 0; bin < feature.getBinCount(); bin++) {
    for (size_t i = 0; i < stride; i++) left[i] += histogram[bin * stride + i];
    if (left[outputCount] == 0 || left[outputCount] == count) continue;
    double gain = 0;
    for (size_t i = 0; i < outputCount; i++) {
      const double excess = left[i] - sample.totals[i] * left[outputCount] / count;
      gain += excess * excess * count / (left[outputCount] * (count - left[outputCount]));
    }
    bestGain = std::max(bestGain, gain);
  }
  return bestGain;
}

// Returns each untransformed numerical feature's best gain above the noise level, and 0 for other features.
std::vector<double> computeExcessGains(const Features& features, const DataSpec& dataSpec,
                                       const MetaInfo& metaInfo, ThreadPool& pool) {
  const TargetSample sample = sampleTargets(dataSpec, metaInfo);
  std::vector<double> gains(features.size());
  pool.parallelFor(features.size(), [&](size_t index, size_t) {
    const Feature& feature = *features[index];
    if (feature.binType != BinType::Ranges || !feature.transform->isIdentity()) return;
    gains[index] =
        std::max(0.0, computeBestGain(feature, sample, metaInfo.rowCount) - kNoiseGain * sample.variance);
  });
  return gains;
}

}  // namespace

std::vector<uint32_t> findDominantFeatures(const Features& features, const DataSpec& dataSpec,
                                           const MetaInfo& metaInfo, size_t maxCount, ThreadPool& pool) {
  const std::vector<double> gains = computeExcessGains(features, dataSpec, metaInfo, pool);
  const double minGain = kMinGainFraction * std::accumulate(gains.begin(), gains.end(), 0.0);
  std::vector<uint32_t> dominant = makeIndexRange(features.size());
  std::erase_if(dominant, [&](uint32_t index) { return gains[index] <= minGain; });
  sortDescending(dominant, [&](uint32_t index) { return gains[index]; });
  dominant.resize(std::min(dominant.size(), maxCount));
  return dominant;
}

double estimateInformativeFraction(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                   std::span<const uint32_t> rows, ThreadPool& pool) {
  constexpr size_t kSampleRows = 4096;
  const std::vector<uint32_t> sample = sampleEvenly(rows, kSampleRows);
  const Features features =
      binColumns(dataSpec.schema, makeIndexRange(dataSpec.schema.size()),
                 {{{{&dataset.features, sample}, {}}}}, {}, {.maxBins = 16, .useBundling = false}, pool);
  const std::vector<double> gains =
      computeExcessGains(features, dataSpec, dataset.metaInfo.selectRows(sample), pool);
  double count = 0;
  for (size_t index = 0; index < features.size(); index++)
    count += gains[index] > 0 || features[index]->binType == BinType::Categories ? 1 : 0;
  return features.empty() ? 1 : count / static_cast<double>(features.size());
}

}  // namespace tabboost
