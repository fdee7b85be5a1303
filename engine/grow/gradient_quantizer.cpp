#include "grow/gradient_quantizer.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/simd.h"

namespace tabboost {
namespace {

constexpr size_t kRowsPerQuantizerTask = 8192;
constexpr int32_t kMinPreciseMagnitude = 16;

// Lanes at or past `end` are 0.
Float32x4 loadZeroPadded(const float* values, size_t offset, size_t end) {
  const Float32x4 batch = Float32x4::load_unaligned(values + offset);
  if (offset + kLanes <= end) return batch;
  return xsimd::select(Float32x4(0, 1, 2, 3) < static_cast<float>(end - offset), batch, Float32x4(0));
}

Float32x4 loadRowWeights(const float* weights, size_t offset, size_t end) {
  static constexpr std::array<float, kLanes> kOnes{1, 1, 1, 1};
  return weights != nullptr ? loadZeroPadded(weights, offset, end)
                            : loadZeroPadded(kOnes.data(), 0, end - offset);
}

TABBOOST_KERNEL double sumAbsoluteValues(const float* values, const float* weights, size_t begin,
                                         size_t end) {
  Float32x4 sum(0);
  for (size_t i = begin; i < end; i += kLanes)
    sum += xsimd::abs(loadZeroPadded(values, i, end)) * loadRowWeights(weights, i, end);
  return sumLanes(sum);
}

// A power of two, so that rounding error in `total` almost never changes a quantized value.
double computeQuantizationScale(double total) {
  if (!std::isfinite(total)) {
    throwError(ErrorCode::InvalidData, "The sum of gradients or hessians is not finite (", total,
               "). Lower learningRate, or rescale very large targets or weights.");
  }
  return total == 0 ? 1 : std::ldexp(1.0, std::min(29 - std::ilogb(total), 126));
}

Int32x4 roundHalfAway(Float32x4 values) {
  return toInts(values + ((values & Float32x4(-0.0F)) | Float32x4(0.5F)));
}

struct QuantizedBlockSums {
  PackedGradientPair total;
  double squaredGradient;
};

TABBOOST_KERNEL QuantizedBlockSums quantizeBlock(const RowSample& sample, size_t channel,
                                                 QuantizationScale scale, size_t begin, size_t end,
                                                 PackedGradientPair* out) {
  const float* gradients = sample.gradients[channel];
  const float* hessians = sample.hessians[channel];
  const float* weights = sample.weights;
  const bool hasFrequencyWeights = sample.hasFrequencyWeights;
  const Float32x4 gradientScale(static_cast<float>(scale.gradient));
  const Float32x4 hessianScale(static_cast<float>(scale.hessian));
  Uint64x2 total(0);
  Float32x4 squaredGradient(0);
  for (size_t i = begin; i < end; i += kLanes) {
    const Float32x4 weight = loadRowWeights(weights, i, end);
    const Float32x4 weightBeforeRounding = hasFrequencyWeights ? xsimd::min(weight, Float32x4(1)) : weight;
    Int32x4 gradient =
        roundHalfAway(loadZeroPadded(gradients, i, end) * weightBeforeRounding * gradientScale);
    // The hessian is at least 1, so that a bin is empty exactly when its hessian sum is 0.
    const Float32x4 minHessian = xsimd::select(weight > 0, Float32x4(1), Float32x4(0));
    Int32x4 hessian = toInts(xsimd::max(
        loadZeroPadded(hessians, i, end) * weightBeforeRounding * hessianScale + 0.5F, minHessian));
    const Float32x4 gradientPerCopy = toFloats(gradient);
    if (hasFrequencyWeights) {
      gradient *= toInts(weight);
      hessian *= toInts(weight);
    }
    const auto low = xsimd::bitwise_cast<uint64_t>(shuffleLanes<0, 4, 1, 5>(hessian, gradient));
    const auto high = xsimd::bitwise_cast<uint64_t>(shuffleLanes<2, 6, 3, 7>(hessian, gradient));
    low.store_unaligned(out + i);
    high.store_unaligned(out + i + 2);
    total += low + high;
    squaredGradient += gradientPerCopy * toFloats(gradient);
  }
  return {total.get(0) + total.get(1), sumLanes(squaredGradient)};
}

TABBOOST_KERNEL void gatherValues(const float* values, const uint32_t* rows, const uint32_t* sampleIndices,
                                  size_t begin, size_t end, float* out) {
  for (size_t i = begin; i < end; i++) {
    const size_t sampleIndex = sampleIndices != nullptr ? sampleIndices[i] : i;
    out[i] = values[rows != nullptr ? rows[sampleIndex] : sampleIndex];
  }
}

}  // namespace

QuantizationScale GradientQuantizer::quantizeSample(const RowSample& sample, bool hasCountChannel,
                                                    ThreadPool& pool, PackedGradientPair* channelSums) {
  const size_t rowCount = sample.rows.size();
  sample_ = sample;
  channelCount_ = sample.outputCount + (hasCountChannel ? 1 : 0);
  stride_ = roundUp(rowCount, kLanes);
  gradientPairs_.reset(multiplyChecked(channelCount_, stride_));
  if (hasCountChannel) {
    PackedGradientPair* counts = gradientPairs_.data() + sample.outputCount * stride_;
    channelSums[sample.outputCount] = 0;
    for (size_t sampleIndex = 0; sampleIndex < rowCount; sampleIndex++)
      channelSums[sample.outputCount] += counts[sampleIndex] = 1;
  }
  return quantizeRows(sample.hasAllRows ? sample : gatherRows(nullptr, rowCount, pool), rowCount,
                      {gradientPairs_.data(), stride_}, pool, channelSums);
}

TABBOOST_KERNEL PackedGradientPair
GradientQuantizer::sumGradientPairs(std::span<const uint32_t> sampleIndices, size_t channel) const {
  const PackedGradientPair* pairs = getChannel(channel);
  PackedGradientPair total = 0;
  for (const uint32_t sampleIndex : sampleIndices) total += pairs[sampleIndex];
  return total;
}

bool GradientQuantizer::hasLowPrecision(std::span<const uint32_t> sampleIndices) const {
  bool hasPreciseGradient = false;
  bool hasPreciseHessian = false;
  for (const uint32_t sampleIndex : sampleIndices) {
    for (size_t channel = 0; channel < getOutputCount(); channel++) {
      hasPreciseGradient |= std::abs(getGradient(getChannel(channel)[sampleIndex])) >= kMinPreciseMagnitude;
      hasPreciseHessian |= getHessian(getChannel(channel)[sampleIndex]) >= kMinPreciseMagnitude;
    }
    if (hasPreciseGradient && hasPreciseHessian) return false;
  }
  return true;
}

QuantizationScale GradientQuantizer::requantizeRows(std::span<const uint32_t> sampleIndices, ThreadPool& pool,
                                                    PackedGradientPair* channelSums) {
  const double expectedNullGain = expectedNullGain_;
  requantizedPairs_.reset(multiplyChecked(getOutputCount(), roundUp(sampleIndices.size(), kLanes)));
  const ColumnMajorView<PackedGradientPair> out{requantizedPairs_.data(),
                                                roundUp(sampleIndices.size(), kLanes)};
  const QuantizationScale scale = quantizeRows(gatherRows(sampleIndices.data(), sampleIndices.size(), pool),
                                               sampleIndices.size(), out, pool, channelSums);
  for (size_t channel = 0; channel < getOutputCount(); channel++) {
    for (size_t i = 0; i < sampleIndices.size(); i++)
      gradientPairs_[channel * stride_ + sampleIndices[i]] = out[channel][i];
  }
  expectedNullGain_ = expectedNullGain;
  return scale;
}

RowSample GradientQuantizer::gatherRows(const uint32_t* sampleIndices, size_t rowCount, ThreadPool& pool) {
  gatherBuffer_.reset(multiplyChecked(2 * getOutputCount() + 1, rowCount));
  const ColumnMajorView<float> gradients{gatherBuffer_.data(), rowCount};
  const ColumnMajorView<float> hessians{gradients[getOutputCount()], rowCount};
  float* weights =
      sampleIndices != nullptr && sample_.weights != nullptr ? hessians[getOutputCount()] : nullptr;
  pool.parallelForBlocks(rowCount, kRowsPerQuantizerTask, [&](size_t begin, size_t end, size_t) {
    for (size_t channel = 0; channel < getOutputCount(); channel++) {
      gatherValues(sample_.gradients[channel], sample_.rows.data(), sampleIndices, begin, end,
                   gradients[channel]);
      gatherValues(sample_.hessians[channel], sample_.rows.data(), sampleIndices, begin, end,
                   hessians[channel]);
    }
    if (weights != nullptr) gatherValues(sample_.weights, nullptr, sampleIndices, begin, end, weights);
  });
  RowSample result = sample_;
  result.gradients = {gradients.values, rowCount};
  result.hessians = {hessians.values, rowCount};
  if (weights != nullptr) result.weights = weights;
  return result;
}

QuantizationScale GradientQuantizer::quantizeRows(const RowSample& sample, size_t rowCount,
                                                  ColumnMajorView<PackedGradientPair> out, ThreadPool& pool,
                                                  PackedGradientPair* channelSums) {
  blockSums_.resize(ceilDiv(rowCount, kRowsPerQuantizerTask) * getOutputCount());
  const auto forEachBlock = [&](const auto& visit) {
    pool.parallelForBlocks(rowCount, kRowsPerQuantizerTask, [&](size_t begin, size_t end, size_t) {
      for (size_t channel = 0; channel < getOutputCount(); channel++)
        visit(blockSums_[begin / kRowsPerQuantizerTask * getOutputCount() + channel], channel, begin, end);
    });
  };
  forEachBlock([&](BlockSums& block, size_t channel, size_t begin, size_t end) {
    block.gradient = sumAbsoluteValues(sample.gradients[channel], sample.weights, begin, end);
    block.hessian = sumAbsoluteValues(sample.hessians[channel], sample.weights, begin, end);
  });
  BlockSums sampleSums;
  for (const BlockSums& block : blockSums_) {
    sampleSums.gradient += block.gradient;
    sampleSums.hessian += block.hessian;
  }
  const QuantizationScale scale{computeQuantizationScale(sampleSums.gradient),
                                computeQuantizationScale(sampleSums.hessian)};

  forEachBlock([&](BlockSums& block, size_t channel, size_t begin, size_t end) {
    const QuantizedBlockSums result = quantizeBlock(sample, channel, scale, begin, end, out[channel]);
    block.total = result.total;
    block.squaredGradient = result.squaredGradient;
  });
  std::fill_n(channelSums, getOutputCount(), PackedGradientPair{0});
  double squaredGradient = 0;
  for (size_t i = 0; i < blockSums_.size(); i++) {
    channelSums[i % getOutputCount()] += blockSums_[i].total;
    squaredGradient += blockSums_[i].squaredGradient;
  }
  expectedNullGain_ = static_cast<double>(getOutputCount()) * squaredGradient /
                      std::max(1.0, sampleSums.hessian * scale.hessian) * scale.getGainUnit();
  return scale;
}

}  // namespace tabboost
