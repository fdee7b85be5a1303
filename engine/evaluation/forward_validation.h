#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "learner/learner.h"
#include "loss/evaluator.h"

namespace tabboost {

// Forward (out-of-time) validation: tests whether the score from shuffled folds holds for later rows. For
// each date column, trains one model on the earlier rows and evaluates it on the latest.
class ForwardValidator {
 public:
  struct Drift {
    // A sentence that names the column and both losses.
    std::string description;
    // Row-major raw scores for TrainingSet::rows; NaN except in the latest rows.
    std::vector<double> rawScores;
    Link link;
  };

  // The date columns that may order the rows in time.
  static std::vector<uint32_t> findTimeColumns(const DataSpec& dataSpec, size_t rowCount);

  // `factory` creates a learner that holds out the latest rows when MetaInfo::times is set. `shuffledLoss` is
  // the reference value of the loss's metric.
  ForwardValidator(LearnerFactory factory, TrainingSet trainingSet, LossSettings loss, double shuffledLoss);

  // Returns false once there is no work left.
  bool step();
  // Set if the loss on the latest rows by some date column is significantly higher.
  const std::optional<Drift>& getDrift() const { return drift_; }

 private:
  void startColumn();
  void finishColumn();

  LearnerFactory factory_;
  TrainingSet trainingSet_;
  LossSettings loss_;
  double shuffledLoss_;
  // The date columns left to test; the last element is the current one.
  std::vector<uint32_t> columns_;
  std::unique_ptr<Learner> learner_;
  std::optional<Drift> drift_;
};

}  // namespace tabboost
