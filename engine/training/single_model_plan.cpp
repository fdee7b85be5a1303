#include <utility>

#include "base/error.h"
#include "config/validation.h"
#include "loss/evaluator.h"
#include "training/dataset_profile.h"
#include "training/training_plan.h"

namespace tabboost {
namespace {

TrainConfig resolveConfig(const LearnerDefinition& definition, const TrainConfig& given,
                          const DatasetStatistics& statistics) {
  TrainConfig config = given;
  definition.applyDefaults(config, statistics);
  config.loss = resolveLossType(config, statistics.task);
  validateConfig(given, config, statistics);
  return config;
}

RefitFactory createRefitFactory(const LearnerDefinition& definition, TrainConfig config,
                                DatasetStatistics statistics, ThreadPool& pool) {
  statistics.hasValidationSet = false;
  config.validation = kOff;
  config.folds = kOff;
  config.earlyStopping = kOff;
  return [&definition, config, statistics, &pool](TrainingSet set, size_t rounds) mutable {
    // A bootstrap bag reports its members as rounds, and always trains all of them.
    if (!config.bags.isEnabled()) config.rounds = rounds;
    return definition.createLearner(config, statistics, std::move(set), pool);
  };
}

TrainingPlan createPlan(const LearnerDefinition& definition, const TrainConfig& given,
                        const DatasetStatistics& statistics, TrainingSet set, ThreadPool& pool,
                        bool allowsRefit) {
  TrainingPlan plan{.params = resolveConfig(definition, given, statistics)};
  const TrainConfig& config = plan.params;
  plan.loss = getLossSettings(config, statistics.task);
  validateTargets(plan.loss, *set.dataSpec, set.dataset->metaInfo);
  if (statistics.hasValidationSet) validateTargets(plan.loss, *set.dataSpec, set.validation->metaInfo);
  plan.refit = createRefitFactory(definition, config, statistics, pool);
  // A holdout by time removes the most recent rows, which matter most for prediction.
  if (allowsRefit && statistics.hasTimes && !statistics.hasValidationSet &&
      hasValidationRows(config, statistics)) {
    plan.learner =
        createRefitLearner(definition.createLearner(config, statistics, set, pool), plan.refit, set);
  } else {
    plan.learner = definition.createLearner(config, statistics, std::move(set), pool);
  }
  return plan;
}

// A model file does not record its training rows, so this is a statistical test: on rows that it was trained
// on, the init model scores significantly better than its recorded validation loss. `learner` must not have
// been stepped, so that its scores are those of the init model.
bool areHeldOutRowsUnseen(const Learner& learner, const TrainingSet& set, const LossSettings& loss) {
  constexpr double kMaxStandardErrors = 2;
  constexpr double kRelativeTolerance = 1e-3;
  const std::vector<double> rawScores = learner.getOutOfFoldScores();
  if (rawScores.empty()) return true;
  const MetaInfo labels = set.dataset->metaInfo.selectRows(set.rows);
  const Evaluator evaluator{*set.dataSpec, labels, loss, set.initModel->outputStage.link};
  const std::string metric = evaluator.getLossMetricName();
  const std::vector<MetricValue>& recordedMetrics = set.initModelInfo.validationMetrics;
  const auto recorded = std::ranges::find(recordedMetrics, metric, &MetricValue::name);
  if (recorded == recordedMetrics.end()) return false;
  const double recordedLoss = recorded->value;
  const double improvement =
      (recordedLoss - evaluator.computeScore(metric, rawScores)) * (isHigherBetter(metric) ? -1 : 1);
  return improvement <= kMaxStandardErrors * evaluator.computeStandardError(metric, rawScores) +
                            kRelativeTolerance * recordedLoss;
}

}  // namespace

TrainingPlan planSingleModel(TrainConfig config, TrainingSet set, PlanningContext context, bool allowsRefit) {
  if (set.rows.empty())
    throwError(ErrorCode::InvalidData, "No row has both a target and a weight above zero.");
  if (set.dataSpec->schema.empty()) throwError(ErrorCode::NoFeatures, "The data has no feature column.");
  const LearnerDefinition& definition = context.learners.getLearner(config);
  validateCapabilities(definition, config, set);
  ThreadPool& pool = context.pool;
  const DatasetStatistics statistics = computeDatasetStatistics(set, config, pool);
  if (!set.initModel || statistics.hasValidationSet)
    return createPlan(definition, config, statistics, std::move(set), pool, allowsRefit);

  TrainingPlan plan = createPlan(definition, config, statistics, set, pool, allowsRefit);
  if (areHeldOutRowsUnseen(*plan.learner, set, plan.loss)) return plan;
  const bool isHoldoutRequested = statistics.hasTimes || hasValidationRows(config, statistics) ||
                                  config.earlyStopping.isEnabled() || config.stopOn.isSet();
  if (!isHoldoutRequested) {
    // Frees the binned data before it is built again.
    plan.learner.reset();
    config.validation = kOff;
    plan = createPlan(definition, config, statistics, set, pool, allowsRefit);
  }
  plan.hasUnbiasedScore = false;
  return plan;
}

}  // namespace tabboost
