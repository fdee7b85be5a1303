#include "training/training_plan.h"

#include <utility>

#include "base/error.h"
#include "learner/class_weights.h"

namespace tabboost {

TrainingPlan planTraining(TrainConfig config, const TuningRequest* tuning, double elapsedSeconds,
                          TrainingSet set, PlanningContext context) {
  const bool isSearch = tuning != nullptr || config.effort == Effort::Best;
  if (!isSearch && config.timeLimit.isSet()) {
    throwError(ErrorCode::IncompatibleOptions, "The option 'timeLimit' (", config.timeLimit.get(),
               ") needs effort 'best'. For a timeout on other training, pass stop: AbortSignal.timeout(ms).");
  }
  if (!isSearch && !config.stack) return planSingleModel(std::move(config), std::move(set), context);

  const char* subject = isSearch ? "A search (effort 'best', or tune)" : "A stack";
  if (isSearch && config.stack)
    throwError(ErrorCode::IncompatibleOptions, subject,
               " builds its own ensemble, so it does not accept the option 'stack'.");
  if (set.initModel)
    throwError(ErrorCode::IncompatibleOptions, subject, " cannot continue from the model in 'init'.");
  if (hasCustomObjective(config))
    throwError(ErrorCode::IncompatibleOptions, subject,
               " cannot use a custom loss or metric written in JavaScript.");
  // The combiner or the ensemble selection must use the same class weights as the members.
  applyClassWeights(config, set);
  if (config.stack) return planStack(config, std::move(set), context);
  return planSearch(config, tuning != nullptr ? *tuning : TuningRequest{.ensemble = true}, elapsedSeconds,
                    std::move(set), context);
}

}  // namespace tabboost
