#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tuning/ensemble_selection.h"
#include "tuning/trial_sampler.h"

namespace tabboost {

struct TunerSettings {
  size_t maxTrials = 1;
  // Ranks the trials.
  std::string metric;
  // Combine the best trials by ensemble selection.
  bool buildsEnsemble = true;
  // The first trial uses the default hyperparameters. See selectEnsemble.
  bool favorsFirstTrial = false;
  double timeLimitSeconds = 30;
  // If the validation rows are a holdout of the user's training rows: all of those rows, else empty. With
  // validation by time, the selected trials are refitted on them.
  std::vector<uint32_t> rowsBeforeHoldout;
};

// Runs trials sequentially, prunes the unpromising ones, and returns the best model or an ensemble. The time
// limit only truncates the work, so a search that completes in time gives the same model on every machine.
class HyperparameterTuner final : public Learner {
 public:
  HyperparameterTuner(TunerSettings settings, TrialSampler sampler, TrainingSet set, ThreadPool& pool);

  bool step() override;
  Model finish() override;
  // A subsample of the trials' rounds, each with the best validation score so far.
  const std::vector<RoundReport>& getHistory() const override { return history_; }
  double getProgress() const override;
  size_t getBestRound() const override;
  std::vector<double> getOutOfFoldScores() const override;

  // The completed trials, best first.
  std::span<const TrialResult> getResults() const { return results_; }
  std::vector<LeaderboardEntry> getLeaderboard() const;
  const std::string& getMetric() const { return settings_.metric; }
  // After finish(): the final model's score on the rows that selected it, so optimistically biased.
  double getScore() const { return selection_.value().score; }

 private:
  using Clock = std::chrono::steady_clock;

  double getElapsedSeconds() const {
    return std::chrono::duration<double>(Clock::now() - startTime_).count();
  }
  double getRemainingSeconds() const;
  double getCost(double score) const { return toCost(settings_.metric, score); }
  Evaluator createEvaluator(const TrialResult& result) const;
  bool startTrial();
  void stepTrial();
  void recordNewRounds();
  void endTrial(TrialStatus status);
  void releaseNonCandidates();
  void selectTrials();
  bool needsRefit() const { return !settings_.rowsBeforeHoldout.empty() && !heldOutLabels_.times.empty(); }
  bool stepRefit();

  TunerSettings settings_;
  TrialSampler sampler_;
  TrainingSet set_;
  ThreadPool& pool_;
  MetaInfo heldOutLabels_;
  std::optional<Trial> trial_;
  // The running trial's minimum cost up to each round.
  std::vector<double> learningCurve_;
  std::vector<TrialResult> results_;
  std::vector<RoundReport> history_;
  std::optional<double> bestRoundScore_;
  // Set once no more trials will run.
  std::optional<EnsembleSelection> selection_;
  std::unique_ptr<Learner> refitLearner_;
  // Into results_.
  size_t refitIndex_ = 0;

  Clock::time_point startTime_ = Clock::now();
  double trialStartSeconds_ = 0;
  // The longest time that starting or ending a trial has taken. Neither can be interrupted.
  double maxOverheadSeconds_ = 0;
  // The duration of one evaluation of the metric.
  double evaluationSeconds_ = 0;
};

}  // namespace tabboost
