#include "boost/gbdt_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/sort.h"
#include "boost/booster.h"

namespace tabboost {
namespace {

// Returns the weights of [firstRow, endRow), with 0 for the rows that are not in `rows`.
std::vector<float> scatterWeights(std::span<const uint32_t> rows, const MetaInfo& metaInfo, size_t firstRow,
                                  size_t endRow) {
  std::vector<float> weights(endRow - firstRow);
  for (const uint32_t row : rows) weights[row - firstRow] = metaInfo.getWeight(row);
  return weights;
}

class GbdtLearner final : public Learner {
 public:
  GbdtLearner(std::unique_ptr<const BinnedTrainingData> trainingData, std::vector<RowSplit> folds,
              BoostSettings settings, MonitorSettings monitorSettings, Random random, ThreadPool& pool)
      : trainingData_(std::move(trainingData)),
        settings_(std::move(settings)),
        monitor_(std::move(monitorSettings)),
        pool_(pool),
        isKFoldBag_(!folds.empty()),
        folds_(std::move(folds)) {
    const MetaInfo& metaInfo = trainingData_->getMetaInfo();
    if (!isKFoldBag_) {
      RowSplit& split = folds_.emplace_back();
      split.trainRows = makeIndexRange(trainingData_->getTrainRowCount());
      split.validationRows.resize(metaInfo.rowCount - trainingData_->getTrainRowCount());
      std::iota(split.validationRows.begin(), split.validationRows.end(),
                static_cast<uint32_t>(split.trainRows.size()));
    }
    boosters_.resize(folds_.size());
    validationWeights_.resize(folds_.size());
    pool.parallelFor(folds_.size(), [&](size_t index, size_t) {
      const auto& [trainRows, validationRows] = folds_[index];
      const size_t firstRow = validationRows.empty() ? metaInfo.rowCount : validationRows[0];
      validationWeights_[index] = scatterWeights(validationRows, metaInfo, firstRow, metaInfo.rowCount);
      const bool resumesFold = isKFoldBag_ && trainingData_->canResumeFolds(folds_.size());
      const std::vector<double> memberScores =
          resumesFold ? trainingData_->computeMemberScores(index, trainRows, pool) : std::vector<double>();
      boosters_[index] = std::make_unique<Booster>(
          *trainingData_, settings_,
          scatterWeights(trainRows, metaInfo, 0, trainingData_->getTrainRowCount()),
          RowWeightRange{validationWeights_[index], firstRow},
          resumesFold ? memberScores : trainingData_->getInitScores(), random.forkStream(index), pool);
    });
    for (size_t index = 0; index < folds_.size(); index++) {
      trainWeightSum_ += boosters_[index]->getTrainRows().totalWeight;
      validationRows_.insert(validationRows_.end(), folds_[index].validationRows.begin(),
                             folds_[index].validationRows.end());
    }
    std::ranges::sort(validationRows_);
    for (const uint32_t row : validationRows_) validationWeightSum_ += metaInfo.getWeight(row);
    copyOutOfFoldScores(bestOutOfFoldScores_);
  }

  bool step() override {
    if (monitor_.shouldStop()) return false;
    pool_.parallelFor(boosters_.size(), [&](size_t index, size_t) { boosters_[index]->trainOneIteration(); });
    recordMetrics();
    saveScoresIfBest();
    return !monitor_.shouldStop() || monitor_.mayResumeOnCustomMetric();
  }

  Model finish() override {
    monitor_.checkStoppingMetric();
    const Loss& loss = boosters_[0]->getLoss();
    const Model* initModel = trainingData_->getInitModel();
    TreeEnsembleBuilder builder(initModel != nullptr ? &initModel->getTreeEnsemble() : nullptr,
                                loss.getOutputCount());
    for (const auto& booster : boosters_)
      booster->moveTreesInto(builder, getBestRound(), 1 / static_cast<double>(boosters_.size()));
    Model model;
    model.dataSpec = trainingData_->getDataSpec();
    model.outputStage.link = loss.getLink();
    model.body = builder.buildEnsemble();
    return model;
  }

  const std::vector<RoundReport>& getHistory() const override { return monitor_.getHistory(); }
  size_t getBestRound() const override { return monitor_.getBestRound(); }
  double getProgress() const override {
    return monitor_.shouldStop() ? 1
                                 : static_cast<double>(getHistory().size()) /
                                       static_cast<double>(monitor_.getSettings().maxRounds);
  }

  const CustomObjectiveBuffers* getCustomObjectiveBuffers() override {
    if (!monitor_.getSettings().usesCustomObjective) return nullptr;
    ScoreUpdater& scoreUpdater = boosters_[0]->getScoreUpdater();
    customObjectiveBuffers_ = {&trainingData_->getMetaInfo(), trainingData_->getTrainRowCount(),
                               scoreUpdater.getOutputCount(), std::as_const(scoreUpdater).getScores(),
                               scoreUpdater.getGradients(),   scoreUpdater.getHessians()};
    return &customObjectiveBuffers_;
  }

