#include "ensemble/cross_validation.h"

#include <algorithm>
#include <cmath>

#include "base/buffer.h"
#include "base/error.h"
#include "ensemble/row_subset.h"

namespace tabboost {

CrossValidator::CrossValidator(LearnerFactory factory, TrainingSet trainingSet, std::vector<RowSplit> folds,
                               ThreadPool& pool)
    : factory_(std::move(factory)),
      trainingSet_(std::move(trainingSet)),
      folds_(std::move(folds)),
      pool_(pool) {
  startFold();
}

// Advancing to the next fold is a separate step, so that a custom objective sees each fold's last round and
// the next fold's initial scores.
bool CrossValidator::step() {
  if (finishedFoldCount_ == folds_.size()) return false;
  if (!isFoldTrained_) {
    isFoldTrained_ = !runner_.step();
    return true;
  }
  scoreFold();
  if (++finishedFoldCount_ == folds_.size()) return false;
  startFold();
  return true;
}

Model CrossValidator::finish() { return {.dataSpec = *trainingSet_.dataSpec, .outputStage = {link_}}; }

void CrossValidator::recordCustomMetric(const std::string& metric, double train, double validation,
                                        bool isStoppingMetric, bool isHigherBetter) {
  runner_.getCurrentLearner()->recordCustomMetric(metric, train, validation, isStoppingMetric,
                                                  isHigherBetter);
}

void CrossValidator::startFold() {
  TrainingSet foldSet = trainingSet_;
  foldSet.rows = folds_[finishedFoldCount_].trainRows;
  runner_.start(factory_(std::move(foldSet)));
  isFoldTrained_ = false;
}

void CrossValidator::scoreFold() {
  const Model model = runner_.finish();
  const std::vector<uint32_t>& validationRows = folds_[finishedFoldCount_].validationRows;
  const std::vector<double> scores =
      predictRows(model, trainingSet_.dataset->features, validationRows, pool_);
  const size_t outputCount = model.getOutputCount();
  link_ = model.outputStage.link;
  outOfFoldScores_.resize(multiplyChecked(trainingSet_.rows.size(), outputCount), NAN);
  size_t index = 0;
  for (size_t i = 0; i < validationRows.size(); i++) {
    while (trainingSet_.rows[index] != validationRows[i]) index++;
    std::copy_n(&scores[i * outputCount], outputCount, &outOfFoldScores_[index * outputCount]);
  }
}

std::vector<RowSplit> requireFolds(const TrainingSet& trainingSet, size_t foldCount, size_t minFoldCount,
                                   Random random) {
  const MetaInfo& metaInfo = trainingSet.dataset->metaInfo;
  std::vector<RowSplit> folds =
      makeFolds(*trainingSet.dataSpec, metaInfo, trainingSet.rows, foldCount, random);
  if (folds.size() >= minFoldCount) return folds;
  const char* units = metaInfo.groups.empty() ? "rows" : "groups";
  throwError(ErrorCode::InvalidData, "There are too few ", metaInfo.times.empty() ? units : "distinct times",
             " for ", foldCount, " folds: the data allows only ", folds.size(),
             ". Decrease option 'folds', or add data.");
}

}  // namespace tabboost
