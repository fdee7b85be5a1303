#include "config/validation.h"

#include "base/error.h"
#include "config/option_table.h"
#include "config/presets.h"

namespace tabboost {
namespace {

constexpr size_t kMaxObliviousDepth = 16;

template <class... Parts>
void rejectIf(bool isIncompatible, const Parts&... parts) {
  if (isIncompatible) throwError(ErrorCode::IncompatibleOptions, parts...);
}

// An option that would be ignored is probably a mistake.
void validateDependencies(const TrainConfig& given, const TrainConfig& config,
                          const DatasetStatistics& statistics) {
  const auto require = [&](const OptionBase& option, bool isMet, const char* requirement) {
    if (isMet || !option.isEnabled()) return;
    const auto isOption = [&](const OptionSpec& spec) {
      return spec.isSetIn(given) && &spec.getField(given) == &option;
    };
    throwError(ErrorCode::IncompatibleOptions, "The option '",
               std::ranges::find_if(getOptionTable(), isOption)->name, "' needs ", requirement, ".");
  };
  require(given.quantiles, config.loss == LossType::Quantile, "loss 'quantile'");
  require(given.huberDelta, config.loss == LossType::Huber, "loss 'huber'");
  require(given.tweediePower, config.loss == LossType::Tweedie, "loss 'tweedie'");
  require(given.softmaxHessian, config.loss == LossType::Softmax, "loss 'softmax'");
  require(given.classWeights, statistics.task == Task::Binary || statistics.task == Task::Multiclass,
          "a binary or multiclass task");
  require(given.gossTop, config.sampling == RowSampling::Goss, "sampling 'goss'");
  require(given.gossRest, config.sampling == RowSampling::Goss, "sampling 'goss'");
  require(given.sampleRate,
          config.sampling == RowSampling::Uniform || config.sampling == RowSampling::Importance ||
              config.sampleRate == 1,
          "sampling 'uniform' or 'importance'");
  require(given.splitScore, config.splitScore == SplitScore::Gain || config.growth == GrowthPolicy::Oblivious,
          "growth 'oblivious'");
  require(given.maxSampleRate, config.sampling == RowSampling::Importance, "sampling 'importance'");
  require(given.dropRate, config.boosting == BoostingType::Dart, "boosting 'dart'");
  require(given.conflictRate, config.bundling.isEnabled() || config.conflictRate == 0, "bundling");
  require(given.combinations, config.categories != CategoryHandling::Splits || config.combinations == 0,
          "categories 'statistics' or 'auto'");
  require(given.earlyStopping, hasValidationRows(config, statistics),
          "validation rows, but 'validation' is false");
  require(given.stopOn, config.earlyStopping.isEnabled(), "earlyStopping");
}

void validateObliviousGrowth(const TrainConfig& config) {
  rejectIf(config.splits != SplitAlgorithm::Histogram, "Growth 'oblivious' needs splits 'histogram', not '",
           getChoiceName(config.splits.get()), "': all leaves of a level must have the same thresholds.");
  rejectIf(config.categories == CategoryHandling::Splits,
           "Growth 'oblivious' does not support categories 'splits'. Use categories 'statistics'.");
  rejectIf(config.monotone.isSet(),
           "Growth 'oblivious' does not support monotone constraints: all leaves of a level use one split.");
  rejectIf(config.maxDepth.getOr(SIZE_MAX) > kMaxObliviousDepth,
           "Growth 'oblivious' needs a maxDepth of at most ", kMaxObliviousDepth, ", not ",
           config.maxDepth.isEnabled() ? concat(config.maxDepth.get()) : "false",
           ": each level doubles the leaf count.");
}

void validateBagging(const TrainConfig& config, const DatasetStatistics& statistics) {
  const bool hasFolds = config.folds.isEnabled();
  const bool hasBags = config.bags.isEnabled();
  rejectIf(hasFolds && hasBags, "Options 'folds' (", config.folds.get(), ") and 'bags' (", config.bags.get(),
           ") are mutually exclusive. Use 'folds' for k-fold bagging or 'bags' for bootstrap bagging.");
  rejectIf(hasFolds && (statistics.hasValidationSet || config.validation.isEnabled()), "Options 'folds' (",
           config.folds.get(),
           ") and 'validation' are mutually exclusive: k-fold bagging validates on its own folds.");
  rejectIf(hasBags && config.earlyStopping.isEnabled(), "Options 'earlyStopping' (",
           config.earlyStopping.get(), ") and 'bags' (", config.bags.get(),
           ") are mutually exclusive: every member of a bootstrap bag trains for 'rounds' rounds.");
  rejectIf((hasFolds || hasBags) && hasCustomObjective(config),
           "A custom loss or metric needs a single model. Remove the options 'folds' and 'bags'.");
}

void validateMonotoneConstraints(const TrainConfig& config, const DatasetStatistics& statistics) {
  rejectIf(statistics.task == Task::Multiclass,
           "The option 'monotone' constrains a single score, but this multiclass task has ",
           statistics.outputCount, ".");
  rejectIf(config.sharedTrees.isEnabled() && statistics.outputCount > 1,
           "Options 'monotone' and 'sharedTrees' are mutually exclusive.");
}

void validateCustomLoss(const TrainConfig& config) {
  rejectIf(config.boosting.get() != BoostingType::Plain,
           "A custom loss is evaluated once per round, so it needs boosting 'plain', not '",
           getChoiceName(config.boosting.get()), "'.");
  rejectIf(config.leafSteps.get() > 1 || config.lineSearch == LineSearch::Tree,
           "A custom loss is evaluated once per round, so it cannot be used with 'leafSteps' (",
           config.leafSteps.get(), ") above 1 or with 'lineSearch' ('",
           getChoiceName(config.lineSearch.get()), "').");
}

}  // namespace

void validateConfig(const TrainConfig& given, const TrainConfig& config,
                    const DatasetStatistics& statistics) {
  validateDependencies(given, config, statistics);
  validateBagging(config, statistics);
  rejectIf(config.boosting == BoostingType::Dart && config.earlyStopping.isEnabled(),
           "The option 'earlyStopping' (", config.earlyStopping.get(),
           ") cannot be used with boosting 'dart', in which later rounds rescale earlier trees.");
  if (config.growth == GrowthPolicy::Oblivious) validateObliviousGrowth(config);
  rejectIf(config.gossTop.get() + config.gossRest.get() > 1, "The sum of 'gossTop' (", config.gossTop.get(),
           ") and 'gossRest' (", config.gossRest.get(), ") must be at most 1.");
  if (config.monotone.isSet()) validateMonotoneConstraints(config, statistics);
  if (config.loss == LossType::Custom) validateCustomLoss(config);
  rejectIf(getPresetParameters(config).hasOneTreePerBag && config.rounds.get() != config.bags.get(),
           "In preset '", config.preset.get(), "', 'rounds' (", config.rounds.get(), ") and 'bags' (",
           config.bags.get(), ") both set the number of trees. Give only one of them.");
}

bool hasValidationRows(const TrainConfig& config, const DatasetStatistics& statistics) {
  return statistics.hasValidationSet || config.validation.isEnabled() || config.folds.isEnabled();
}

void throwInvalidFoldCount(std::string_view optionName, const std::string& value) {
  throwError(ErrorCode::InvalidOption, optionName, " must be an integer from 2 to ", kMaxFoldCount, ", not ",
             value, ".");
}

}  // namespace tabboost
