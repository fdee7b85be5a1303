#include "ensemble/non_negative_linear_solver.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/buffer.h"
#include "base/sort.h"

namespace tabboost {
namespace {

// A ranking loss requires each query's rows to be contiguous.
std::vector<uint32_t> sortRowsByGroup(const MetaInfo& metaInfo) {
  std::vector<uint32_t> order = makeIndexRange(metaInfo.rowCount);
  if (!metaInfo.groups.empty()) sortAscending(order, [&](uint32_t row) { return metaInfo.groups[row]; });
  return order;
}

// Newton's method with a backtracking line search, on the intercepts and the weights jointly.
class NonNegativeLinearSolver {
 public:
  NonNegativeLinearSolver(const LossSettings& settings, const DataSpec& dataSpec, const MetaInfo& metaInfo,
                          std::span<const std::vector<double>> memberScores, ThreadPool& pool)
      : rowOrder_(sortRowsByGroup(metaInfo)),
        metaInfo_(metaInfo.selectRows(rowOrder_)),
        loss_(makeLoss(settings, dataSpec, metaInfo_)),
        memberScores_(memberScores),
        pool_(pool),
        outputCount_(loss_->getOutputCount()),
        stride_(roundUp(rowOrder_.size(), 16)),
        scores_(multiplyChecked(stride_, outputCount_), 0.0),
        gradients_(scores_.size()),
        hessians_(scores_.size()),
        rowLosses_(stride_) {
    if (metaInfo_.weights.empty()) metaInfo_.weights.assign(rowOrder_.size(), 1);
  }

  LinearFit solve() {
    LinearFit best{loss_->getLink(), loss_->computeBaseScores(metaInfo_.weights),
                   std::vector<double>(memberScores_.size())};
    double bestLoss = evaluateLoss(best);
    for (int iteration = 0; iteration < kMaxNewtonSteps; iteration++) {
      LinearFit next = computeNewtonStep(best);
      double nextLoss = evaluateLoss(next);
      for (int halving = 0; halving < kMaxStepHalvings && !(nextLoss < bestLoss); halving++) {
        moveHalfway(next.weights, best.weights);
        moveHalfway(next.intercepts, best.intercepts);
        nextLoss = evaluateLoss(next);
      }
      if (!(nextLoss < bestLoss)) break;
      const bool hasConverged = bestLoss - nextLoss < kRelativeTolerance * bestLoss;
      best = std::move(next);
      bestLoss = nextLoss;
      if (hasConverged) break;
    }
    for (size_t index = 0; index < rowOrder_.size() * outputCount_; index++)
      best.scores.push_back(computeScore(best, index));
    return best;
  }

 private:
  static constexpr int kMaxNewtonSteps = 40;
  static constexpr int kMaxStepHalvings = 12;
  static constexpr int kCoordinateDescentSweeps = 2000;
  static constexpr double kRelativeTolerance = 1e-5;

  static void moveHalfway(std::vector<double>& values, const std::vector<double>& destination) {
    for (size_t i = 0; i < values.size(); i++) values[i] = (values[i] + destination[i]) / 2;
  }

  double computeScore(const LinearFit& fit, size_t index) const {
    double score = fit.intercepts[index % outputCount_];
    for (size_t m = 0; m < memberScores_.size(); m++) score += fit.weights[m] * memberScores_[m][index];
    return score;
  }

  double evaluateLoss(const LinearFit& fit) {
    const ColumnMajorView<const double> scores{scores_.data(), stride_};
    for (size_t row = 0; row < rowOrder_.size(); row++) {
      const double offset = metaInfo_.getOffset(row);
      for (size_t output = 0; output < outputCount_; output++)
        scores_[output * stride_ + row] = offset + computeScore(fit, rowOrder_[row] * outputCount_ + output);
    }
    loss_->prepareIteration(scores, metaInfo_.weights, pool_);
    pool_.parallelForBlocks(rowOrder_.size(), 4096, [&](size_t begin, size_t end, size_t /*worker*/) {
      loss_->computeGradients(scores, begin, end, {gradients_.data(), stride_}, {hessians_.data(), stride_},
                              &rowLosses_[begin]);
    });
    return std::inner_product(metaInfo_.weights.begin(), metaInfo_.weights.end(), rowLosses_.begin(), 0.0);
  }

