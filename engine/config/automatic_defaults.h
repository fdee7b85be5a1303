#pragma once

#include "config/dataset_statistics.h"
#include "config/train_config.h"

namespace tabboost {

// Sets the tree learner's unset hyperparameters by heuristics over the dataset's statistics, which
// docs/defaults.md lists. config.loss must be set.
void applyAutomaticDefaults(TrainConfig& config, const DatasetStatistics& statistics);

// Whether those heuristics would read statistics.informativeFraction, which costs a pass over a row sample.
bool needsInformativeFraction(const TrainConfig& config, const DatasetStatistics& statistics);

}  // namespace tabboost
