#pragma once

#include "config/dataset_statistics.h"
#include "config/train_config.h"
#include "learner/learner.h"

namespace tabboost {

// `set` must have at least one row and one column.
DatasetStatistics computeDatasetStatistics(const TrainingSet& set, const TrainConfig& config,
                                           ThreadPool& pool);

// The number of classes for a multiclass task, and otherwise the number of target columns.
size_t countTargetOutputs(const TrainingSet& set);

}  // namespace tabboost
