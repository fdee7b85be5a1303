// Absolute, quantile and Huber losses. They have no usable hessian, so leaf values are computed from the
// residuals.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "loss/loss_factories.h"
#include "loss/pointwise.h"

namespace tabboost {
namespace {

struct Residual {
  double value;
  double weight;
};

double sumWeights(std::span<const Residual> residuals) {
  double total = 0;
  for (const Residual& residual : residuals) total += residual.weight;
  return total;
}

// Weighted quickselect, in linear time. If `fraction` falls exactly between two values, returns their
// midpoint.
double computeWeightedQuantile(std::span<Residual> candidates, double fraction) {
  if (candidates.empty()) return 0;
  const double total = sumWeights(candidates);
  const double tolerance = total * 1e-12;
  double remainingWeight = total * fraction;
  double nextValue = std::numeric_limits<double>::quiet_NaN();
  while (candidates.size() > 1) {
    const size_t half = candidates.size() / 2;
    std::ranges::nth_element(candidates, candidates.begin() + static_cast<ptrdiff_t>(half), {},
                             &Residual::value);
    const double lowerWeight = sumWeights(candidates.first(half));
    if (lowerWeight >= remainingWeight - tolerance) {
      nextValue = candidates[half].value;
      candidates = candidates.first(half);
    } else {
      remainingWeight -= lowerWeight;
      candidates = candidates.subspan(half);
    }
  }
  const bool isOnBoundary = candidates[0].weight <= remainingWeight + tolerance && !std::isnan(nextValue);
  return isOnBoundary ? (candidates[0].value + nextValue) / 2 : candidates[0].value;
}

class RobustLoss : public Loss {
 public:
  RobustLoss(const MetaInfo& metaInfo, size_t outputCount) : metaInfo_(metaInfo), outputCount_(outputCount) {}

  size_t getOutputCount() const final { return outputCount_; }
  Link getLink() const override { return Link::Identity; }
  bool needsLeafRenewal() const final { return true; }
  bool hasUnitHessians() const final { return true; }

  std::vector<double> computeBaseScores(std::span<const float> weights) const final {
    std::vector<double> scores;
    for (size_t output = 0; output < outputCount_; output++) {
      std::vector<Residual> residuals;
      const double* targets = getTargets(output);
      forEachWeightedRow(weights, [&](size_t row, double weight) {
        residuals.push_back({targets[row] - metaInfo_.getOffset(row), weight});
      });
      scores.push_back(computeMinimizer(output, residuals));
    }
    return scores;
  }

  double computeOptimalLeafValue(size_t output, const double* scores, std::span<const uint32_t> rows,
                                 const float* weights) const final {
    std::vector<Residual> residuals;
    residuals.reserve(rows.size());
    const double* targets = getTargets(output);
    for (const uint32_t row : rows) {
      const float weight = weights == nullptr ? 1.0F : weights[row];
      if (weight > 0) residuals.push_back({targets[row] - scores[row], weight});
    }
    return computeMinimizer(output, residuals);
  }

  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const final {
    std::fill_n(rowLosses, end - begin, 0.0);
    for (size_t output = 0; output < outputCount_; output++) {
      const double* targets = getTargets(output);
      for (size_t row = begin; row < end; row++) {
        const LossAndGradient result = evaluateResidual(output, targets[row] - scores[output][row]);
        gradients[output][row] = static_cast<float>(result.gradient);
        hessians[output][row] = 1;
        rowLosses[row - begin] += result.loss / static_cast<double>(outputCount_);
      }
    }
  }

 protected:
  struct LossAndGradient {
    double loss;
    double gradient;
  };
  virtual LossAndGradient evaluateResidual(size_t output, double residual) const = 0;
  virtual double computeMinimizer(size_t output, std::span<Residual> residuals) const = 0;

  const double* getTargets(size_t output) const {
    return getTargetColumn(metaInfo_, output % metaInfo_.getTargetCount());
  }

 private:
  const MetaInfo& metaInfo_;
  size_t outputCount_;
};

class AbsoluteLoss final : public RobustLoss {
 public:
  using RobustLoss::RobustLoss;
  std::string getMetricName() const override { return "mae"; }

