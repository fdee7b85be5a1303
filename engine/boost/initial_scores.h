#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "boost/binned_training_data.h"
#include "boost/score_updater.h"

namespace tabboost {

// Throws unless `initModel` is null or has the link function and output count of `loss`.
void checkInitModel(const Model* initModel, const Loss& loss, std::string_view lossName);

// Sets the scores before the first iteration: `initScores` ([row][output]) when training continues a model,
// else the loss's optimal constant, plus the row offsets. Returns the base scores, [output], which are 0 in
// the first case because the initial model has its own.
std::vector<double> initializeScores(const BinnedTrainingData& trainingData, const Loss& loss,
                                     std::span<const float> trainWeights, std::span<const double> initScores,
                                     ScoreUpdater& scoreUpdater);

}  // namespace tabboost
