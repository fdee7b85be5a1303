#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "config/dataset_statistics.h"
#include "config/train_config.h"

namespace tabboost {

// The hyperparameters in which presets differ but that are not options. The initializers are the values
// without a preset.
struct PresetParameters {
  // Without a value, they are derived from the dataset.
  std::optional<CategoricalSplitSettings> categoricalSplits;
  // As LossSettings::softmaxHessianFactor.
  double softmaxHessianFactor = 0;
  // LightGBM's min_data_in_bin. It applies only if minLeafRows is at least as large.
  size_t minBinRows = 1;
  // Target encoding uses CatBoost's fixed priors and 16 bins, instead of an estimated prior.
  bool usesFixedPriors = false;
  // A random forest: `rounds` counts the members of the bag, and each member is one tree.
  bool hasOneTreePerBag = false;
  // Split finding scans a node's rows instead of caching histograms, which suits very deep trees.
  bool usesDirectSplitFinder = false;
  // Up to this many rounds, a classifier's leaves hold class probabilities, fitted with the Brier loss.
  size_t maxBrierLossRounds = 0;
};

// Another method's defaults for the tree learner. docs/methods.md lists the differences from the original.
struct Preset {
  std::string_view name;
  TrainConfig defaults;
  // Sets the defaults that depend on the dataset or on other options. It runs after `defaults`. May be null.
  void (*applyDependentDefaults)(TrainConfig& config, const DatasetStatistics& statistics) = nullptr;
  PresetParameters parameters;
};

std::span<const Preset> getPresets();

// Returns null if no preset of the tree learner is called `name`.
const Preset* findPreset(std::string_view name);

// Those of config.preset or, if it is not a preset of the tree learner, the default ones.
PresetParameters getPresetParameters(const TrainConfig& config);

}  // namespace tabboost