 protected:
  LossAndGradient evaluateResidual(size_t /*output*/, double residual) const override {
    return {std::abs(residual), residual == 0 ? 0 : std::copysign(1.0, -residual)};
  }
  double computeMinimizer(size_t /*output*/, std::span<Residual> residuals) const override {
    return computeWeightedQuantile(residuals, 0.5);
  }
};

class QuantileLoss final : public RobustLoss {
 public:
  QuantileLoss(const MetaInfo& metaInfo, std::vector<double> quantiles)
      : RobustLoss(metaInfo, quantiles.size()), quantiles_(std::move(quantiles)) {
    std::ranges::sort(quantiles_);
  }
  Link getLink() const override { return quantiles_.size() > 1 ? Link::Sorted : Link::Identity; }
  std::string getMetricName() const override { return "quantile"; }

 protected:
  LossAndGradient evaluateResidual(size_t output, double residual) const override {
    const double quantile = quantiles_[output];
    const double gradient = residual > 0 ? -quantile : 1 - quantile;
    return {computePinballLoss(residual, quantile), residual == 0 ? 0 : gradient};
  }
  double computeMinimizer(size_t output, std::span<Residual> residuals) const override {
    return computeWeightedQuantile(residuals, quantiles_[output]);
  }

 private:
  std::vector<double> quantiles_;
};

class HuberLoss final : public RobustLoss {
 public:
  HuberLoss(const MetaInfo& metaInfo, double delta)
      : RobustLoss(metaInfo, metaInfo.getTargetCount()),
        isAdaptive_(delta == 0),
        deltas_(metaInfo.getTargetCount(), delta) {}

  // With an adaptive delta, the Huber loss is not comparable between iterations, so MAE is reported.
  std::string getMetricName() const override { return isAdaptive_ ? "mae" : "huber"; }

  void prepareIteration(ColumnMajorView<const double> scores, std::span<const float> weights,
                        ThreadPool& /*pool*/) override {
    if (!isAdaptive_) return;
    std::vector<Residual> absoluteResiduals;
    for (size_t output = 0; output < getOutputCount(); output++) {
      absoluteResiduals.clear();
      const double* targets = getTargets(output);
      // Zero residuals are excluded; otherwise a mostly constant target would give delta = 0.
      forEachWeightedRow(weights, [&](size_t row, double weight) {
        const double magnitude = std::abs(targets[row] - scores[output][row]);
        if (magnitude > 0) absoluteResiduals.push_back({magnitude, weight});
      });
      deltas_[output] = computeWeightedQuantile(absoluteResiduals, 0.9);
    }
  }

 protected:
  LossAndGradient evaluateResidual(size_t output, double residual) const override {
    const double delta = deltas_[output];
    return {isAdaptive_ ? std::abs(residual) : computeHuberLoss(residual, delta),
            std::clamp(-residual, -delta, delta)};
  }

  // The minimizer is within delta of the median. Uses Newton's method, safeguarded by bisection.
  double computeMinimizer(size_t output, std::span<Residual> residuals) const override {
    const double delta = deltas_[output];
    double center = computeWeightedQuantile(residuals, 0.5);
    double low = center - delta;
    double high = center + delta;
    for (int step = 0; step < 30; step++) {
      double negativeGradient = 0;
      double hessian = 0;
      for (const auto& [value, weight] : residuals) {
        negativeGradient += weight * std::clamp(value - center, -delta, delta);
        if (std::abs(value - center) <= delta) hessian += weight;
      }
      if (std::abs(negativeGradient) <= 1e-9 * delta * hessian) break;
      (negativeGradient > 0 ? low : high) = center;
      const double newtonEstimate = hessian > 0 ? center + negativeGradient / hessian : high;
      center = newtonEstimate > low && newtonEstimate < high ? newtonEstimate : (low + high) / 2;
    }
    return center;
  }

 private:
  bool isAdaptive_;
  std::vector<double> deltas_;
};

}  // namespace

std::unique_ptr<Loss> makeAbsoluteLoss(const MetaInfo& metaInfo) {
  return std::make_unique<AbsoluteLoss>(metaInfo, metaInfo.getTargetCount());
}

std::unique_ptr<Loss> makeHuberLoss(const MetaInfo& metaInfo, double delta) {
  return std::make_unique<HuberLoss>(metaInfo, delta);
}

std::unique_ptr<Loss> makeQuantileLoss(const MetaInfo& metaInfo, std::vector<double> quantiles) {
  return std::make_unique<QuantileLoss>(metaInfo, std::move(quantiles));
}

}  // namespace tabboost
