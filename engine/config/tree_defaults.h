#pragma once

#include "config/dataset_statistics.h"
#include "config/train_config.h"

namespace tabboost {

// Sets every option of the tree learner that is still unset: first from config.preset or, without one, from
// the automatic defaults, and then to the value that disables the technique.
void applyTreeDefaults(TrainConfig& config, const DatasetStatistics& statistics);

}  // namespace tabboost
