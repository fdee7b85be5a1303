#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.h"
#include "data/column_major_view.h"
#include "data/data_spec.h"
#include "data/meta_info.h"
#include "model/model.h"

namespace tabboost {

// A loss function (the objective of XGBoost and LightGBM), bound to the MetaInfo of its rows. The caller
// applies the row weights, except where a method takes them. For ranking, each query's rows must be
// contiguous.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual size_t getOutputCount() const = 0;
  virtual Link getLink() const = 0;

  // Returns the constant raw score of each output that minimizes the loss, given the offsets. Rows with
  // weight 0 or an index >= weights.size() are excluded. The result is finite even for a class with zero
  // weight.
  virtual std::vector<double> computeBaseScores(std::span<const float> weights) const = 0;

  // Called once before each computeGradients() pass, for statistics that span rows (LambdaRank pairs, the
  // adaptive Huber delta).
  virtual void prepareIteration(ColumnMajorView<const double> /*scores*/, std::span<const float> /*weights*/,
                                ThreadPool& /*pool*/) {}

  // Writes the unweighted gradient pairs (hessians >= 0) of rows [begin, end), and each row's loss to
  // rowLosses[row - begin]. `begin` and the strides are multiples of 16, and end - begin <= 4096; a whole
  // SIMD batch past `end` may be written. Thread-safe for disjoint ranges.
  virtual void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                                ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                                double* rowLosses) const = 0;

  // The loss's metric, and its value given the weighted mean row loss (the square root for RMSE). Early
  // stopping minimizes the mean row loss.
  virtual std::string getMetricName() const = 0;
  virtual double computeMetricValue(double meanRowLoss) const { return meanRowLoss; }

  // Leaf renewal (LightGBM's RenewTreeOutput). A loss with no usable second derivative (absolute, quantile,
  // Huber) reports unit hessians and computes each leaf value directly: the constant that minimizes the loss
  // when added to `scores` on `rows`.
  virtual bool needsLeafRenewal() const { return false; }
  virtual double computeOptimalLeafValue(size_t /*output*/, const double* /*scores*/,
                                         std::span<const uint32_t> /*rows*/, const float* /*weights*/) const {
    return 0;
  }

  // True when every hessian is one, so that a sum of hessians counts rows.
  virtual bool hasUnitHessians() const { return false; }
  // The maximum absolute leaf value before shrinkage (XGBoost's max_delta_step), or 0 for no limit.
  virtual double getMaxDeltaStep() const { return 0; }
};

struct LossSettings {
  // squared, absolute, huber, quantile, poisson, gamma, tweedie, logistic, softmax or lambdarank; 'shares',
  // the Brier loss on one-hot targets, for trees whose leaves hold class probabilities; or 'custom', whose
  // gradients come from the host and whose link and metric are those of the task's default loss.
  std::string name;
  std::vector<double> quantiles{0.5};
  // 0 selects Friedman's adaptive delta: the 0.9 quantile of the absolute residuals in each iteration.
  double huberDelta = 0;
  double tweediePower = 1.5;
  // Softmax hessians are p(1 - p) times this. 0 selects K / (K - 1), as in LightGBM; XGBoost uses 2.
  double softmaxHessianFactor = 0;
  // Use |p - y| as the softmax hessian: an upper bound on p(1 - p), which limits a leaf value to [-1, 1].
  bool useResidualHessians = false;
};

std::string getDefaultLossName(Task task);

// `metaInfo` must outlive the loss.
std::unique_ptr<Loss> makeLoss(const LossSettings& settings, const DataSpec& dataSpec,
                               const MetaInfo& metaInfo);

// Rejects a loss that is incompatible with the task, and the first target outside the loss's domain
// (infinite, above 1e30 in magnitude, negative for Poisson). Rows with a NaN target or weight 0 are skipped.
void validateTargets(const LossSettings& settings, const DataSpec& dataSpec, const MetaInfo& metaInfo);

}  // namespace tabboost
