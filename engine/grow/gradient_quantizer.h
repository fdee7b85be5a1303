#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/thread_pool.h"
#include "grow/gradient_pair.h"
#include "loss/loss.h"

namespace tabboost {

// The rows from which one tree is grown. An index into `rows` is a "sample index".
struct RowSample {
  std::span<const uint32_t> rows;
  // Whether `rows` is all the training rows, so that a sample index equals its row index.
  bool hasAllRows = false;
  // By sample index: multiplies the row's gradient and hessian. Null means all 1.
  const float* weights = nullptr;
  // The weights are small integers, and must give exactly the same sums as duplicated rows.
  bool hasFrequencyWeights = false;
  // [outputCount][row], unweighted.
  ColumnMajorView<const float> gradients;
  ColumnMajorView<const float> hessians;
  size_t outputCount = 1;
  // Null, or channel 0 of the root histogram, precomputed for the sparse feature groups.
  const PackedGradientPair* sparseRootHistogram = nullptr;
};

// Gradient quantization: converts a sample's weighted gradients and hessians to integer gradient pairs. The
// scale keeps the sum of absolute values below 2^30 before rounding, so no sum over rows overflows an int32.
class GradientQuantizer {
 public:
  // With `hasCountChannel`, an extra last channel holds a hessian of 1 per row. Writes
  // channelSums[channelCount].
  QuantizationScale quantizeSample(const RowSample& sample, bool hasCountChannel, ThreadPool& pool,
                                   PackedGradientPair* channelSums);

  PackedGradientPair sumGradientPairs(std::span<const uint32_t> sampleIndices, size_t channel) const;
  // Whether these rows all quantized to almost 0, because an outlier in other rows dominates the scale.
  bool hasLowPrecision(std::span<const uint32_t> sampleIndices) const;
  // Quantizes these rows again with a scale of their own. Writes channelSums[outputCount].
  QuantizationScale requantizeRows(std::span<const uint32_t> sampleIndices, ThreadPool& pool,
                                   PackedGradientPair* channelSums);

  const RowSample& getSample() const { return sample_; }
  size_t getOutputCount() const { return sample_.outputCount; }
  size_t getChannelCount() const { return channelCount_; }
  // By sample index.
  const PackedGradientPair* getChannel(size_t channel) const {
    return gradientPairs_.data() + channel * stride_;
  }
  // The expected gain of a split that is independent of the gradients, in real units.
  double getExpectedNullGain() const { return expectedNullGain_; }

 private:
  // Copies the gradients, hessians and weights of `sampleIndices` (null for all) into contiguous arrays.
  RowSample gatherRows(const uint32_t* sampleIndices, size_t rowCount, ThreadPool& pool);
  QuantizationScale quantizeRows(const RowSample& sample, size_t rowCount,
                                 ColumnMajorView<PackedGradientPair> out, ThreadPool& pool,
                                 PackedGradientPair* channelSums);

  struct BlockSums {
    // Weighted sums of absolute values, in real units.
    double gradient = 0;
    double hessian = 0;
    // In quantized units.
    double squaredGradient = 0;
    PackedGradientPair total = 0;
  };

  RowSample sample_;
  size_t channelCount_ = 1;
  size_t stride_ = 0;
  double expectedNullGain_ = 0;
  // [channelCount_][stride_]
  Buffer<PackedGradientPair> gradientPairs_;
  Buffer<PackedGradientPair> requantizedPairs_;
  Buffer<float> gatherBuffer_;
  std::vector<BlockSums> blockSums_;
};

}  // namespace tabboost
