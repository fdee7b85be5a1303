#include "config/presets.h"

#include <algorithm>
#include <cmath>

namespace tabboost {
namespace {

// CatBoost's formula: a power law in the row count and the round count, with coefficients for each loss.
double computeCatBoostLearningRate(const TrainConfig& config, const DatasetStatistics& statistics) {
  struct PowerLaw {
    double rowExponent, intercept, roundExponent;
  };
  PowerLaw law{0.158, -4.287, -0.813};
  if (config.loss == LossType::Logistic) law = {0.427, -7.525, -0.917};
  if (config.loss == LossType::Softmax) law = {0.051, -2.889, -0.845};
  const double rate =
      std::exp(law.rowExponent * std::log(static_cast<double>(statistics.rowCount)) + law.intercept +
               law.roundExponent * std::log(static_cast<double>(config.rounds.get()) / 1000));
  return std::min(0.5, std::round(rate * 1e6) / 1e6);
}

void applyCatBoostDefaults(TrainConfig& config, const DatasetStatistics& statistics) {
  config.learningRate.setDefault(computeCatBoostLearningRate(config, statistics));
  config.sharedTrees.setDefault(statistics.outputCount > 1);
  config.leafSteps.setDefault(config.loss == LossType::Logistic ? 10 : 1);
  if (config.growth == GrowthPolicy::Oblivious) config.splitScore.setDefault(SplitScore::Cosine);
  const bool isBayesian = config.loss == LossType::Softmax && !config.sampleRate.isSet();
  config.sampling.setDefault(isBayesian ? RowSampling::Bayesian : RowSampling::Importance);
  if (config.sampling == RowSampling::Importance)
    config.sampleRate.setDefault(statistics.rowCount < 100 ? 1 : 0.8);
}

void preferExactSplits(TrainConfig& config) {
  if (config.growth != GrowthPolicy::Oblivious) config.splits.setDefault(SplitAlgorithm::Exact);
}

void applyFriedmanDefaults(TrainConfig& config, const DatasetStatistics& /*statistics*/) {
  preferExactSplits(config);
  // Friedman (2001) takes a single Newton step for the classification losses.
  config.leafSteps.setDefault(config.loss == LossType::Logistic || config.loss == LossType::Softmax ? 1 : 10);
}

void applyDecisionTreeDefaults(TrainConfig& config, const DatasetStatistics& statistics) {
  config.sharedTrees.setDefault(statistics.outputCount > 1);
  if (!config.maxLeaves.isSet()) config.maxDepth.setDefault(4);
  preferExactSplits(config);
}

void applyRandomForestDefaults(TrainConfig& config, const DatasetStatistics& statistics) {
  constexpr size_t kTreeCount = 100;
  config.bags.setDefault(config.rounds.getOr(kTreeCount));
  config.rounds.setDefault(config.bags.getOr(kTreeCount));
  config.sharedTrees.setDefault(statistics.outputCount > 1);
  // As scikit-learn's max_features: sqrt(columnCount) for classification, and all columns for regression.
  const auto columnCount = static_cast<double>(statistics.columnCount);
  if (isClassification(statistics.task))
    config.columnsPerNode.setDefault(std::floor(std::sqrt(columnCount)) / columnCount);
}

constexpr CategoricalSplitSettings makeUnregularizedSplits(size_t maxLeftCategories = SIZE_MAX) {
  return {.smoothing = 0,
          .minCategoryRows = 1,
          .extraL2 = 0,
          .maxLeftCategories = maxLeftCategories,
          .minChildRows = 1};
}

}  // namespace

std::span<const Preset> getPresets() {
  using enum GrowthPolicy;
  static const Preset presets[] = {
      {.name = "lightgbm",
       .defaults = {.learningRate = 0.1,
                    .growth = Leafwise,
                    .maxLeaves = 31,
                    .minLeafRows = 20,
                    .leafRows = LeafRowCounting::Estimated,
                    .minLeafWeight = 1e-3},
       .parameters = {.categoricalSplits = CategoricalSplitSettings{.smoothing = 10,
                                                                    .minCategoryRows = 10,
                                                                    .extraL2 = 10,
                                                                    .maxLeftCategories = 32,
                                                                    .minChildRows = 100},
                      .minBinRows = 3}},
      {.name = "xgboost",
       .defaults = {.learningRate = 0.3, .growth = Levelwise, .maxDepth = 6, .minLeafWeight = 1, .l2 = 1},
       .parameters = {.categoricalSplits = makeUnregularizedSplits(64), .softmaxHessianFactor = 2}},
      {.name = "catboost",
       .defaults = {.rounds = 1000,
                    .growth = Oblivious,
                    .maxDepth = 6,
                    .maxBins = 255,
                    .splitNoise = 1,
                    .secondOrder = false,
                    .l2 = 3,
                    .categories = CategoryHandling::TargetEncoding,
                    .combinations = 12},
       .applyDependentDefaults = applyCatBoostDefaults,
       // CatBoost inverts the full hessian. With two likely classes, that equals a factor of 2.
       .parameters = {.categoricalSplits = makeUnregularizedSplits(),
                      .softmaxHessianFactor = 2,
                      .usesFixedPriors = true}},
      {.name = "friedman",
       .defaults = {.learningRate = 0.1,
                    .growth = Levelwise,
                    .maxDepth = 3,
                    .secondOrder = false,
                    .lineSearch = LineSearch::Leaf},
       .applyDependentDefaults = applyFriedmanDefaults,
       .parameters = {.categoricalSplits = makeUnregularizedSplits()}},
      {.name = "forest",
       .defaults = {.learningRate = 1},
       .applyDependentDefaults = applyRandomForestDefaults,
       .parameters = {.categoricalSplits = makeUnregularizedSplits(),
                      .hasOneTreePerBag = true,
                      .usesDirectSplitFinder = true,
                      .maxBrierLossRounds = SIZE_MAX}},
      {.name = "tree",
       .defaults = {.rounds = 1, .learningRate = 1},
       .applyDependentDefaults = applyDecisionTreeDefaults,
       .parameters = {.categoricalSplits = makeUnregularizedSplits(), .maxBrierLossRounds = 1}},
  };
  return presets;
}

const Preset* findPreset(std::string_view name) {
  const auto presets = getPresets();
  const auto preset = std::ranges::find(presets, name, &Preset::name);
  return preset == presets.end() ? nullptr : &*preset;
}

PresetParameters getPresetParameters(const TrainConfig& config) {
  const Preset* preset = findPreset(config.preset.get());
  return preset == nullptr ? PresetParameters{} : preset->parameters;
}

}  // namespace tabboost
