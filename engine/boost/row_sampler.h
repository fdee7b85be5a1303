#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/random.h"
#include "base/thread_pool.h"
#include "grow/gradient_quantizer.h"

namespace tabboost {

enum class SamplingMethod : uint8_t { None, Uniform, Goss, Importance, Bayesian };

struct SamplingSettings {
  SamplingMethod method = SamplingMethod::None;
  // Uniform and Importance: the expected fraction of rows in the sample.
  double rate = 1;
  // GOSS, as fractions of all rows: those with the largest gradients, and those sampled from the rest.
  double gossTop = 0.2;
  double gossRest = 0.1;
  // Importance: the limit to which the rate may rise while the sampling variance is high.
  double maxRate = 0;
};

// The training rows of one model, with their weights.
struct WeightedRows {
  // `rowWeights` is [trainRowCount]; a weight of 0 excludes the row.
  explicit WeightedRows(std::span<const float> rowWeights);

  Buffer<float> weights;
  // The ascending indices of the rows with a nonzero weight.
  std::vector<uint32_t> rows;
  double totalWeight = 0;
  // Properties of the nonzero weights. See RowSample::hasFrequencyWeights.
  bool hasUnitWeights = true;
  bool hasFrequencyWeights = true;

  bool isUnweighted() const { return hasUnitWeights && rows.size() == weights.size(); }
  std::span<const float> getWeights() const { return {weights.data(), weights.size()}; }
};

// Row subsampling for one tree: uniform, GOSS, importance sampling or the Bayesian bootstrap.
class RowSampler {
 public:
  RowSampler(const SamplingSettings& settings, const WeightedRows& trainRows)
      : settings_(settings), trainRows_(trainRows) {}

  // Limits the importance sampling rate to rate + ramp * (maxRate - rate), for a ramp in [0, 1].
  void setRateRamp(double ramp) { rateRamp_ = ramp; }
  // `gradients` and `hessians` are [outputCount][row]. The result is valid until the next call.
  RowSample sampleRows(ColumnMajorView<const float> gradients, ColumnMajorView<const float> hessians,
                       size_t outputCount, Random random, ThreadPool& pool);

 private:
  void sampleBernoulli(RowSample& sample, Random random, ThreadPool& pool);
  void sampleGoss(RowSample& sample, Random random);

  SamplingSettings settings_;
  const WeightedRows& trainRows_;
  double rateRamp_ = 0;
  Buffer<uint32_t> rows_;
  Buffer<float> sampleWeights_;
  Buffer<float> gradientMagnitudes_;
  // Each task's selection, starting at the offset of its first row; and the prefix sums of their sizes.
  Buffer<uint32_t> taskRows_;
  Buffer<float> taskWeights_;
  std::vector<size_t> taskOffsets_;
};

}  // namespace tabboost
