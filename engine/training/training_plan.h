#pragma once

#include <memory>

#include "base/thread_pool.h"
#include "ensemble/refit.h"
#include "learner/registry.h"
#include "training/training_request.h"

// Planning turns the user's options and a training set into a learner that is ready to be stepped.
namespace tabboost {

// Both must outlive the plans that are made with them.
struct PlanningContext {
  ThreadPool& pool;
  const LearnerRegistry& learners;
};

struct TrainingPlan {
  std::unique_ptr<Learner> learner;
  // The options in effect, given or defaulted.
  TrainConfig params;
  LossSettings loss;
  // Trains with the same hyperparameters and no validation. Null for a stack or a search.
  RefitFactory refit;
  // False if the init model may have been trained on the held-out rows.
  bool hasUnbiasedScore = true;
};

// Plans a single model, a stack or a search, as `config` selects. `tuning` is null except for a call of tune.
// `elapsedSeconds` counts against config.timeLimit.
TrainingPlan planTraining(TrainConfig config, const TuningRequest* tuning, double elapsedSeconds,
                          TrainingSet set, PlanningContext context);

// Plans the learner that config.preset selects, and ignores the options of stacks and searches. After
// validation by time, the learner refits on all rows unless `allowsRefit` is false.
TrainingPlan planSingleModel(TrainConfig config, TrainingSet set, PlanningContext context,
                             bool allowsRefit = true);

// Requires config.stack.
TrainingPlan planStack(const TrainConfig& config, TrainingSet set, PlanningContext context);

// The plan's learner is a HyperparameterTuner.
TrainingPlan planSearch(const TrainConfig& config, const TuningRequest& tuning, double elapsedSeconds,
                        TrainingSet set, PlanningContext context);

}  // namespace tabboost
