#include "boost/row_sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd_random.h"
#include "loss/fast_math.h"

namespace tabboost {
namespace {

constexpr size_t kSamplingRowsPerTask = 16384;
constexpr size_t kPilotRows = 4096;
constexpr size_t kPilotRunLength = 16;
constexpr double kMaxVarianceRatio = 0.5;

// A row is sampled with probability max(weight * (gradientFactor * |g| + hessianFactor * h), minProbability),
// or 0 if its weight is 0. Values above 1 are not clamped here.
struct InclusionProbabilities {
  const RowSample& sample;
  // Null means all 1.
  const float* weights;
  float gradientFactor = 0;
  float hessianFactor = 0;
  float minProbability = 0;

  Float32x4 computeBatch(size_t row) const {
    Float32x4 gradients = xsimd::abs(Float32x4::load_unaligned(sample.gradients[0] + row));
    Float32x4 hessians = Float32x4::load_unaligned(sample.hessians[0] + row);
    for (size_t output = 1; output < sample.outputCount; output++) {
      gradients += xsimd::abs(Float32x4::load_unaligned(sample.gradients[output] + row));
      hessians += Float32x4::load_unaligned(sample.hessians[output] + row);
    }
    const Float32x4 weight = weights != nullptr ? Float32x4::load_unaligned(weights + row) : Float32x4(1);
    const Float32x4 probability = xsimd::max((gradients * gradientFactor + hessians * hessianFactor) * weight,
                                             Float32x4(minProbability));
    return probability & Float32x4((weight > 0).data);
  }
};

// Estimates from a pilot sample: evenly spaced runs of consecutive rows.
struct PilotEstimate {
  double meanProbability = 0;
  // The expected fraction of rows in the sample.
  double keptFraction = 0;
  // The variance that sampling adds to a gradient sum, divided by the sum's variance without sampling.
  double varianceRatio = 0;
};

TABBOOST_KERNEL PilotEstimate estimateFromPilotSample(const InclusionProbabilities probabilities,
                                                      size_t rowCount) {
  const size_t step = std::max<size_t>(1, rowCount / kPilotRows) * kPilotRunLength;
  Float32x4 sum(0);
  Float32x4 keptSum(0);
  Float32x4 addedVariance(0);
  Float32x4 squares(0);
  double pilotRowCount = 0;
  for (size_t first = 0; first < rowCount; first += step) {
    for (size_t row = first; row < first + kPilotRunLength && row + kLanes <= rowCount; row += kLanes) {
      const Float32x4 probability = probabilities.computeBatch(row);
      const Float32x4 capped = xsimd::min(probability, Float32x4(1));
      // Avoids denormal squares, which are slow.
      const Float32x4 clipped = xsimd::clip(probability, Float32x4(1e-15F), Float32x4(1e15F));
      sum += probability;
      keptSum += capped;
      addedVariance += capped * (1.0F - capped);
      squares += clipped * clipped;
      pilotRowCount += kLanes;
    }
  }
  if (pilotRowCount == 0) return {};
  return {sumLanes(sum) / pilotRowCount, sumLanes(keptSum) / pilotRowCount,
          sumLanes(addedVariance) / sumLanes(squares)};
}

// Gives gradients and hessians equal mean influence, whatever the target's unit, then raises the rate toward
// maxRate while varianceRatio is too high. Estimation error changes only the sample size: inverse probability
// weights keep the sums unbiased.
void calibrateProbabilities(InclusionProbabilities& probabilities, size_t rowCount, double targetRate,
                            double maxRate) {
  const auto toFiniteFloat = [](double value) { return static_cast<float>(std::min(value, 1e36)); };
  const auto computeHalfRateFactor = [&](float gradientFactor, float hessianFactor) {
    return toFiniteFloat(
        0.5 * targetRate /
        estimateFromPilotSample(
            {probabilities.sample, probabilities.weights, gradientFactor, hessianFactor, 0}, rowCount)
            .meanProbability);
  };
  probabilities.gradientFactor = computeHalfRateFactor(1, 0);
  probabilities.hessianFactor = computeHalfRateFactor(0, 1);
  for (int iteration = 0; iteration < 4; iteration++) {
    const PilotEstimate pilot = estimateFromPilotSample(probabilities, rowCount);
    if (pilot.keptFraction == 0) return;
    const double factor = std::clamp(pilot.varianceRatio / kMaxVarianceRatio, targetRate / pilot.keptFraction,
                                     maxRate / pilot.keptFraction);
    if (factor < 1.05) return;
    probabilities.gradientFactor = toFiniteFloat(probabilities.gradientFactor * factor);
    probabilities.hessianFactor = toFiniteFloat(probabilities.hessianFactor * factor);
  }
}

TABBOOST_KERNEL size_t selectRows(const InclusionProbabilities probabilities, bool usesInverseProbability,
                                  size_t begin, size_t end, Random random, uint32_t* rows,
                                  float* sampleWeights) {
  SimdRandom simdRandom(random);
  alignas(16) std::array<float, kSamplingRowsPerTask> rowProbabilities;
  size_t keptCount = 0;
  for (size_t row = begin; row < end; row += kLanes) {
    const Float32x4 probability = probabilities.computeBatch(row);
    probability.store_aligned(&rowProbabilities[row - begin]);
    keptCount +=
        storeSelectedIndices(toBitmask(simdRandom.nextUniform() < probability), row, rows + keptCount);
  }
  while (keptCount > 0 && rows[keptCount - 1] >= end) keptCount--;
  for (size_t i = 0; i < keptCount; i++) {
    const float weight = probabilities.weights != nullptr ? probabilities.weights[rows[i]] : 1;
    sampleWeights[i] =
        weight / (usesInverseProbability ? std::min(rowProbabilities[rows[i] - begin], 1.0F) : 1.0F);
  }
  return keptCount;
}

// The Bayesian bootstrap (Rubin 1981).
TABBOOST_KERNEL void multiplyByExponentials(Buffer<float>& sampleWeights, Random random) {
  SimdRandom simdRandom(random);
  for (size_t i = 0; i < sampleWeights.size(); i += kLanes) {
    (Float32x4::load_unaligned(&sampleWeights[i]) * log1pNonNegative(1.0F / simdRandom.nextUniform() - 1.0F))
        .store_unaligned(&sampleWeights[i]);
  }
}

}  // namespace

WeightedRows::WeightedRows(std::span<const float> rowWeights) : weights(rowWeights.size(), 0.0F) {
  std::ranges::copy(rowWeights, weights.data());
  rows.reserve(rowWeights.size());
  for (uint32_t row = 0; row < rowWeights.size(); row++) {
    if (rowWeights[row] == 0) continue;
    rows.push_back(row);
    totalWeight += rowWeights[row];
    hasUnitWeights &= rowWeights[row] == 1;
    hasFrequencyWeights &= rowWeights[row] == std::floor(rowWeights[row]);
  }
  hasFrequencyWeights &= totalWeight < (1 << 22);
}

RowSample RowSampler::sampleRows(ColumnMajorView<const float> gradients,
                                 ColumnMajorView<const float> hessians, size_t outputCount, Random random,
                                 ThreadPool& pool) {
  RowSample sample{{}, false, nullptr, false, gradients, hessians, outputCount};
  if (settings_.method == SamplingMethod::Goss) {
    sampleGoss(sample, random);
  } else if (settings_.rate < 1 && (settings_.method == SamplingMethod::Uniform ||
                                    settings_.method == SamplingMethod::Importance)) {
    sampleBernoulli(sample, random, pool);
  }
  if (!sample.rows.empty()) return sample;

  sample.rows = trainRows_.rows;
  sample.hasAllRows = trainRows_.rows.size() == trainRows_.weights.size();
  sample.weights = nullptr;
  const bool isBayesian = settings_.method == SamplingMethod::Bayesian;
  if (!trainRows_.hasUnitWeights || isBayesian) {
    sampleWeights_.reset(trainRows_.rows.size());
    for (size_t i = 0; i < trainRows_.rows.size(); i++)
      sampleWeights_[i] = trainRows_.weights[trainRows_.rows[i]];
    sample.weights = sampleWeights_.data();
    sample.hasFrequencyWeights = trainRows_.hasFrequencyWeights && !isBayesian;
    if (isBayesian) multiplyByExponentials(sampleWeights_, random);
  }
  return sample;
}

void RowSampler::sampleBernoulli(RowSample& sample, Random random, ThreadPool& pool) {
  const size_t rowCount = trainRows_.weights.size();
  const bool isImportance = settings_.method == SamplingMethod::Importance;
  InclusionProbabilities probabilities{sample,
                                       trainRows_.isUnweighted() ? nullptr : trainRows_.weights.data(), 0, 0,
                                       isImportance ? 0 : static_cast<float>(settings_.rate)};
  if (isImportance) {
    const double weightedFraction =
        static_cast<double>(trainRows_.rows.size()) / static_cast<double>(rowCount);
    const double rateRange = std::max(0.0, settings_.maxRate - settings_.rate);
    calibrateProbabilities(probabilities, rowCount, settings_.rate * weightedFraction,
                           (settings_.rate + rateRamp_ * rateRange) * weightedFraction);
  }
  taskRows_.reset(rowCount);
  taskWeights_.reset(rowCount);
  taskOffsets_.assign(ceilDiv(rowCount, kSamplingRowsPerTask) + 1, 0);
  pool.parallelForBlocks(rowCount, kSamplingRowsPerTask, [&](size_t begin, size_t end, size_t) {
    taskOffsets_[begin / kSamplingRowsPerTask + 1] =
        selectRows(probabilities, isImportance, begin, end, random.forkStream(begin), &taskRows_[begin],
                   &taskWeights_[begin]);
  });
  std::partial_sum(taskOffsets_.begin(), taskOffsets_.end(), taskOffsets_.begin());
  rows_.reset(taskOffsets_.back());
  sampleWeights_.reset(taskOffsets_.back());
  pool.parallelFor(taskOffsets_.size() - 1, [&](size_t task, size_t) {
    const size_t offset = taskOffsets_[task];
    std::copy_n(&taskRows_[task * kSamplingRowsPerTask], taskOffsets_[task + 1] - offset, &rows_[offset]);
    std::copy_n(&taskWeights_[task * kSamplingRowsPerTask], taskOffsets_[task + 1] - offset,
                &sampleWeights_[offset]);
  });
  sample.rows = rows_;
  if (isImportance || !trainRows_.hasUnitWeights) sample.weights = sampleWeights_.data();
}

// GOSS, gradient-based one-side sampling (Ke et al. 2017), with exact counts for both subsets.
void RowSampler::sampleGoss(RowSample& sample, Random random) {
  const size_t rowCount = trainRows_.rows.size();
  const auto toRowCount = [&](double fraction) {
    return static_cast<uint32_t>(std::lround(fraction * static_cast<double>(rowCount)));
  };
  const uint32_t topCount = std::max(1U, toRowCount(settings_.gossTop));
  uint32_t randomCount = std::max(1U, toRowCount(settings_.gossRest));
  if (topCount + randomCount >= rowCount) return;
  gradientMagnitudes_.reset(rowCount);
  for (size_t i = 0; i < rowCount; i++) {
    float magnitude = 0;
    for (size_t output = 0; output < sample.outputCount; output++)
      magnitude += std::abs(sample.gradients[output][trainRows_.rows[i]]);
    gradientMagnitudes_[i] = magnitude * trainRows_.weights[trainRows_.rows[i]];
  }
  sampleWeights_.reset(rowCount);
  std::ranges::copy(gradientMagnitudes_, sampleWeights_.data());
  std::nth_element(sampleWeights_.data(), &sampleWeights_[topCount - 1], sampleWeights_.end(),
                   std::greater{});
  const float threshold = sampleWeights_[topCount - 1];
  // Ties at the threshold are broken at random; breaking them by row order would bias sorted data.
  auto tiedCount = static_cast<uint32_t>(std::ranges::count(gradientMagnitudes_, threshold));
  auto tiedQuota =
      static_cast<uint32_t>(std::count(sampleWeights_.data(), &sampleWeights_[topCount], threshold));

  auto restCount = static_cast<uint32_t>(rowCount - topCount);
  const float amplification = static_cast<float>(restCount) / static_cast<float>(randomCount);
  // Selection sampling (Knuth's Algorithm S).
  const auto selectNext = [&](uint32_t& quota, uint32_t& remaining) {
    const bool isSelected = random.nextBelow(remaining--) < quota;
    quota -= isSelected ? 1 : 0;
    return isSelected;
  };
  rows_.reset(rowCount);
  size_t keptCount = 0;
  for (size_t i = 0; i < rowCount; i++) {
    const bool isTop = gradientMagnitudes_[i] > threshold ||
                       (gradientMagnitudes_[i] == threshold && selectNext(tiedQuota, tiedCount));
    if (!isTop && !selectNext(randomCount, restCount)) continue;
    rows_[keptCount] = trainRows_.rows[i];
    sampleWeights_[keptCount++] = trainRows_.weights[trainRows_.rows[i]] * (isTop ? 1 : amplification);
  }
  sample.rows = {rows_.data(), keptCount};
  sample.weights = sampleWeights_.data();
}

}  // namespace tabboost
