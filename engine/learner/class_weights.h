#pragma once

#include <vector>

#include "config/train_config.h"
#include "learner/learner.h"

namespace tabboost {

// Resolves the option `classWeights` to one weight per class. Empty if the option is unset.
std::vector<double> computeClassWeights(const TrainConfig& config, const TrainingSet& set);

// Multiplies the sample weights of a binary or multiclass set by the class weights, and unsets the option.
void applyClassWeights(TrainConfig& config, TrainingSet& set);

}  // namespace tabboost
