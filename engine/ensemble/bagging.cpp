#include "ensemble/bagging.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boost/booster.h"

namespace tabboost {
namespace {

// The running mean of each row's raw scores, over the members that included the row.
class MeanScoreAccumulator {
 public:
  MeanScoreAccumulator(size_t rowCount, size_t outputCount)
      : means_(rowCount, outputCount), memberCounts_(rowCount) {}

  template <class RowPredicate>
  void addMember(const ScoreUpdater& member, const RowPredicate& shouldIncludeRow) {
    for (size_t row = 0; row < memberCounts_.size(); row++) {
      if (!shouldIncludeRow(row)) continue;
      const double weight = 1.0 / ++memberCounts_[row];
      for (size_t output = 0; output < means_.getOutputCount(); output++) {
        double& mean = means_.getScores()[output][row];
        mean += (member.getScores()[output][row] - mean) * weight;
      }
    }
  }

  bool hasScores(size_t row) const { return memberCounts_[row] > 0; }
  const ScoreUpdater& getMeans() const { return means_; }

  // Evaluates the rows in [begin, end) that have scores.
  EarlyStoppingMonitor::EvaluationSet evaluateRows(const BinnedTrainingData& trainingData,
                                                   const LossSettings& settings, Loss& loss, size_t begin,
                                                   size_t end, ThreadPool& pool) {
    rows_.clear();
    weights_.assign(end, 0);
    double totalWeight = 0;
    for (size_t row = begin; row < end; row++) {
      if (!hasScores(row)) continue;
      rows_.push_back(static_cast<uint32_t>(row));
      totalWeight += weights_[row] = trainingData.getMetaInfo().getWeight(row);
    }
    const double lossSum = rows_.empty() ? 0 : means_.computeGradients(loss, {weights_}, {}, pool).train;
    return {lossSum / totalWeight,
            {trainingData.getDataSpec(), trainingData.getMetaInfo(), settings, loss.getLink(),
             loss.getOutputCount(), getMeans().getScores(), rows_}};
  }

 private:
  ScoreUpdater means_;
  std::vector<uint32_t> memberCounts_;
  std::vector<uint32_t> rows_;
  std::vector<float> weights_;
};

class BaggingLearner final : public Learner {
 public:
  BaggingLearner(std::unique_ptr<const BinnedTrainingData> trainingData, size_t roundsPerMember,
                 BoostSettings settings, MonitorSettings monitorSettings, Random random, ThreadPool& pool)
      : trainingData_(std::move(trainingData)),
        roundsPerMember_(roundsPerMember),
        settings_(std::move(settings)),
        monitor_(std::move(monitorSettings)),
        random_(random),
        pool_(pool),
        loss_(makeLoss(settings_.loss, trainingData_->getDataSpec(), trainingData_->getMetaInfo())),
        trainScores_(trainingData_->getMetaInfo().rowCount, loss_->getOutputCount()),
        outOfBagScores_(trainingData_->getMetaInfo().rowCount, loss_->getOutputCount()),
        builder_(nullptr, loss_->getOutputCount()) {}

  // Members train in parallel, one per thread, and are committed in index order.
  bool step() override {
    if (monitor_.shouldStop()) return false;
    if (activeMembers_.empty())
      activeMembers_.resize(
          std::min(pool_.getConcurrency(), monitor_.getSettings().maxRounds - getHistory().size()));
    pool_.parallelFor(activeMembers_.size(), [&](size_t index, size_t) {
      if (!activeMembers_[index]) activeMembers_[index] = createMember(getHistory().size() + index);
      activeMembers_[index]->trainOneIteration();
    });
    if (activeMembers_[0]->getIterationCount() == roundsPerMember_) commitActiveMembers();
    return !monitor_.shouldStop();
  }

  Model finish() override {
    if (getHistory().empty()) {
      if (activeMembers_.empty()) activeMembers_.push_back(createMember(0));
      commitActiveMembers();
    }
    TreeEnsemble ensemble = builder_.buildEnsemble();
    ensemble.isAveraged = true;
    const double weight = 1 / static_cast<double>(getHistory().size());
    for (double& score : ensemble.baseScores) score *= weight;
    for (Tree& tree : ensemble.trees) {
      for (double& value : tree.leafValues) value *= weight;
    }
    return {.dataSpec = trainingData_->getDataSpec(),
            .outputStage = {loss_->getLink()},
            .body = std::move(ensemble)};
  }

