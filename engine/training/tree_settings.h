#pragma once

#include "boost/binned_training_data.h"
#include "boost/early_stopping_monitor.h"
#include "boost/settings.h"
#include "config/dataset_statistics.h"
#include "config/train_config.h"

// Converts a TrainConfig, after applyTreeDefaults, to the settings of each component of the tree learner.
namespace tabboost {

BoostSettings getBoostSettings(const TrainConfig& config, const DatasetStatistics& statistics,
                               const Schema& schema);
FeatureSettings getFeatureSettings(const TrainConfig& config, const GrowSettings& grow, const Schema& schema);
MonitorSettings getMonitorSettings(const TrainConfig& config, const DataSpec& dataSpec);

}  // namespace tabboost
