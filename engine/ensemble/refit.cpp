#include "ensemble/refit.h"

#include <utility>

namespace tabboost {
namespace {

class RefitLearner final : public Learner {
 public:
  RefitLearner(std::unique_ptr<Learner> validationLearner, RefitFactory factory, TrainingSet trainingSet)
      : currentLearner_(std::move(validationLearner)),
        factory_(std::move(factory)),
        trainingSet_(std::move(trainingSet)) {}

  // Starting the refit is a separate step, so that a custom objective sees the first run's last round and the
  // refit's initial scores.
  bool step() override {
    if (phase_ == Phase::Validating) {
      if (!currentLearner_->step()) phase_ = Phase::Validated;
    } else if (phase_ == Phase::Validated) {
      finishValidation();
      currentLearner_.reset();
      currentLearner_ = factory_(std::move(trainingSet_), bestRound_);
      phase_ = Phase::Refitting;
    } else if (!currentLearner_->step()) {
      phase_ = Phase::Refitted;
    }
    return phase_ != Phase::Refitted;
  }

  Model finish() override {
    if (phase_ == Phase::Refitted) return currentLearner_->finish();
    if (phase_ != Phase::Refitting) finishValidation();
    return std::move(validationModel_);
  }

  const std::vector<RoundReport>& getHistory() const override {
    return phase_ < Phase::Refitting ? currentLearner_->getHistory() : history_;
  }
  double getProgress() const override {
    return ((phase_ < Phase::Refitting ? 0 : 1) + currentLearner_->getProgress()) / 2;
  }
  size_t getBestRound() const override { return bestRound_; }
  std::vector<double> getOutOfFoldScores() const override {
    return phase_ < Phase::Refitting ? currentLearner_->getOutOfFoldScores() : validationScores_;
  }
  const CustomObjectiveBuffers* getCustomObjectiveBuffers() override {
    return currentLearner_->getCustomObjectiveBuffers();
  }
  void recordCustomMetric(const std::string& metric, double train, double validation, bool isStoppingMetric,
                          bool isHigherBetter) override {
    currentLearner_->recordCustomMetric(metric, train, validation, isStoppingMetric, isHigherBetter);
  }

 private:
  enum class Phase : uint8_t { Validating, Validated, Refitting, Refitted };

  void finishValidation() {
    validationModel_ = currentLearner_->finish();
    history_ = currentLearner_->getHistory();
    bestRound_ = currentLearner_->getBestRound();
    validationScores_ = currentLearner_->getOutOfFoldScores();
  }

  Phase phase_ = Phase::Validating;
  std::unique_ptr<Learner> currentLearner_;
  RefitFactory factory_;
  TrainingSet trainingSet_;
  Model validationModel_;
  std::vector<RoundReport> history_;
  size_t bestRound_ = 0;
  std::vector<double> validationScores_;
};

}  // namespace

std::unique_ptr<Learner> createRefitLearner(std::unique_ptr<Learner> validationLearner, RefitFactory factory,
                                            TrainingSet trainingSet) {
  return std::make_unique<RefitLearner>(std::move(validationLearner), std::move(factory),
                                        std::move(trainingSet));
}

}  // namespace tabboost