  const std::vector<RoundReport>& getHistory() const override { return monitor_.getHistory(); }
  size_t getBestRound() const override { return getHistory().size(); }
  double getProgress() const override {
    const double partialMemberCount =
        activeMembers_.empty()
            ? 0
            : static_cast<double>(activeMembers_.size() * activeMembers_[0]->getIterationCount()) /
                  static_cast<double>(roundsPerMember_);
    return (static_cast<double>(getHistory().size()) + partialMemberCount) /
           static_cast<double>(monitor_.getSettings().maxRounds);
  }

  std::vector<double> getOutOfFoldScores() const override {
    std::vector<double> scores;
    // If there are validation rows, only they are scored.
    const size_t rowCount = trainingData_->getMetaInfo().rowCount;
    const size_t firstScoredRow =
        rowCount > trainingData_->getTrainRowCount() ? trainingData_->getTrainRowCount() : 0;
    for (size_t row = 0; row < rowCount; row++) {
      const bool isScored = row >= firstScoredRow && outOfBagScores_.hasScores(row);
      for (size_t output = 0; output < loss_->getOutputCount(); output++) {
        scores.push_back(isScored ? outOfBagScores_.getMeans().getScores()[output][row] : std::nan(""));
      }
    }
    return trainingData_->restoreRowOrder(scores);
  }

 private:
  // Draws a bootstrap sample as row weights. The rows of one query or entity are drawn together.
  std::unique_ptr<Booster> createMember(size_t memberIndex) const {
    const MetaInfo& metaInfo = trainingData_->getMetaInfo();
    const size_t trainRowCount = trainingData_->getTrainRowCount();
    const std::vector<uint32_t>& unitCodes = metaInfo.getSamplingUnits();
    const auto getUnit = [&](size_t row) {
      return unitCodes.empty() ? static_cast<uint32_t>(row) : unitCodes[row];
    };
    std::vector<uint32_t> units(trainRowCount);
    for (size_t row = 0; row < trainRowCount; row++) units[row] = getUnit(row);
    if (!unitCodes.empty()) {
      std::ranges::sort(units);
      units.erase(std::ranges::unique(units).begin(), units.end());
    }
    Random random = random_.forkStream(memberIndex);
    std::vector<float> drawCounts(units.back() + 1);
    for (size_t i = 0; i < units.size(); i++)
      drawCounts[units[random.nextBelow(static_cast<uint32_t>(units.size()))]]++;
    std::vector<float> weights(trainRowCount);
    for (size_t row = 0; row < trainRowCount; row++)
      weights[row] = drawCounts[getUnit(row)] * metaInfo.getWeight(row);
    return std::make_unique<Booster>(*trainingData_, settings_, weights, RowWeightRange{},
                                     std::span<const double>(), random, pool_);
  }

  void commitActiveMembers() {
    const size_t trainRowCount = trainingData_->getTrainRowCount();
    const size_t rowCount = trainingData_->getMetaInfo().rowCount;
    for (const auto& member : std::exchange(activeMembers_, {})) {
      trainScores_.addMember(member->getScoreUpdater(), [&](size_t row) { return row < trainRowCount; });
      outOfBagScores_.addMember(member->getScoreUpdater(), [&](size_t row) {
        return row >= trainRowCount || member->getTrainRows().weights[row] == 0;
      });
      member->moveTreesInto(builder_, member->getIterationCount(), 1,
                            static_cast<uint32_t>(getHistory().size()));
      monitor_.recordRound(
          *loss_, trainScores_.evaluateRows(*trainingData_, settings_.loss, *loss_, 0, trainRowCount, pool_),
          outOfBagScores_.evaluateRows(*trainingData_, settings_.loss, *loss_,
                                       rowCount > trainRowCount ? trainRowCount : 0, rowCount, pool_));
    }
  }

  std::unique_ptr<const BinnedTrainingData> trainingData_;
  size_t roundsPerMember_;
  BoostSettings settings_;
  EarlyStoppingMonitor monitor_;
  Random random_;
  ThreadPool& pool_;
  std::unique_ptr<Loss> loss_;
  MeanScoreAccumulator trainScores_;
  MeanScoreAccumulator outOfBagScores_;
  TreeEnsembleBuilder builder_;
  std::vector<std::unique_ptr<Booster>> activeMembers_;
};

}  // namespace

std::unique_ptr<Learner> createBaggingLearner(std::unique_ptr<const BinnedTrainingData> trainingData,
                                              size_t roundsPerMember, BoostSettings settings,
                                              MonitorSettings monitorSettings, Random random,
                                              ThreadPool& pool) {
  return std::make_unique<BaggingLearner>(std::move(trainingData), roundsPerMember, std::move(settings),
                                          std::move(monitorSettings), random, pool);
}

}  // namespace tabboost
