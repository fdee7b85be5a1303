#include "boost/ordered_boosting.h"

namespace tabboost {
namespace {

constexpr size_t kMaxSupportingModels = 6;

}  // namespace

OrderedBoosting::OrderedBoosting(const ScoreUpdater& initialScores, const WeightedRows& trainRows,
                                 Random random)
    : unbiasedGradients_(initialScores.getRowCount(), initialScores.getOutputCount()) {
  std::vector<uint32_t> permutation = trainRows.rows;
  random.shufflePrefix(std::span(permutation), permutation.size());
  for (size_t end = permutation.size(); end > 0 && supportingModels_.size() < kMaxSupportingModels;
       end /= 2) {
    SupportingModel& model = supportingModels_.emplace_back(
        SupportingModel{ScoreUpdater(initialScores.getRowCount(), initialScores.getOutputCount()),
                        std::vector<float>(trainRows.weights.size()),
                        {}});
    model.scoreUpdater.copyScoresFrom(initialScores);
    for (size_t i = 0; i < end / 2; i++) model.weights[permutation[i]] = trainRows.weights[permutation[i]];
    // The training rows of the smallest model keep a gradient of 0.
    model.gradientRows.assign(permutation.begin() + static_cast<ptrdiff_t>(end / 2),
                              permutation.begin() + static_cast<ptrdiff_t>(end));
  }
}

const ScoreUpdater& OrderedBoosting::computeGradients(Loss& loss, ThreadPool& pool) {
  for (SupportingModel& model : supportingModels_) {
    model.scoreUpdater.computeGradients(loss, {model.weights}, {}, pool);
    for (size_t output = 0; output < unbiasedGradients_.getOutputCount(); output++) {
      for (const uint32_t row : model.gradientRows) {
        unbiasedGradients_.getGradients()[output][row] = model.scoreUpdater.getGradients()[output][row];
        unbiasedGradients_.getHessians()[output][row] = model.scoreUpdater.getHessians()[output][row];
      }
    }
  }
  return unbiasedGradients_;
}

void OrderedBoosting::updateScores(const LeafAssignment& assignment, double learningRate,
                                   LeafValueEstimator& leafEstimator, ThreadPool& pool) {
  for (SupportingModel& model : supportingModels_) {
    std::vector<double> leafValues =
        leafEstimator.computeLeafValues(assignment, model.scoreUpdater, model.weights, false);
    for (double& value : leafValues) value *= learningRate;
    model.scoreUpdater.addLeafValues(assignment.leafIndices, leafValues, assignment.firstOutput,
                                     assignment.outputCount, pool);
  }
}

}  // namespace tabboost
