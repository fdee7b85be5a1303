#include "evaluation/forward_validation.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "evaluation/column_names.h"

namespace tabboost {
namespace {

constexpr size_t kMinRows = 50;
constexpr size_t kMaxColumns = 3;
// Drift is reported if the forward loss exceeds the shuffled loss by both of these margins.
constexpr double kMinLossRatio = 1.1;
constexpr double kMinStandardErrors = 2.5;

}  // namespace

std::vector<uint32_t> ForwardValidator::findTimeColumns(const DataSpec& dataSpec, size_t rowCount) {
  std::vector<uint32_t> columns;
  if (dataSpec.task == Task::Ranking || rowCount < kMinRows) return columns;
  for (uint32_t index = 0; index < dataSpec.schema.size() && columns.size() < kMaxColumns; index++) {
    const ColumnSpec& column = dataSpec.schema[index];
    // A date of birth is an attribute of a person, not the order in which rows arrive.
    if (column.kind == ColumnKind::Date && !containsWord(column.name, "birth birthdate birthday born dob"))
      columns.push_back(index);
  }
  return columns;
}

ForwardValidator::ForwardValidator(LearnerFactory factory, TrainingSet trainingSet, LossSettings loss,
                                   double shuffledLoss)
    : factory_(std::move(factory)),
      trainingSet_(std::move(trainingSet)),
      loss_(std::move(loss)),
      shuffledLoss_(shuffledLoss),
      columns_(findTimeColumns(*trainingSet_.dataSpec, trainingSet_.rows.size())) {
  std::ranges::reverse(columns_);
}

bool ForwardValidator::step() {
  if (columns_.empty()) return false;
  if (!learner_) startColumn();
  const bool hasMore = learner_->step();
  // Bootstrap bagging reports metrics only after its first member is complete.
  if (learner_->getHistory().empty()) return true;
  const std::vector<MetricValue>& metrics = learner_->getHistory().back().validation;
  // Without drift, the loss approaches `shuffledLoss_` long before the last round, so training can stop
  // early.
  const bool mayDrift = !metrics.empty() && metrics[0].value > kMinLossRatio * shuffledLoss_;
  if (mayDrift && hasMore) return true;
  if (mayDrift) finishColumn();
  learner_.reset();
  columns_.resize(drift_ ? 0 : columns_.size() - 1);
  return !columns_.empty();
}

void ForwardValidator::startColumn() {
  auto dataset = std::make_shared<LabeledDataset>(*trainingSet_.dataset);
  // The test must include later rows of groups that are in the training set.
  dataset->metaInfo.groups.clear();
  dataset->metaInfo.times.resize(dataset->metaInfo.rowCount);
  dataset->features.columns[columns_.back()].readRows(0, dataset->metaInfo.times);
  learner_ = factory_({trainingSet_.dataSpec, std::move(dataset), trainingSet_.rows});
}

void ForwardValidator::finishColumn() {
  const MetaInfo metaInfo = trainingSet_.dataset->metaInfo.selectRows(trainingSet_.rows);
  const Evaluator evaluator{*trainingSet_.dataSpec, metaInfo, loss_, learner_->finish().outputStage.link};
  std::vector<double> rawScores = learner_->getOutOfFoldScores();
  const std::string metric = evaluator.getLossMetricName();
  const double loss = evaluator.computeScore(metric, rawScores);
  if (loss > kMinLossRatio * shuffledLoss_ &&
      loss > shuffledLoss_ + kMinStandardErrors * evaluator.computeStandardError(metric, rawScores)) {
    const auto ratio = static_cast<float>(std::round(std::min(loss / shuffledLoss_, 1e6) * 10) / 10);
    drift_ = {concat("The latest rows by \"", trainingSet_.dataSpec->schema[columns_.back()].name,
                     "\" are predicted worse from the earlier ones than shuffled rows are, with ", ratio,
                     " times the ", metric, "."),
              std::move(rawScores), evaluator.link};
  }
}

}  // namespace tabboost
