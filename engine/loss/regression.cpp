#include <algorithm>
#include <cmath>
#include <utility>

#include "base/buffer.h"
#include "base/simd.h"
#include "loss/loss_factories.h"
#include "loss/pointwise.h"

namespace tabboost {
namespace {

TABBOOST_KERNEL void computeSquaredGradients(const double* scores, const double* targets, size_t count,
                                             float* gradients, float* hessians, double lossScale,
                                             double* rowLosses) {
  const auto accumulateError = [&](size_t row) {
    const Float64x2 error =
        Float64x2::load_unaligned(scores + row) - Float64x2::load_unaligned(targets + row);
    (Float64x2::load_unaligned(rowLosses + row) + error * error * lossScale).store_unaligned(rowLosses + row);
    return error;
  };
  for (size_t row = 0; row < count; row += kLanes) {
    narrowToFloats(accumulateError(row), accumulateError(row + 2)).store_unaligned(gradients + row);
    Float32x4(1.0F).store_unaligned(hessians + row);
  }
}

class SquaredLoss : public Loss {
 public:
  // If `outputCount` exceeds the target count, the class indices are one-hot encoded.
  SquaredLoss(const MetaInfo& metaInfo, size_t outputCount)
      : metaInfo_(metaInfo),
        outputCount_(outputCount),
        targets_(multiplyChecked(metaInfo.rowCount, outputCount), 0.0) {
    if (outputCount == metaInfo.getTargetCount()) {
      std::ranges::copy(metaInfo.targets, targets_.begin());
      return;
    }
    for (size_t row = 0; row < metaInfo.rowCount; row++) {
      targets_[static_cast<size_t>(metaInfo.targets[row]) * metaInfo.rowCount + row] = 1;
    }
  }

  size_t getOutputCount() const override { return outputCount_; }
  Link getLink() const override { return Link::Identity; }
  std::string getMetricName() const override { return "rmse"; }
  double computeMetricValue(double meanRowLoss) const override { return std::sqrt(meanRowLoss); }
  bool hasUnitHessians() const override { return true; }

  std::vector<double> computeBaseScores(std::span<const float> weights) const override {
    std::vector<double> means(outputCount_);
    for (size_t output = 0; output < outputCount_; output++) {
      const double* targets = &targets_[output * metaInfo_.rowCount];
      // Summing relative to the first value keeps the mean exact for a constant target or one with a large
      // offset.
      double origin = 0;
      double sum = 0;
      double totalWeight = 0;
      forEachWeightedRow(weights, [&](size_t row, double weight) {
        const double value = targets[row] - metaInfo_.getOffset(row);
        if (totalWeight == 0) origin = value;
        sum += weight * (value - origin);
        totalWeight += weight;
      });
      if (totalWeight > 0) means[output] = origin + sum / totalWeight;
    }
    return means;
  }

  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const override {
    std::fill_n(rowLosses, roundUp(end - begin, kLanes), 0.0);
    const double lossScale = 1.0 / static_cast<double>(metaInfo_.getTargetCount());
    for (size_t output = 0; output < outputCount_; output++) {
      computeSquaredGradients(scores[output] + begin, &targets_[output * metaInfo_.rowCount + begin],
                              end - begin, gradients[output] + begin, hessians[output] + begin, lossScale,
                              rowLosses);
    }
  }

 private:
  const MetaInfo& metaInfo_;
  size_t outputCount_;
  Buffer<double> targets_;
};

class BrierLoss final : public SquaredLoss {
 public:
  using SquaredLoss::SquaredLoss;
  Link getLink() const override { return Link::Probability; }
  std::string getMetricName() const override { return "brier"; }
  double computeMetricValue(double meanRowLoss) const override { return meanRowLoss; }
};

class TweedieLoss final : public Loss {
 public:
  TweedieLoss(const MetaInfo& metaInfo, double power, std::string name)
      : metaInfo_(metaInfo), power_(power), name_(std::move(name)) {}

  size_t getOutputCount() const override { return 1; }
  Link getLink() const override { return Link::Exp; }
  std::string getMetricName() const override { return name_; }
  // The Newton step is linear in target / mean, but the optimal step is logarithmic in it.
  double getMaxDeltaStep() const override { return 2; }

  std::vector<double> computeBaseScores(std::span<const float> weights) const override {
    double observed = 0;
    double expected = 0;
    forEachWeightedRow(weights, [&](size_t row, double weight) {
      const TweediePoint point(metaInfo_.targets[row], metaInfo_.getOffset(row), power_);
      observed += weight * point.observed;
      expected += weight * point.expected;
    });
    return {observed > 0 ? std::log(observed / expected) : -20.0};
  }

  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const override {
    constexpr double kMaxMagnitude = 1e32;
    for (size_t row = begin; row < end; row++) {
      const TweediePoint point(metaInfo_.targets[row], scores[0][row], power_);
      gradients[0][row] = static_cast<float>(std::clamp(point.getGradient(), -kMaxMagnitude, kMaxMagnitude));
      hessians[0][row] = static_cast<float>(std::min(point.getHessian(), kMaxMagnitude));
      rowLosses[row - begin] = point.computeDeviance();
    }
  }

 private:
  const MetaInfo& metaInfo_;
  double power_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Loss> makeSquaredLoss(const MetaInfo& metaInfo) {
  return std::make_unique<SquaredLoss>(metaInfo, metaInfo.getTargetCount());
}

std::unique_ptr<Loss> makeBrierLoss(const MetaInfo& metaInfo, size_t outputCount) {
  return std::make_unique<BrierLoss>(metaInfo, outputCount);
}

std::unique_ptr<Loss> makeTweedieLoss(const MetaInfo& metaInfo, double power, std::string name) {
  return std::make_unique<TweedieLoss>(metaInfo, power, std::move(name));
}

}  // namespace tabboost
