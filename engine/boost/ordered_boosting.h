#pragma once

#include <vector>

#include "boost/leaf_value_estimator.h"
#include "boost/row_sampler.h"
#include "boost/score_updater.h"

namespace tabboost {

// Ordered boosting (Prokhorenkova et al. 2018). Supporting models share each tree's structure, but estimate
// its leaf values from the first 1/2, 1/4, 1/8, ... of a random permutation of the rows. A row's gradient
// comes from the largest supporting model that was not trained on it.
class OrderedBoosting {
 public:
  OrderedBoosting(const ScoreUpdater& initialScores, const WeightedRows& trainRows, Random random);

  // The result holds only gradients and hessians, not scores.
  const ScoreUpdater& computeGradients(Loss& loss, ThreadPool& pool);
  // Adds the tree to every supporting model.
  void updateScores(const LeafAssignment& assignment, double learningRate, LeafValueEstimator& leafEstimator,
                    ThreadPool& pool);

 private:
  struct SupportingModel {
    ScoreUpdater scoreUpdater;
    std::vector<float> weights;
    // The rows whose gradients come from this model.
    std::vector<uint32_t> gradientRows;
  };
  std::vector<SupportingModel> supportingModels_;
  ScoreUpdater unbiasedGradients_;
};

}  // namespace tabboost