  void recordCustomMetric(const std::string& metric, double train, double validation, bool isStoppingMetric,
                          bool isMaximized) override {
    monitor_.recordCustomMetric(metric, train, validation, isStoppingMetric, isMaximized);
    if (isStoppingMetric) saveScoresIfBest();
  }

  std::vector<double> getOutOfFoldScores() const override {
    if (validationRows_.empty()) return {};
    const size_t outputCount = boosters_[0]->getLoss().getOutputCount();
    const size_t firstRow = getFirstScoredRow();
    const size_t scoredRowCount = trainingData_->getMetaInfo().rowCount - firstRow;
    std::vector<double> rowMajor(trainingData_->getMetaInfo().rowCount * outputCount, std::nan(""));
    for (size_t i = 0; i < bestOutOfFoldScores_.size(); i++)
      rowMajor[firstRow * outputCount + i] =
          bestOutOfFoldScores_[i % outputCount * scoredRowCount + i / outputCount];
    return trainingData_->restoreRowOrder(rowMajor);
  }

 private:
  size_t getFirstScoredRow() const { return isKFoldBag_ ? 0 : trainingData_->getTrainRowCount(); }

  // With a custom stopping metric, the best round is known only after recordCustomMetric().
  void saveScoresIfBest() {
    if (monitor_.getBestRound() == monitor_.getHistory().size()) copyOutOfFoldScores(bestOutOfFoldScores_);
  }

  // Writes [output][row - getFirstScoredRow()], taking each row's scores from the booster that it validates.
  void copyOutOfFoldScores(std::vector<double>& scores) {
    const size_t outputCount = boosters_[0]->getLoss().getOutputCount();
    const size_t firstRow = getFirstScoredRow();
    const size_t scoredRowCount = trainingData_->getMetaInfo().rowCount - firstRow;
    scores.resize(outputCount * scoredRowCount, std::nan(""));
    for (size_t index = 0; index < boosters_.size(); index++) {
      for (size_t output = 0; output < outputCount; output++) {
        const double* boosterScores = boosters_[index]->getScoreUpdater().getScores()[output];
        for (const uint32_t row : folds_[index].validationRows)
          scores[output * scoredRowCount + row - firstRow] = boosterScores[row];
      }
    }
  }

  // For a k-fold bag, the training loss is the mean over the boosters; other training metrics use the first.
  void recordMetrics() {
    ScoreUpdater::LossSums sums;
    for (const auto& booster : boosters_) {
      sums.train += booster->getLossSums().train;
      sums.validation += booster->getLossSums().validation;
    }
    const Loss& loss = boosters_[0]->getLoss();
    const auto makeMetricInput = [&](ColumnMajorView<const double> scores, std::span<const uint32_t> rows) {
      return MetricInput{trainingData_->getDataSpec(),
                         trainingData_->getMetaInfo(),
                         settings_.loss,
                         loss.getLink(),
                         loss.getOutputCount(),
                         scores,
                         rows};
    };
    const ColumnMajorView<const double> boosterScores =
        std::as_const(boosters_[0]->getScoreUpdater()).getScores();
    const bool usesOutOfFoldScores = isKFoldBag_ && !monitor_.getSettings().metrics.empty();
    if (usesOutOfFoldScores) copyOutOfFoldScores(outOfFoldScores_);
    const ColumnMajorView<const double> validationScores =
        usesOutOfFoldScores
            ? ColumnMajorView<const double>{outOfFoldScores_.data(), trainingData_->getTrainRowCount()}
            : boosterScores;
    monitor_.recordRound(
        loss, {sums.train / trainWeightSum_, makeMetricInput(boosterScores, folds_[0].trainRows)},
        {sums.validation / validationWeightSum_, makeMetricInput(validationScores, validationRows_)});
  }

  std::unique_ptr<const BinnedTrainingData> trainingData_;
  BoostSettings settings_;
  EarlyStoppingMonitor monitor_;
  ThreadPool& pool_;
  bool isKFoldBag_;
  std::vector<RowSplit> folds_;
  std::vector<std::vector<float>> validationWeights_;
  std::vector<std::unique_ptr<Booster>> boosters_;
  std::vector<uint32_t> validationRows_;
  double trainWeightSum_ = 0;
  double validationWeightSum_ = 0;
  std::vector<double> outOfFoldScores_;
  std::vector<double> bestOutOfFoldScores_;
  CustomObjectiveBuffers customObjectiveBuffers_;
};

}  // namespace

std::unique_ptr<Learner> createGbdtLearner(std::unique_ptr<const BinnedTrainingData> trainingData,
                                           std::vector<RowSplit> folds, BoostSettings settings,
                                           MonitorSettings monitorSettings, Random random, ThreadPool& pool) {
  return std::make_unique<GbdtLearner>(std::move(trainingData), std::move(folds), std::move(settings),
                                       std::move(monitorSettings), random, pool);
}

}  // namespace tabboost
