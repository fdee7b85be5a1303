#include <algorithm>
#include <utility>

#include "base/error.h"
#include "boost/binned_training_data.h"
#include "config/presets.h"
#include "ensemble/cross_validation.h"
#include "loss/metrics.h"
#include "training/dataset_profile.h"
#include "training/training_plan.h"
#include "tuning/hyperparameter_tuner.h"

namespace tabboost {
namespace {

constexpr double kDefaultTimeLimitSeconds = 30;
// From this value of rows x columns x outputs, a holdout ranks trials well enough, and costs less than folds.
constexpr double kMinHoldoutWork = 1e7;
// An even count balances the load on two threads.
constexpr size_t kFoldCount = 6;

using LearnerList = std::vector<const LearnerDefinition*>;

// The learner that config.preset selects; without a preset, also every other that declares a portfolio.
LearnerList findSearchedLearners(const TrainConfig& config, const LearnerRegistry& registry) {
  LearnerList learners{&registry.getLearner(config)};
  if (config.preset.isSet()) return learners;
  for (const LearnerDefinition& learner : registry.getLearners().subspan(1)) {
    if (!learner.searchSpace.portfolio.empty()) learners.push_back(&learner);
  }
  return learners;
}

// Returns null if `tuning` does not vary that option.
const Hyperparameter* findHyperparameter(const TuningRequest& tuning, FieldAccessor accessor) {
  if (!tuning.space) return nullptr;
  const auto found = std::ranges::find(*tuning.space, &getOptionSpec(accessor), &Hyperparameter::option);
  return found == tuning.space->end() ? nullptr : &*found;
}

// Whether every trial can be a k-fold bag. A bootstrap bag cannot.
bool canTrialsUseFolds(const TrainConfig& config, const TuningRequest& tuning,
                       const LearnerRegistry& registry) {
  if (config.bags.isSet() || findHyperparameter(tuning, accessField<&TrainConfig::bags>) != nullptr)
    return false;
  const auto supportsFolds = [](const LearnerDefinition* learner) {
    return learner->capabilities.supportsFolds;
  };
  const auto allowsFolds = [&](const TrainConfig& trial) {
    return supportsFolds(&registry.getLearner(trial)) && !getPresetParameters(trial).hasOneTreePerBag;
  };
  if (!allowsFolds(config)) return false;
  if (!tuning.space) return std::ranges::all_of(findSearchedLearners(config, registry), supportsFolds);
  const Hyperparameter* presets = findHyperparameter(tuning, accessField<&TrainConfig::preset>);
  return presets == nullptr || std::ranges::all_of(presets->values, [&](const OptionValue& preset) {
           return allowsFolds({.preset = std::get<std::string>(preset)});
         });
}

// All trials must be evaluated on the same rows: out of fold if possible, and otherwise on one holdout, which
// this moves to set.validation.
void chooseTrialValidation(TrainConfig& fixed, bool canUseFolds, TrainingSet& set) {
  const MetaInfo& metaInfo = set.dataset->metaInfo;
  const Random random(fixed.seed.get());
  const double work = static_cast<double>(set.rows.size()) *
                      static_cast<double>(set.dataSpec->schema.size() * countTargetOutputs(set));
  if (canUseFolds && !fixed.validation.isSet() && metaInfo.times.empty() && work < kMinHoldoutWork)
    fixed.folds.setDefault(kFoldCount);
  if (fixed.folds.isEnabled()) {
    requireFolds(set, fixed.folds.get(), 2, random);
    return;
  }
  const double fraction = fixed.validation.getOr(set.rows.size() > 20000 ? 0.1 : 0.2);
  RowSplit holdout = makeHoldoutSplit(*set.dataSpec, metaInfo, set.rows, fraction, random);
  if (holdout.validationRows.empty()) {
    throwError(ErrorCode::InvalidData, "A search needs a holdout, but the ", set.rows.size(),
               " training rows have too few distinct rows, groups or times to hold out a fraction of ",
               fraction, ".");
  }
  set.rows = std::move(holdout.trainRows);
  set.validation = set.dataset;
  set.validationRows = std::move(holdout.validationRows);
}

TrialSampler createTrialSampler(TrainConfig fixed, const TuningRequest& tuning, const TrainingSet& set,
                                PlanningContext context) {
  TrialFactory createTrial = [set, context](TrainConfig hyperparameters, const TrainConfig& config) {
    TrainingPlan plan = planSingleModel(config, set, context);
    return Trial{
        std::make_unique<const TrialSpec>(TrialSpec{std::move(hyperparameters), std::move(plan.params),
                                                    std::move(plan.loss), std::move(plan.refit)}),
        std::move(plan.learner)};
  };
  if (tuning.space) return {std::move(fixed), *tuning.space, tuning.trialCount, std::move(createTrial)};
  const LearnerList learners = findSearchedLearners(fixed, context.learners);
  return {std::move(fixed), learners, std::move(createTrial)};
}

}  // namespace

TrainingPlan planSearch(const TrainConfig& config, const TuningRequest& tuning, double elapsedSeconds,
                        TrainingSet set, PlanningContext context) {
  if (tuning.trialCount == 0) throwError(ErrorCode::InvalidOption, "trials must be at least 1, not 0.");
  if (config.validation.isSet() && !config.validation.isEnabled()) {
    throwError(ErrorCode::IncompatibleOptions,
               "A search compares trials on held-out rows, so the option 'validation' cannot be false.");
  }
  TrainingPlan plan{.params = {.effort = config.effort.getOr(Effort::Default),
                               .timeLimit = config.timeLimit.getOr(kDefaultTimeLimitSeconds)},
                    .loss = getLossSettings(config, set.dataSpec->task)};
  const StringList metrics = config.metrics.get();
  TunerSettings settings{.maxTrials = tuning.trialCount,
                         .metric = metrics.empty()
                                       ? getLossTraits(plan.loss, *set.dataSpec, set.dataset->metaInfo).metric
                                       : getCanonicalMetricName(metrics.front()),
                         .buildsEnsemble = tuning.ensemble,
                         .favorsFirstTrial = !tuning.space,
                         .timeLimitSeconds = plan.params.timeLimit.get() - elapsedSeconds};

  TrainConfig fixed = config;
  resetOptions(fixed, plan.params);
  // Pruning reads the metric from the history, so a trial with another loss must report it too.
  const bool mayChangeLoss = config.preset.isSet() ||
                             findHyperparameter(tuning, accessField<&TrainConfig::preset>) != nullptr ||
                             findHyperparameter(tuning, accessField<&TrainConfig::loss>) != nullptr;
  if (metrics.empty() && mayChangeLoss) fixed.metrics = StringList{settings.metric};
  if (!set.validation) {
    std::vector<uint32_t> allRows = set.rows;
    chooseTrialValidation(fixed, canTrialsUseFolds(config, tuning, context.learners), set);
    if (set.validation) settings.rowsBeforeHoldout = std::move(allRows);
  }
  if (set.validation) fixed.validation.reset();
  set.binCache = std::make_shared<BinCache>();

  TrialSampler sampler = createTrialSampler(std::move(fixed), tuning, set, context);
  plan.learner = std::make_unique<HyperparameterTuner>(std::move(settings), std::move(sampler),
                                                       std::move(set), context.pool);
  return plan;
}

}  // namespace tabboost
