#include "training/tree_learner.h"

#include <utility>

#include "base/error.h"
#include "base/sort.h"
#include "boost/gbdt_learner.h"
#include "config/presets.h"
#include "config/tree_defaults.h"
#include "data/folds.h"
#include "ensemble/bagging.h"
#include "learner/class_weights.h"
#include "training/tree_search_space.h"
#include "training/tree_settings.h"

namespace tabboost {
namespace {

enum RandomStream : uint8_t { kTargetEncodingStream = 1, kBoostingStream };

void validateInitModel(const Model& initModel, const TrainConfig& config) {
  if (!initModel.isTreeEnsemble() || initModel.outputStage.link == Link::Probability) {
    throwError(
        ErrorCode::IncompatibleOptions,
        "The model in 'init' is a stack, or its leaves hold class probabilities. Only a boosted model can "
        "be continued.");
  }
  if (config.bags.isEnabled())
    throwError(ErrorCode::IncompatibleOptions, "Options 'bags' (", config.bags.get(),
               ") and 'init' are mutually exclusive.");
}

// With unit hessians and no weights, a leaf's hessian sum equals its row count.
bool isHessianRowCount(const BoostSettings& boost, const BinnedTrainingData& data,
                       const TrainConfig& config) {
  const SamplingMethod sampling = boost.sampling.method;
  return data.getMetaInfo().weights.empty() && !config.bags.isEnabled() &&
         (sampling == SamplingMethod::None || sampling == SamplingMethod::Uniform) &&
         (!boost.useSecondOrder ||
          makeLoss(boost.loss, data.getDataSpec(), data.getMetaInfo())->hasUnitHessians());
}

std::unique_ptr<Learner> createTreeLearner(const TrainConfig& config, const DatasetStatistics& statistics,
                                           TrainingSet set, ThreadPool& pool) {
  if (set.initModel) validateInitModel(*set.initModel, config);
  const std::shared_ptr<const DataSpec> dataSpec = set.dataSpec;
  BoostSettings boost = getBoostSettings(config, statistics, dataSpec->schema);
  const MonitorSettings monitor = getMonitorSettings(config, *dataSpec);
  const std::vector<double> classWeights = computeClassWeights(config, set);

  const Random random(config.seed.get());
  RowSplit holdout;
  if (config.validation.isEnabled() && !statistics.hasValidationSet) {
    holdout = makeHoldoutSplit(*dataSpec, set.dataset->metaInfo, set.rows, config.validation.get(), random);
    set.rows = std::move(holdout.trainRows);
  }
  auto data = std::make_unique<const BinnedTrainingData>(
      std::move(set), std::move(holdout.validationRows),
      getFeatureSettings(config, boost.grow, dataSpec->schema), classWeights,
      random.forkStream(kTargetEncodingStream), pool);
  boost.grow.countRowsExactly = boost.grow.countRowsExactly && !isHessianRowCount(boost, *data, config);

  const Random boostingRandom = random.forkStream(kBoostingStream);
  if (config.bags.isEnabled()) {
    const size_t memberRounds = getPresetParameters(config).hasOneTreePerBag ? 1 : config.rounds.get();
    return createBaggingLearner(std::move(data), memberRounds, boost, monitor, boostingRandom, pool);
  }
  std::vector<RowSplit> folds;
  if (config.folds.isEnabled()) {
    folds = makeFolds(data->getDataSpec(), data->getMetaInfo(), makeIndexRange(data->getTrainRowCount()),
                      config.folds.get(), random);
  }
  return createGbdtLearner(std::move(data), std::move(folds), boost, monitor, boostingRandom, pool);
}

}  // namespace

LearnerDefinition defineTreeLearner() {
  LearnerDefinition definition{.name = "trees",
                               .capabilities = {.supportsRanking = true,
                                                .supportsFolds = true,
                                                .supportsInitModel = true,
                                                .supportsCustomObjective = true,
                                                .supportsMonotoneConstraints = true},
                               .searchSpace = getTreeSearchSpace(),
                               .applyDefaults = applyTreeDefaults,
                               .createLearner = createTreeLearner};
  for (const Preset& preset : getPresets()) definition.presets.push_back(preset.name);
  return definition;
}

}  // namespace tabboost