  // A loss with a zero hessian, such as absolute error, uses iteratively reweighted least squares.
  double computeCurvature(size_t output, size_t row, double meanLoss) const {
    const size_t index = output * stride_ + row;
    if (!loss_->needsLeafRenewal()) return hessians_[index];
    const double target = metaInfo_.targets[output % metaInfo_.getTargetCount() * rowOrder_.size() + row];
    return std::abs(gradients_[index]) / std::max(std::abs(target - scores_[index]), 0.01 * meanLoss);
  }

  LinearFit computeNewtonStep(const LinearFit& current);

  std::vector<uint32_t> rowOrder_;
  MetaInfo metaInfo_;
  std::unique_ptr<Loss> loss_;
  std::span<const std::vector<double>> memberScores_;
  ThreadPool& pool_;
  size_t outputCount_;
  size_t stride_;
  // These three are [output][row], with outputs stride_ apart and rows in rowOrder_.
  Buffer<double> scores_;
  Buffer<float> gradients_;
  Buffer<float> hessians_;
  Buffer<double> rowLosses_;
  std::vector<double> l2Penalties_;
};

// Centering each output's inputs eliminates the intercepts. The remaining quadratic in the weights is
// minimized by projected coordinate descent.
LinearFit NonNegativeLinearSolver::computeNewtonStep(const LinearFit& current) {
  const size_t memberCount = memberScores_.size();
  const size_t rowCount = rowOrder_.size();
  const double meanLoss = std::accumulate(rowLosses_.begin(), rowLosses_.begin() + rowCount, 0.0) /
                              static_cast<double>(rowCount) +
                          1e-300;
  LinearFit next = current;
  // [output][member]
  std::vector<double> means(outputCount_ * memberCount);
  std::vector<double> gradient(memberCount);
  std::vector<double> hessian(memberCount * memberCount);
  std::vector<double> curvatures(rowCount);
  for (size_t output = 0; output < outputCount_; output++) {
    const auto getCenteredScore = [&](size_t m, size_t row) {
      return memberScores_[m][rowOrder_[row] * outputCount_ + output] - means[output * memberCount + m];
    };
    for (size_t row = 0; row < rowCount; row++)
      curvatures[row] = metaInfo_.weights[row] * computeCurvature(output, row, meanLoss);
    const double totalCurvature = std::accumulate(curvatures.begin(), curvatures.end(), 1e-300);
    for (size_t m = 0; m < memberCount; m++) {
      double sum = 0;
      for (size_t row = 0; row < rowCount; row++) sum += curvatures[row] * getCenteredScore(m, row);
      means[output * memberCount + m] = sum / totalCurvature;
    }
    for (size_t row = 0; row < rowCount; row++) {
      const double rowGradient =
          metaInfo_.weights[row] * static_cast<double>(gradients_[output * stride_ + row]);
      next.intercepts[output] -= rowGradient / totalCurvature;
      for (size_t m = 0; m < memberCount; m++) {
        gradient[m] += rowGradient * getCenteredScore(m, row);
        for (size_t n = 0; n < memberCount; n++)
          hessian[m * memberCount + n] +=
              curvatures[row] * getCenteredScore(m, row) * getCenteredScore(n, row);
      }
    }
  }
  // An L2 penalty, fixed at the first step, keeps the weights finite if the members separate the classes.
  for (size_t m = 0; m < memberCount; m++) {
    if (l2Penalties_.size() == m)
      l2Penalties_.push_back(0.1 * hessian[m * memberCount + m] / static_cast<double>(rowCount));
    gradient[m] += l2Penalties_[m] * current.weights[m];
    hessian[m * memberCount + m] += l2Penalties_[m];
  }
  for (int sweep = 0; sweep < kCoordinateDescentSweeps; sweep++) {
    for (size_t m = 0; m < memberCount; m++) {
      if (hessian[m * memberCount + m] <= 0) continue;
      const double delta = std::max(-gradient[m] / hessian[m * memberCount + m], -next.weights[m]);
      next.weights[m] += delta;
      for (size_t n = 0; n < memberCount; n++) gradient[n] += delta * hessian[m * memberCount + n];
    }
  }
  for (size_t index = 0; index < means.size(); index++) {
    next.intercepts[index / memberCount] -=
        means[index] * (next.weights[index % memberCount] - current.weights[index % memberCount]);
  }
  return next;
}

}  // namespace

LinearFit fitNonNegativeLinear(const LossSettings& settings, const DataSpec& dataSpec,
                               const MetaInfo& metaInfo, std::span<const std::vector<double>> memberScores,
                               ThreadPool& pool) {
  return NonNegativeLinearSolver(settings, dataSpec, metaInfo, memberScores, pool).solve();
}

}  // namespace tabboost
