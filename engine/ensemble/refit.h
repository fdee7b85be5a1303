#pragma once

#include <functional>
#include <memory>

#include "learner/learner.h"

namespace tabboost {

// Creates a learner that trains for exactly `roundCount` rounds on all rows of `trainingSet`.
using RefitFactory = std::function<std::unique_ptr<Learner>(TrainingSet trainingSet, size_t roundCount)>;

// Runs `validationLearner` to find the best round count, then refits on all of `trainingSet`. The history and
// the validation scores come from the first run. If the refit is stopped early, the first run's model is
// returned.
std::unique_ptr<Learner> createRefitLearner(std::unique_ptr<Learner> validationLearner, RefitFactory factory,
                                            TrainingSet trainingSet);

}  // namespace tabboost
