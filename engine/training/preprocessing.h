#pragma once

#include <vector>

#include "base/thread_pool.h"
#include "config/train_config.h"
#include "learner/learner.h"

// The steps that a job applies to its training set once, before any model is planned.
namespace tabboost {

// Throws NoFeatures if every column is constant over set.rows. NaN counts as a value.
void requireNonConstantColumn(const TrainingSet& set);

// Sets MetaInfo::entities, so that duplicate rows and rows with the same identifier stay in one fold.
void linkEntities(TrainingSet& set, ThreadPool& pool);

// Clips outliers in regression targets if the option `clipOutliers` or its default is true. Returns their
// rows.
std::vector<uint32_t> clipTargetOutliers(const TrainConfig& config, TrainingSet& set);

}  // namespace tabboost
