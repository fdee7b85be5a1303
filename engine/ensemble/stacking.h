#pragma once

#include <memory>
#include <vector>

#include "config/choices.h"
#include "data/folds.h"
#include "learner/learner.h"

namespace tabboost {

struct StackSettings {
  // [layer][member]
  std::vector<std::vector<LearnerFactory>> layers;
  Combiner combiner = Combiner::Linear;
  // For Combiner::Trees.
  LearnerFactory treeCombinerFactory;
  // For Combiner::Linear.
  LossSettings loss;
  size_t foldCount = 5;
  uint64_t seed = 0;
};

// Stacking (Wolpert, 1992). Trains each member on all rows, and cross-validates it. Later layers and the
// combiner train only on out-of-fold predictions. If stopped early, it combines the members that are
// complete.
std::unique_ptr<Learner> createStackingLearner(StackSettings settings, TrainingSet trainingSet,
                                               ThreadPool& pool);

}  // namespace tabboost
