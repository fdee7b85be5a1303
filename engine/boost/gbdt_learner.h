#pragma once

#include <memory>
#include <vector>

#include "boost/binned_training_data.h"
#include "boost/early_stopping_monitor.h"
#include "boost/settings.h"
#include "data/folds.h"
#include "learner/learner.h"

namespace tabboost {

// Creates the GBDT learner. Without `folds`, it trains one booster on all training rows and evaluates it on
// the validation rows. With `folds` of the training rows, it trains one booster per fold in lockstep,
// evaluates their out-of-fold scores together, and averages the boosters.
std::unique_ptr<Learner> createGbdtLearner(std::unique_ptr<const BinnedTrainingData> trainingData,
                                           std::vector<RowSplit> folds, BoostSettings settings,
                                           MonitorSettings monitorSettings, Random random, ThreadPool& pool);

}  // namespace tabboost
