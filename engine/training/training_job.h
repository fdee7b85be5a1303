#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ensemble/cross_validation.h"
#include "evaluation/forward_validation.h"
#include "evaluation/probability_histogram.h"
#include "training/builtin_learners.h"
#include "training/training_plan.h"
#include "training/training_request.h"
#include "tuning/hyperparameter_tuner.h"

namespace tabboost {

enum class ScoreKind : uint8_t { Validation, OutOfBag, Forward };

// The value of `score.kind` in a model's metadata.
std::string_view getScoreKindName(ScoreKind kind);

struct TrainingResult {
  Model model;
  // Every option in effect, given or defaulted: `model.params`.
  TrainConfig params;
  // On rows that the model, or its members, did not train on. Empty if there were none.
  std::vector<MetricValue> score;
  ScoreKind scoreKind = ScoreKind::Validation;
  // Of the same rows, for a binary task.
  std::vector<ProbabilityBin> probabilities;
  std::vector<std::string> notes;
  // The rows whose target was clipped as an outlier.
  std::vector<uint32_t> clippedRows;
};

// One call of train, tune or crossValidate: a single model, a stack or a hyperparameter search, trained once
// or on every fold.
class TrainingJob {
 public:
  // `pool` and `learners` must outlive the job.
  TrainingJob(TrainingRequest request, TrainingSet set, ThreadPool& pool,
              const LearnerRegistry& learners = getBuiltinLearners());
  TrainingJob(TrainingJob&&) = delete;

  // Steps the learner, and then any forward validation. Returns false once there is no work left.
  bool step();
  // May be called once, after any number of steps.
  TrainingResult finish();

  Learner& getLearner() const { return *plan_.learner; }
  const DataSpec& getDataSpec() const { return *dataSpec_; }
  const MetaInfo& getLabels() const { return labels_; }
  // The rows whose target is not NaN and whose weight is > 0.
  std::span<const uint32_t> getRows() const { return rows_; }
  const LossSettings& getLoss() const { return plan_.loss; }
  // The built-in metrics in the option `metrics`.
  const std::vector<std::string>& getMetrics() const { return metrics_; }
  // The maximum round count, or 0 for a stack, a search or cross-validation.
  size_t getPlannedRounds() const { return plannedRounds_; }

  // Each is null unless the job is of that kind.
  const HyperparameterTuner* getTuner() const;
  const CrossValidator* getCrossValidator() const;
  // The completed trials, best first. Empty unless the job is a search.
  std::vector<LeaderboardEntry> getLeaderboard() const;

 private:
  void preprocess(TrainingSet& set);
  void startCrossValidation(size_t foldCount, const TrainingSet& set);
  void collectResult();
  void computeScore(const std::vector<double>& rawScores, Link link);
  void appendHistoryMetrics();
  void startForwardValidation();

  TrainConfig config_;
  PlanningContext context_;
  // The features are not kept: only the learner knows how long it needs them.
  std::shared_ptr<const DataSpec> dataSpec_;
  MetaInfo labels_;
  std::vector<uint32_t> rows_;
  std::optional<MetaInfo> validationLabels_;
  TrainingPlan plan_;
  std::vector<std::string> metrics_;
  size_t plannedRounds_ = 0;
  std::vector<std::string> notes_;
  std::vector<uint32_t> clippedRows_;

  bool isTrained_ = false;
  std::optional<TrainingResult> result_;
  // Row-major, [held-out rows x outputs].
  std::vector<double> heldOutScores_;
  // Kept only if forward validation will need it.
  std::optional<TrainingSet> forwardValidationSet_;
  std::optional<ForwardValidator> forwardValidator_;
};

}  // namespace tabboost
