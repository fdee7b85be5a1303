#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/cross_validation.h"
#include "api/custom_objective.h"
#include "api/loaded_model.h"
#include "api/stepped_computation.h"
#include "api/training_data.h"

namespace tabboost {
class TrainingJob;
struct TrainingResult;
}  // namespace tabboost

namespace tabboost::api {

struct TuningOptions {
  // The JSON of the option `space`. Without one, the built-in search space is used.
  std::optional<std::string> searchSpaceJson;
  std::optional<uint32_t> trialCount;
  // Blends the best trials instead of returning the best one.
  bool ensemble = false;
};

// How the host derived the training data from its source. It becomes part of the model's metadata.
struct DataProvenance {
  // A JSON object of the options that the host applied, such as `target` and `ignore`.
  std::string paramsJson = "{}";
  std::vector<std::string> notes;
  // The name of the column that MetaInfo::offsets came from, or empty.
  std::string offsetColumn;
  // [row]: the row's index in the source, if the training data is a subset of it.
  std::optional<std::vector<uint32_t>> sourceRows;
};

struct SessionOptions {
  // A JSON object of options from the option table.
  std::string optionsJson = "{}";
  // At most one of these two: k-fold cross-validation, or a hyperparameter search.
  std::optional<uint32_t> foldCount;
  std::optional<TuningOptions> tuning;
  // The part of the option `timeLimit` that the host has already used.
  double elapsedSeconds = 0;
  DataProvenance provenance;
};

// One run of training, hyperparameter search or cross-validation. A step is usually one boosting round.
class TrainingSession final : public SteppedComputation {
 public:
  TrainingSession(TrainingData&& data, const SessionOptions& options);
  ~TrainingSession() override;

  bool step() override;
  // Makes every later step a no-op. The session can still be finished, with the rounds so far.
  void requestStop() { isStopRequested_ = true; }

  // From 0 to 1. Early stopping may end the run sooner.
  double getProgress() const;
  // The number of rounds that this session has trained.
  size_t getRoundCount() const { return history_.size(); }
  // The reports of its rounds from index `beginIndex` on. Round numbers continue from the init model's.
  std::vector<RoundReport> getRounds(size_t beginIndex) const;
  // The highest round number that it can reach. Unknown for a stack, a search or cross-validation.
  std::optional<uint32_t> getMaxRound() const;
  size_t getTrialCount() const;
  // The completed trials, best first.
  std::string getLeaderboardJson() const;

  // For `loss: "custom"`, call both before each step. The rows are absent if the step needs no gradients.
  // `gradients` and `hessians` are [row][output], unweighted.
  std::optional<ScoredRows> getCustomLossRows();
  void setCustomGradients(const std::vector<float>& gradients, const std::vector<float>& hessians);

  // For "custom" in `metrics`, call these after each step that adds a round.
  std::optional<ScoredRows> getCustomMetricRows(bool isValidation);
  void recordCustomMetric(const CustomMetricValue& metric);

  // Call one of these two, once, after any number of steps.
  std::unique_ptr<LoadedModel> finishTraining();
  // Requires SessionOptions::foldCount. Returns null if no fold was completed.
  std::unique_ptr<CrossValidationScorer> finishCrossValidation();

 private:
  std::optional<ScoredRows> getScoredRows(bool isValidation);
  std::vector<TrialRecord> getLeaderboard() const;
  std::vector<std::string> collectNotes(const TrainingResult& result) const;
  ModelMetadata createMetadata(const TrainingResult& result) const;

  DataProvenance provenance_;
  std::vector<RoundReport> initHistory_;
  size_t initRoundCount_;
  std::unique_ptr<TrainingJob> job_;
  // Unlike the learner's history, it has the custom metrics of every kind of learner.
  std::vector<RoundReport> history_;
  bool isStopRequested_ = false;
};

}  // namespace tabboost::api
