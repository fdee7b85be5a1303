#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "learner/learner.h"

namespace tabboost {

// Runs learners sequentially, and concatenates their histories.
class SequentialRunner {
 public:
  Learner* getCurrentLearner() const { return currentLearner_.get(); }
  const std::vector<RoundReport>& getHistory() const { return history_; }

  void start(std::unique_ptr<Learner> learner) {
    currentLearner_ = std::move(learner);
    copiedRoundCount_ = 0;
  }

  bool step() {
    const bool hasMoreSteps = currentLearner_->step();
    for (const std::vector<RoundReport>& reports = currentLearner_->getHistory();
         copiedRoundCount_ < reports.size(); copiedRoundCount_++) {
      history_.push_back(
          {history_.size() + 1, reports[copiedRoundCount_].train, reports[copiedRoundCount_].validation});
    }
    return hasMoreSteps;
  }

  Model finish() { return std::exchange(currentLearner_, nullptr)->finish(); }

  // Overall progress in [0, 1], given that `finishedCount` of `totalCount` learners have finished.
  double getProgress(size_t finishedCount, size_t totalCount) const {
    return (static_cast<double>(finishedCount) + (currentLearner_ ? currentLearner_->getProgress() : 0)) /
           static_cast<double>(totalCount);
  }

 private:
  std::unique_ptr<Learner> currentLearner_;
  std::vector<RoundReport> history_;
  size_t copiedRoundCount_ = 0;
};

}  // namespace tabboost
