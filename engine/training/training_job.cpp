#include "training/training_job.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "config/validation.h"
#include "evaluation/leakage.h"
#include "training/preprocessing.h"

namespace tabboost {
namespace {

// The fraction of the most recent rows that forward validation holds out.
constexpr double kForwardValidationFraction = 0.2;

}  // namespace

std::string_view getScoreKindName(ScoreKind kind) {
  constexpr std::array kNames{"validation", "out-of-bag", "forward"};
  return kNames[static_cast<size_t>(kind)];
}

TrainingJob::TrainingJob(TrainingRequest request, TrainingSet set, ThreadPool& pool,
                         const LearnerRegistry& learners)
    : config_(std::move(request.config)),
      context_{pool, learners},
      dataSpec_(set.dataSpec),
      labels_(set.dataset->metaInfo),
      rows_(set.rows),
      metrics_(getBuiltinMetrics(config_)) {
  if (!set.rows.empty() && !set.initModel) requireNonConstantColumn(set);
  preprocess(set);
  if (const auto* crossValidation = std::get_if<CrossValidationRequest>(&request.mode)) {
    startCrossValidation(crossValidation->foldCount, set);
    return;
  }
  plan_ = planTraining(config_, std::get_if<TuningRequest>(&request.mode), request.elapsedSeconds,
                       std::move(set), context_);
  if (!config_.stack) plannedRounds_ = plan_.params.rounds.get();
}

void TrainingJob::preprocess(TrainingSet& set) {
  if (set.validation) validationLabels_ = set.validation->metaInfo.selectRows(set.validationRows);
  // With a validation set, only target encoding and the folds of a stack depend on the entities.
  const bool hasCategories =
      std::ranges::count(dataSpec_->schema, ColumnKind::Category, &ColumnSpec::kind) > 0;
  const bool needsEntities = !set.validation || hasCategories || config_.stack;
  if (needsEntities && config_.autoGroup.getOr(true)) linkEntities(set, context_.pool);
  for (TargetLeak& leak : findTargetLeaks(*dataSpec_, *set.dataset, set.rows))
    notes_.push_back(std::move(leak.message));
  clippedRows_ = clipTargetOutliers(config_, set);
  const bool hasRandomSplits = !set.validation && labels_.times.empty();
  if (hasRandomSplits && config_.loss != LossType::Custom &&
      !ForwardValidator::findTimeColumns(*dataSpec_, set.rows.size()).empty()) {
    forwardValidationSet_ = set;
  }
}

void TrainingJob::startCrossValidation(size_t foldCount, const TrainingSet& set) {
  if (!isValidFoldCount(foldCount)) throwInvalidFoldCount("folds", concat(foldCount));
  const LearnerFactory createFoldLearner = [this](TrainingSet fold) {
    TrainingPlan plan = planTraining(config_, nullptr, 0, std::move(fold), context_);
    plan_.loss = plan.loss;
    return std::move(plan.learner);
  };
  plan_.learner = std::make_unique<CrossValidator>(
      createFoldLearner, set, requireFolds(set, foldCount, foldCount, Random(config_.seed.get())),
      context_.pool);
}

const HyperparameterTuner* TrainingJob::getTuner() const {
  return dynamic_cast<const HyperparameterTuner*>(plan_.learner.get());
}

const CrossValidator* TrainingJob::getCrossValidator() const {
  return dynamic_cast<const CrossValidator*>(plan_.learner.get());
}

std::vector<LeaderboardEntry> TrainingJob::getLeaderboard() const {
  const HyperparameterTuner* tuner = getTuner();
  return tuner == nullptr ? std::vector<LeaderboardEntry>() : tuner->getLeaderboard();
}

// A phase transition takes a separate step, so that the host can record its metrics for the last round.
bool TrainingJob::step() {
  if (!isTrained_) {
    isTrained_ = !getLearner().step();
    return !isTrained_ || forwardValidationSet_.has_value();
  }
  if (!result_) {
    collectResult();
    startForwardValidation();
  }
  return forwardValidator_ && forwardValidator_->step();
}

void TrainingJob::collectResult() {
  TrainingResult& result = result_.emplace(TrainingResult{
      .model = getLearner().finish(), .notes = std::move(notes_), .clippedRows = clippedRows_});
  const HyperparameterTuner* tuner = getTuner();
  result.params = mergeConfigs(config_, plan_.params);
  if (tuner != nullptr) result.params = mergeConfigs(result.params, tuner->getResults().front().spec->params);
  if (!plan_.hasUnbiasedScore) {
    result.notes.emplace_back(
        "The model in init may have learned from these rows, so the continued model has no score. To get "
        "one, give rows that it has not seen as validation.");
    return;
  }
  heldOutScores_ = getLearner().getOutOfFoldScores();
  computeScore(heldOutScores_, result.model.outputStage.link);
  if (tuner != nullptr) {
    // The tuner's own score is on the clipped targets.
    if (clippedRows_.empty()) result.score = {{tuner->getMetric(), tuner->getScore()}};
    return;
  }
  if (!validationLabels_ && !config_.stack && result.params.bags.isEnabled() &&
      !result.params.validation.isEnabled())
    result.scoreKind = ScoreKind::OutOfBag;
  // The history of a stack describes its members, so it is only a fallback.
  if (!config_.stack || result.score.empty()) appendHistoryMetrics();
}

// Leaves the score empty if there is a validation set: the history then has it.
void TrainingJob::computeScore(const std::vector<double>& rawScores, Link link) {
  if (rawScores.empty()) return;
  const MetaInfo labels = validationLabels_ ? *validationLabels_ : labels_.selectRows(rows_);
  const Evaluator evaluator{*dataSpec_, labels, plan_.loss, link};
  if (evaluator.findScoredRows(rawScores).empty()) return;
  if (dataSpec_->task == Task::Binary)
    result_->probabilities = computeProbabilityHistogram(evaluator, rawScores);
  if (validationLabels_) return;
  result_->score.clear();
  for (const std::string& metric : evaluator.resolveMetricNames(metrics_))
    result_->score.push_back({metric, evaluator.computeScore(metric, rawScores)});
}

// Adds the best round's validation metrics that the score lacks, such as the host's custom metrics.
void TrainingJob::appendHistoryMetrics() {
  const size_t bestRound = getLearner().getBestRound();
  if (bestRound == 0) return;
  std::vector<MetricValue>& score = result_->score;
  for (const MetricValue& metric : getLearner().getHistory()[bestRound - 1].validation) {
    if (std::ranges::count(score, metric.name, &MetricValue::name) == 0) score.push_back(metric);
  }
}

// A single model with the job's options is the proxy for a bag, a stack or a tuned ensemble.
void TrainingJob::startForwardValidation() {
  if (!forwardValidationSet_ || result_->score.empty()) return;
  // Outliers would mask a difference, so the losses are compared on the clipped targets.
  const MetaInfo labels = forwardValidationSet_->dataset->metaInfo.selectRows(rows_);
  const Evaluator evaluator{*dataSpec_, labels, plan_.loss, result_->model.outputStage.link};
  const double randomSplitLoss = heldOutScores_.empty()
                                     ? result_->score.front().value
                                     : evaluator.computeScore(evaluator.getLossMetricName(), heldOutScores_);
  TrainConfig config = config_;
  if (config.stack) config.preset.reset();
  if (const HyperparameterTuner* tuner = getTuner())
    config = mergeConfigs(config, tuner->getResults().front().spec->hyperparameters);
  config.folds.reset();
  config.metrics.reset();
  config.validation = kForwardValidationFraction;
  const LearnerFactory createLearner = [config, context = context_](TrainingSet set) {
    return planSingleModel(config, std::move(set), context, /*allowsRefit=*/false).learner;
  };
  forwardValidator_.emplace(createLearner, *std::exchange(forwardValidationSet_, {}), plan_.loss,
                            randomSplitLoss);
}

TrainingResult TrainingJob::finish() {
  if (!result_) collectResult();
  if (!forwardValidator_ || !forwardValidator_->getDrift()) return std::move(*result_);
  const ForwardValidator::Drift& drift = *forwardValidator_->getDrift();
  computeScore(drift.rawScores, drift.link);
  result_->scoreKind = ScoreKind::Forward;
  result_->notes.push_back(
      concat(drift.description, getCrossValidator() != nullptr
                                    ? " For folds by time, give validation: { time }."
                                    : " The score is the forward score, on the latest rows."));
  return std::move(*result_);
}

}  // namespace tabboost
