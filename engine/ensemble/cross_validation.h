#pragma once

#include <vector>

#include "data/folds.h"
#include "ensemble/sequential_runner.h"

namespace tabboost {

// K-fold cross-validation: trains a model on each fold's training rows, and predicts its validation rows.
// Those rows do not affect training: early stopping uses a split of the fold's training rows.
class CrossValidator final : public Learner {
 public:
  CrossValidator(LearnerFactory factory, TrainingSet trainingSet, std::vector<RowSplit> folds,
                 ThreadPool& pool);

  bool step() override;
  // Returns a model with only a data spec and a link function. Unfinished folds are discarded.
  Model finish() override;
  const std::vector<RoundReport>& getHistory() const override { return runner_.getHistory(); }
  double getProgress() const override { return runner_.getProgress(finishedFoldCount_, folds_.size()); }
  size_t getBestRound() const override { return 0; }
  const CustomObjectiveBuffers* getCustomObjectiveBuffers() override {
    return runner_.getCurrentLearner() ? runner_.getCurrentLearner()->getCustomObjectiveBuffers() : nullptr;
  }
  void recordCustomMetric(const std::string& metric, double train, double validation, bool isStoppingMetric,
                          bool isHigherBetter) override;
  std::vector<double> getOutOfFoldScores() const override { return outOfFoldScores_; }

  std::span<const RowSplit> getFinishedFolds() const { return std::span(folds_).first(finishedFoldCount_); }

 private:
  void startFold();
  void scoreFold();

  LearnerFactory factory_;
  TrainingSet trainingSet_;
  std::vector<RowSplit> folds_;
  ThreadPool& pool_;
  SequentialRunner runner_;
  size_t finishedFoldCount_ = 0;
  bool isFoldTrained_ = false;
  Link link_ = Link::Identity;
  // [index into trainingSet_.rows][output]
  std::vector<double> outOfFoldScores_;
};

// Splits trainingSet.rows into up to `foldCount` folds. Throws InvalidData for fewer than `minFoldCount`.
std::vector<RowSplit> requireFolds(const TrainingSet& trainingSet, size_t foldCount, size_t minFoldCount,
                                   Random random);

}  // namespace tabboost
