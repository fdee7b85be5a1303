#include "tuning/hyperparameter_tuner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ensemble/row_subset.h"
#include "tuning/pruning.h"

namespace tabboost {
namespace {

constexpr size_t kMaxEnsembleCandidates = 14;
// After the first trial, the history gets one of this many rounds.
constexpr size_t kRoundsPerReport = 25;
// No trial but the first may use a larger fraction of the time limit.
constexpr double kMaxTrialTimeFraction = 0.35;
// A refit has more rows than its trial had, and every trial may be selected.
constexpr double kTrialTimeFractionWithRefit = 0.45;
// The cost of merging, saving and loading a model, measured on a slow machine.
constexpr double kSecondsPerLeafValue = 4e-7;
// The same cost for the running trial, whose size is not known yet, per second that it has trained.
constexpr double kFinalizationTimeRatio = 0.05;

size_t countLeafValues(const Model& model) {
  if (!model.isTreeEnsemble()) return 0;
  size_t count = 0;
  for (const Tree& tree : model.getTreeEnsemble().trees) count += tree.leafValues.size();
  return count;
}

}  // namespace

HyperparameterTuner::HyperparameterTuner(TunerSettings settings, TrialSampler sampler, TrainingSet set,
                                         ThreadPool& pool)
    : settings_(std::move(settings)),
      sampler_(std::move(sampler)),
      set_(std::move(set)),
      pool_(pool),
      heldOutLabels_(set_.validation ? set_.validation->metaInfo.selectRows(set_.validationRows)
                                     : set_.dataset->metaInfo.selectRows(set_.rows)) {
  if (needsRefit()) settings_.timeLimitSeconds *= kTrialTimeFractionWithRefit;
  startTrial();
}

bool HyperparameterTuner::step() {
  if (selection_) return stepRefit();
  if (trial_) {
    stepTrial();
    return true;
  }
  if (getRemainingSeconds() > 2 * maxOverheadSeconds_ && startTrial()) return true;
  selectTrials();
  return needsRefit();
}

Model HyperparameterTuner::finish() {
  if (trial_) endTrial(TrialStatus::TimedOut);
  if (!selection_) selectTrials();
  return mergeSelectedModels(results_, *set_.dataSpec);
}

double HyperparameterTuner::getProgress() const {
  const double trialFraction =
      static_cast<double>(results_.size()) / static_cast<double>(settings_.maxTrials);
  return std::min(1.0, std::max(trialFraction, getElapsedSeconds() / settings_.timeLimitSeconds));
}

size_t HyperparameterTuner::getBestRound() const {
  size_t maxRounds = 0;
  for (const TrialResult& result : results_) {
    if (result.weight > 0) maxRounds = std::max(maxRounds, result.rounds);
  }
  return maxRounds;
}

std::vector<double> HyperparameterTuner::getOutOfFoldScores() const {
  if (!selection_) return {};
  const std::vector<double>& scores = selection_->heldOutScores;
  if (settings_.rowsBeforeHoldout.empty()) return scores;
  return gatherRows(scatterRows(scores, set_.validationRows, set_.dataset->metaInfo.rowCount),
                    scores.size() / heldOutLabels_.rowCount, settings_.rowsBeforeHoldout);
}

std::vector<LeaderboardEntry> HyperparameterTuner::getLeaderboard() const {
  std::vector<LeaderboardEntry> leaderboard;
  leaderboard.reserve(results_.size());
  for (const TrialResult& result : results_) {
    leaderboard.push_back({.trial = result.number,
                           .options = result.spec->hyperparameters,
                           .metric = settings_.metric,
                           .score = result.score,
                           .rounds = result.rounds,
                           .status = result.status,
                           .weight = result.weight});
  }
  return leaderboard;
}

// Excludes the time that is reserved for ensemble selection and for building the final model.
double HyperparameterTuner::getRemainingSeconds() const {
  double reservedSeconds = maxOverheadSeconds_;
  for (const TrialResult& result : results_) {
    if (result.heldOutScores.empty()) continue;
    reservedSeconds += kSecondsPerLeafValue * static_cast<double>(countLeafValues(result.model));
    if (settings_.buildsEnsemble)
      reservedSeconds += evaluationSeconds_ * kSelectionSteps / static_cast<double>(pool_.getConcurrency());
  }
  if (trial_) reservedSeconds += kFinalizationTimeRatio * (getElapsedSeconds() - trialStartSeconds_);
  return settings_.timeLimitSeconds - getElapsedSeconds() - reservedSeconds;
}

Evaluator HyperparameterTuner::createEvaluator(const TrialResult& result) const {
  return {*set_.dataSpec, heldOutLabels_, result.spec->loss, result.model.outputStage.link};
}

bool HyperparameterTuner::startTrial() {
  if (results_.size() == settings_.maxTrials) return false;
  trialStartSeconds_ = getElapsedSeconds();
  trial_ = sampler_.sampleTrial(results_);
  maxOverheadSeconds_ = std::max(maxOverheadSeconds_, getElapsedSeconds() - trialStartSeconds_);
  learningCurve_.clear();
  return trial_.has_value();
}

void HyperparameterTuner::stepTrial() {
  const double startSeconds = getElapsedSeconds();
  const bool hasMoreWork = trial_->learner->step();
  const double stepSeconds = getElapsedSeconds() - startSeconds;
  recordNewRounds();
  const bool isFirstTrial = results_.empty();
  const double trialSeconds = getElapsedSeconds() - trialStartSeconds_;
  if (!hasMoreWork) {
    endTrial(TrialStatus::Finished);
  } else if (getRemainingSeconds() < stepSeconds ||
             (!isFirstTrial && trialSeconds > kMaxTrialTimeFraction * settings_.timeLimitSeconds)) {
    endTrial(TrialStatus::TimedOut);
  } else if (!isFirstTrial && shouldPruneTrial(learningCurve_, getCost(results_.front().score))) {
    endTrial(TrialStatus::Pruned);
  }
}

void HyperparameterTuner::recordNewRounds() {
  const std::vector<RoundReport>& reports = trial_->learner->getHistory();
  while (learningCurve_.size() < reports.size()) {
    const RoundReport& report = reports[learningCurve_.size()];
    const auto metric = std::ranges::find(report.validation, settings_.metric, &MetricValue::name);
    const double score = metric == report.validation.end() ? NAN : metric->value;
    const double cost = getCost(score);
    learningCurve_.push_back(learningCurve_.empty() ? cost : std::min(learningCurve_.back(), cost));
    if (!bestRoundScore_ || cost < getCost(*bestRoundScore_)) bestRoundScore_ = score;
    if (results_.empty() || learningCurve_.size() % kRoundsPerReport == 1)
      history_.push_back({history_.size() + 1, report.train, {{settings_.metric, *bestRoundScore_}}});
  }
}

void HyperparameterTuner::endTrial(TrialStatus status) {
  const double startSeconds = getElapsedSeconds();
  Learner& learner = *trial_->learner;
  TrialResult result{.number = results_.size() + 1,
                     .spec = std::move(trial_->spec),
                     .status = status,
                     .model = learner.finish()};
  result.rounds = learner.getBestRound();
  result.heldOutScores = learner.getOutOfFoldScores();
  trial_.reset();
  const double evaluationStartSeconds = getElapsedSeconds();
  result.score = createEvaluator(result).computeScore(settings_.metric, result.heldOutScores);
  evaluationSeconds_ = getElapsedSeconds() - evaluationStartSeconds;
  maxOverheadSeconds_ = std::max(maxOverheadSeconds_, getElapsedSeconds() - startSeconds);

  const auto getTrialCost = [this](const TrialResult& trial) { return getCost(trial.score); };
  const auto position = std::ranges::upper_bound(results_, getTrialCost(result), {}, getTrialCost);
  results_.insert(position, std::move(result));
  releaseNonCandidates();
}

// Frees the models and scores of the trials that can no longer be selected.
void HyperparameterTuner::releaseNonCandidates() {
  for (size_t rank = settings_.buildsEnsemble ? kMaxEnsembleCandidates : 1; rank < results_.size(); rank++) {
    if (settings_.buildsEnsemble && settings_.favorsFirstTrial && results_[rank].number == 1) continue;
    results_[rank].model = {};
    results_[rank].heldOutScores = std::vector<double>();
  }
}

void HyperparameterTuner::selectTrials() {
  selection_ = selectEnsemble(results_, createEvaluator(results_.front()), settings_.metric,
                              settings_.favorsFirstTrial, pool_);
}

bool HyperparameterTuner::stepRefit() {
  while (refitIndex_ < results_.size() && results_[refitIndex_].weight == 0) refitIndex_++;
  if (refitIndex_ == results_.size() || !needsRefit()) return false;
  TrialResult& result = results_[refitIndex_];
  if (!refitLearner_) {
    refitLearner_ = result.spec->refit({set_.dataSpec, set_.dataset, settings_.rowsBeforeHoldout},
                                       std::max<size_t>(result.rounds, 1));
  }
  if (refitLearner_->step()) return true;
  result.model = std::exchange(refitLearner_, nullptr)->finish();
  refitIndex_++;
  return true;
}

}  // namespace tabboost
