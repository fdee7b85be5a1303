#include "config/tree_defaults.h"

#include "config/automatic_defaults.h"
#include "config/constants.h"
#include "config/presets.h"

namespace tabboost {
namespace {

// An option that belongs to one technique selects that technique.
void applyImpliedChoices(TrainConfig& config) {
  if (config.sampling == RowSampling::Auto) config.sampling.reset();
  if (config.gossTop.isSet() || config.gossRest.isSet()) config.sampling.setDefault(RowSampling::Goss);
  if (config.dropRate.isSet()) config.boosting.setDefault(BoostingType::Dart);
}

void applyDefaultLoss(TrainConfig& config, Task task) {
  const bool storesProbabilities = isClassification(task) && !config.quantiles.isSet() &&
                                   config.rounds.getOr(1) <= getPresetParameters(config).maxBrierLossRounds;
  config.loss.setDefault(storesProbabilities ? LossType::Brier : resolveLossType(config, task));
}

void applyPreset(const Preset& preset, TrainConfig& config, const DatasetStatistics& statistics) {
  config = mergeConfigs(preset.defaults, config);
  if (preset.applyDependentDefaults != nullptr) preset.applyDependentDefaults(config, statistics);
  // A preset holds out rows only if early stopping or validation by time requires it.
  if (config.folds.isEnabled()) return;
  if (config.earlyStopping.isEnabled() && !statistics.hasValidationSet) config.validation.setDefault(0.1);
  if (statistics.hasTimes) config.validation.setDefault(0.2);
}

// The parameters of the techniques that are selected.
void applyTechniqueDefaults(TrainConfig& config) {
  config.sampling.setDefault(config.sampleRate.isSet() ? RowSampling::Uniform : RowSampling::None);
  if (config.sampling == RowSampling::Uniform) config.sampleRate.setDefault(0.8);
  if (config.sampling == RowSampling::Importance) config.sampleRate.setDefault(0.5);
  if (config.sampling == RowSampling::Goss) {
    config.gossTop.setDefault(0.2);
    config.gossRest.setDefault(0.1);
  }
  if (config.growth == GrowthPolicy::Oblivious) {
    config.maxDepth.setDefault(6);
    config.categories.setDefault(CategoryHandling::TargetEncoding);
  }
  if (config.boosting == BoostingType::Dart) config.dropRate.setDefault(0.1);
  if (config.lineSearch == LineSearch::Leaf) config.leafSteps.setDefault(10);
  const LossSettings defaultLoss;
  if (config.loss == LossType::Quantile) config.quantiles.setDefault(defaultLoss.quantiles);
  if (config.loss == LossType::Tweedie) config.tweediePower.setDefault(defaultLoss.tweediePower);
  config.bundling.setDefault(config.storage != BinStorage::Dense || config.conflictRate.get() > 0);
}

// Plain gradient boosting, with every optional technique disabled.
TrainConfig getBaselineConfig() {
  return {.seed = 0,
          .rounds = 100,
          .earlyStopping = kOff,
          .minDelta = 0,
          .boosting = BoostingType::Plain,
          .growth = GrowthPolicy::Leafwise,
          .maxLeaves = kOff,
          .maxDepth = kOff,
          .minLeafRows = 1,
          .leafRows = LeafRowCounting::Counted,
          .minLeafWeight = 0,
          .minSplitGain = 0,
          .splits = SplitAlgorithm::Histogram,
          .maxBins = 255,
          .tailBins = false,
          .fineColumns = 0,
          .splitNoise = 0,
          .secondOrder = true,
          .splitScore = SplitScore::Gain,
          .sharedTrees = false,
          .l1 = 0,
          .l2 = 0,
          .leafSteps = 1,
          .lineSearch = LineSearch::None,
          .columnsPerTree = 1,
          .columnsPerLevel = 1,
          .columnsPerNode = 1,
          .columnSampling = ColumnSampling::Uniform,
          .categories = CategoryHandling::Splits,
          .minCategoryRows = kDefaultMinCategoryRows,
          .combinations = 0,
          .storage = BinStorage::Auto,
          .conflictRate = 0,
          .folds = kOff,
          .bags = kOff};
}

}  // namespace

void applyTreeDefaults(TrainConfig& config, const DatasetStatistics& statistics) {
  applyImpliedChoices(config);
  applyDefaultLoss(config, statistics.task);
  if (const Preset* preset = findPreset(config.preset.get())) {
    applyPreset(*preset, config, statistics);
  } else {
    applyAutomaticDefaults(config, statistics);
  }
  applyTechniqueDefaults(config);
  if (!statistics.hasValidationSet) config.validation.setDefault(kOff);
  config = mergeConfigs(getBaselineConfig(), config);
}

}  // namespace tabboost
