#include <algorithm>
#include <cmath>

#include "base/buffer.h"
#include "loss/classification.h"
#include "loss/fast_math.h"
#include "loss/loss_factories.h"

namespace tabboost {
namespace {

// The logistic loss runs as three short loops, because one long dependency chain would stall the pipeline.
// Between loops, the gradient buffer holds the negative margins and the hessian buffer holds exp(-|score|).
Float32x4 getSignMask(const float* targets) {
  return Float32x4(-0.0F) & xsimd::bitwise_cast(Float32x4::load_unaligned(targets) > 0.0F);
}

TABBOOST_KERNEL void computeMarginsAndOdds(const double* scores, const float* targets, size_t count,
                                           float* negativeMargins, float* odds) {
  for (size_t row = 0; row < count; row += kLanes) {
    const Float32x4 score = loadAsFloats(scores + row);
    (score ^ getSignMask(targets + row)).store_unaligned(negativeMargins + row);
    expNonPositive(score | Float32x4(-0.0F)).store_unaligned(odds + row);
  }
}

TABBOOST_KERNEL void addLogisticLosses(const float* negativeMargins, const float* odds, size_t count,
                                       float lossScale, double* rowLosses) {
  for (size_t row = 0; row < count; row += kLanes) {
    const Float32x4 hingeLoss = xsimd::max(Float32x4::load_unaligned(negativeMargins + row), Float32x4(0.0F));
    const Float32x4 loss = (hingeLoss + log1pUnitInterval(Float32x4::load_unaligned(odds + row))) * lossScale;
    (Float64x2::load_unaligned(rowLosses + row) + widenLow(loss)).store_unaligned(rowLosses + row);
    (Float64x2::load_unaligned(rowLosses + row + 2) + widenHigh(loss)).store_unaligned(rowLosses + row + 2);
  }
}

TABBOOST_KERNEL void computeLogisticGradients(const float* targets, size_t count, float* gradients,
                                              float* hessians) {
  for (size_t row = 0; row < count; row += kLanes) {
    const Float32x4 odds = Float32x4::load_unaligned(hessians + row);
    const Float32x4 maxProbability = 1.0F / (odds + 1.0F);
    const Float32x4 minProbability = odds * maxProbability;
    const Float32x4 errorProbability =
        xsimd::select(Float32x4::load_unaligned(gradients + row) > 0.0F, maxProbability, minProbability);
    (errorProbability ^ getSignMask(targets + row)).store_unaligned(gradients + row);
    (maxProbability * minProbability).store_unaligned(hessians + row);
  }
}

class LogisticLoss final : public Loss {
 public:
  explicit LogisticLoss(const MetaInfo& metaInfo)
      : metaInfo_(metaInfo), targets_(convertTargetsToFloat(metaInfo)) {}

  size_t getOutputCount() const override { return metaInfo_.getTargetCount(); }
  Link getLink() const override { return Link::Sigmoid; }
  std::string getMetricName() const override { return "logloss"; }
  double getMaxDeltaStep() const override { return kMaxLogitStep; }

  std::vector<double> computeBaseScores(std::span<const float> weights) const override {
    std::vector<double> scores;
    for (size_t output = 0; output < getOutputCount(); output++) {
      const std::vector<double> logPriors = computeLogPriors(getTargetColumn(metaInfo_, output), 2, weights);
      const double logOdds = logPriors[1] - logPriors[0];
      scores.push_back(metaInfo_.offsets.empty() ? logOdds : solveIntercept(logOdds, weights));
    }
    return scores;
  }

  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const override {
    std::fill_n(rowLosses, roundUp(end - begin, kLanes), 0.0);
    const size_t outputCount = getOutputCount();
    for (size_t output = 0; output < outputCount; output++) {
      const float* targets = &targets_[output * metaInfo_.rowCount + begin];
      float* gradient = gradients[output] + begin;
      float* hessian = hessians[output] + begin;
      computeMarginsAndOdds(scores[output] + begin, targets, end - begin, gradient, hessian);
      addLogisticLosses(gradient, hessian, end - begin, 1 / static_cast<float>(outputCount), rowLosses);
      computeLogisticGradients(targets, end - begin, gradient, hessian);
    }
  }

 private:
  // Finds by bisection the intercept that, with the offsets, makes the mean probability equal the base rate.
  double solveIntercept(double logOdds, std::span<const float> weights) const {
    const auto sigmoid = [](double score) { return 1 / (1 + std::exp(-score)); };
    const double baseRate = sigmoid(logOdds);
    double low = logOdds - std::ranges::max(metaInfo_.offsets);
    double high = logOdds - std::ranges::min(metaInfo_.offsets);
    for (int step = 0; step < 128 && high - low > 1e-7; step++) {
      const double middle = (low + high) / 2;
      double excess = 0;
      forEachWeightedRow(weights, [&](size_t row, double weight) {
        excess += weight * (sigmoid(middle + metaInfo_.offsets[row]) - baseRate);
      });
      (excess > 0 ? high : low) = middle;
    }
    return (low + high) / 2;
  }

  const MetaInfo& metaInfo_;
  Buffer<float> targets_;
};

}  // namespace

std::unique_ptr<Loss> makeLogisticLoss(const MetaInfo& metaInfo) {
  return std::make_unique<LogisticLoss>(metaInfo);
}

}  // namespace tabboost
