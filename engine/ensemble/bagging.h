#pragma once

#include <memory>

#include "boost/binned_training_data.h"
#include "boost/early_stopping_monitor.h"
#include "boost/settings.h"
#include "learner/learner.h"

namespace tabboost {

// Bootstrap aggregation (Breiman, 1996): the mean of monitorSettings.maxRounds boosted models of
// `roundsPerMember` rounds, each trained on rows sampled with replacement. Each member is one round of the
// history. The validation metric uses the validation rows or, if there are none, out-of-bag predictions.
std::unique_ptr<Learner> createBaggingLearner(std::unique_ptr<const BinnedTrainingData> trainingData,
                                              size_t roundsPerMember, BoostSettings settings,
                                              MonitorSettings monitorSettings, Random random,
                                              ThreadPool& pool);

}  // namespace tabboost
