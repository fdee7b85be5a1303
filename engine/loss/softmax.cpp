#include <algorithm>
#include <array>
#include <limits>

#include "base/buffer.h"
#include "loss/classification.h"
#include "loss/fast_math.h"
#include "loss/loss_factories.h"

namespace tabboost {
namespace {

// Softmax processes a tile of rows one class at a time, so that each loop is sequential in memory and keeps
// its constants in registers. The gradient buffers hold intermediate values between passes.
constexpr size_t kSoftmaxTileRows = 256;

struct SoftmaxTile {
  size_t count;
  const float* targets;
  alignas(16) std::array<float, kSoftmaxTileRows> maxScore;
  // The sum of exp(score - maxScore) excluding the maximum's term of 1, which keeps 1 - p accurate.
  alignas(16) std::array<float, kSoftmaxTileRows> otherExpSum;
  alignas(16) std::array<float, kSoftmaxTileRows> maxExp;
  alignas(16) std::array<float, kSoftmaxTileRows> inverseSum;
};

TABBOOST_KERNEL void updateMaxScores(SoftmaxTile& tile, const double* scores, float* buffer) {
  for (size_t row = 0, count = tile.count; row < count; row += kLanes) {
    const Float32x4 score = loadAsFloats(scores + row);
    score.store_unaligned(buffer + row);
    xsimd::max(Float32x4::load_aligned(&tile.maxScore[row]), score).store_aligned(&tile.maxScore[row]);
  }
}

TABBOOST_KERNEL void accumulateExponentials(SoftmaxTile& tile, float* buffer) {
  for (size_t row = 0, count = tile.count; row < count; row += kLanes) {
    const Float32x4 value = expNonPositive(Float32x4::load_unaligned(buffer + row) -
                                           Float32x4::load_aligned(&tile.maxScore[row]));
    value.store_unaligned(buffer + row);
    const Float32x4 maxExp = Float32x4::load_aligned(&tile.maxExp[row]);
    (Float32x4::load_aligned(&tile.otherExpSum[row]) + xsimd::min(value, maxExp))
        .store_aligned(&tile.otherExpSum[row]);
    xsimd::max(value, maxExp).store_aligned(&tile.maxExp[row]);
  }
}

// On entry, `rowLosses` holds the score of each row's true class.
TABBOOST_KERNEL void computeSoftmaxLosses(SoftmaxTile& tile, double* rowLosses) {
  for (size_t row = 0, count = tile.count; row < count; row += kLanes) {
    const Float32x4 otherExpSum = Float32x4::load_aligned(&tile.otherExpSum[row]);
    (1.0F / (otherExpSum + 1.0F)).store_aligned(&tile.inverseSum[row]);
    const Float32x4 loss = Float32x4::load_aligned(&tile.maxScore[row]) - loadAsFloats(rowLosses + row) +
                           log1pNonNegative(otherExpSum);
    widenLow(loss).store_unaligned(rowLosses + row);
    widenHigh(loss).store_unaligned(rowLosses + row + 2);
  }
}

TABBOOST_KERNEL void computeSoftmaxGradients(const SoftmaxTile& tile, float label, float hessianFactor,
                                             bool useResidualHessians, float* buffer, float* hessians) {
  const float* targets = tile.targets;
  for (size_t row = 0, count = tile.count; row < count; row += kLanes) {
    const Float32x4 value = Float32x4::load_unaligned(buffer + row);
    const Float32x4 inverseSum = Float32x4::load_aligned(&tile.inverseSum[row]);
    const Float32x4 probability = value * inverseSum;
    const Float32x4 probabilityMinusOne =
        (value - 1.0F - Float32x4::load_aligned(&tile.otherExpSum[row])) * inverseSum;
    const Float32x4 gradient =
        xsimd::select(Float32x4::load_unaligned(targets + row) == label, probabilityMinusOne, probability);
    gradient.store_unaligned(buffer + row);
    (useResidualHessians ? xsimd::abs(gradient) : probability * probabilityMinusOne * -hessianFactor)
        .store_unaligned(hessians + row);
  }
}

class SoftmaxLoss final : public Loss {
 public:
  SoftmaxLoss(const MetaInfo& metaInfo, size_t classCount, double hessianFactor, bool useResidualHessians)
      : metaInfo_(metaInfo),
        targets_(convertTargetsToFloat(metaInfo)),
        classCount_(classCount),
        hessianFactor_(hessianFactor > 0
                           ? static_cast<float>(hessianFactor)
                           : static_cast<float>(classCount) / static_cast<float>(classCount - 1)),
        useResidualHessians_(useResidualHessians) {}

  size_t getOutputCount() const override { return classCount_; }
  Link getLink() const override { return Link::Softmax; }
  std::string getMetricName() const override { return "logloss"; }
  double getMaxDeltaStep() const override { return kMaxLogitStep; }

  // An offset is added to all classes, so it cancels in the softmax.
  std::vector<double> computeBaseScores(std::span<const float> weights) const override {
    return computeLogPriors(metaInfo_.targets.data(), classCount_, weights);
  }

  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const override {
    SoftmaxTile tile;  // NOLINT(*-member-init): each pass initializes the arrays that the next reads
    for (size_t first = begin; first < end; first += kSoftmaxTileRows) {
      tile.count = std::min(kSoftmaxTileRows, end - first);
      tile.targets = &targets_[first];
      tile.maxScore.fill(std::numeric_limits<float>::lowest());
      tile.otherExpSum.fill(0);
      tile.maxExp.fill(0);
      double* losses = rowLosses + (first - begin);
      for (size_t k = 0; k < classCount_; k++) updateMaxScores(tile, scores[k] + first, gradients[k] + first);
      for (size_t row = 0; row < tile.count; row++) {
        losses[row] = scores[static_cast<size_t>(tile.targets[row])][first + row];
      }
      for (size_t k = 0; k < classCount_; k++) accumulateExponentials(tile, gradients[k] + first);
      computeSoftmaxLosses(tile, losses);
      for (size_t k = 0; k < classCount_; k++) {
        computeSoftmaxGradients(tile, static_cast<float>(k), hessianFactor_, useResidualHessians_,
                                gradients[k] + first, hessians[k] + first);
      }
    }
  }

 private:
  const MetaInfo& metaInfo_;
  Buffer<float> targets_;
  size_t classCount_;
  float hessianFactor_;
  bool useResidualHessians_;
};

}  // namespace

std::unique_ptr<Loss> makeSoftmaxLoss(const MetaInfo& metaInfo, size_t classCount,
                                      const LossSettings& settings) {
  return std::make_unique<SoftmaxLoss>(metaInfo, classCount, settings.softmaxHessianFactor,
                                       settings.useResidualHessians);
}

}  // namespace tabboost
