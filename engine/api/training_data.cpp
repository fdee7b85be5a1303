#include "api/training_data.h"

#include <algorithm>
#include <cmath>

#include "api/threads.h"
#include "base/error.h"
#include "evaluation/leakage.h"
#include "formats/metadata_json.h"
#include "training/preprocessing.h"

namespace tabboost::api {
namespace {

std::shared_ptr<const LabeledDataset> createLabeledDataset(const DataSpec& dataSpec, Table&& table,
                                                           MetaInfo&& metaInfo) {
  if (table.columns.size() != dataSpec.schema.size()) {
    throwError(ErrorCode::InvalidData, "The table has ", table.columns.size(), " columns; the schema has ",
               dataSpec.schema.size(), ".");
  }
  validateMetaInfo(metaInfo, table.rowCount);
  return std::make_shared<const LabeledDataset>(LabeledDataset{std::move(table), std::move(metaInfo)});
}

// The history has the loss as training computed it, whereas the score may be a forward score or count clipped
// outliers at their true values. The history of a search mixes its trials, so there the score is used.
std::vector<MetricValue> findValidationMetrics(const ModelMetadata& metadata, size_t roundCount) {
  if (!metadata.score) return {};
  if (!metadata.leaderboard.empty()) return metadata.score->metrics;
  const auto lastRound = std::ranges::find(metadata.history, roundCount, &RoundReport::round);
  return lastRound == metadata.history.end() ? std::vector<MetricValue>() : lastRound->validation;
}

InitModelInfo createInitModelInfo(const ModelMetadata& metadata, size_t roundCount) {
  InitModelInfo info{.validationMetrics = findValidationMetrics(metadata, roundCount)};
  const double foldCount = getNumericParam(metadata.paramsJson, "folds");
  if (foldCount > 0 && foldCount <= UINT32_MAX) info.foldCount = static_cast<size_t>(foldCount);
  // A preset's learning rate does not suit the default hyperparameters.
  const double learningRate = getNumericParam(metadata.paramsJson, "learningRate");
  if (learningRate > 0 && !hasParam(metadata.paramsJson, "preset")) info.learningRate = learningRate;
  return info;
}

}  // namespace

TrainingData::TrainingData(DataSpec&& dataSpec, Table&& table, MetaInfo&& metaInfo) {
  set_.dataset = createLabeledDataset(dataSpec, std::move(table), std::move(metaInfo));
  set_.dataSpec = std::make_shared<const DataSpec>(std::move(dataSpec));
  set_.rows = findUsableRows(set_.dataset->metaInfo);
}

void TrainingData::setValidationData(Table&& table, MetaInfo&& metaInfo) {
  set_.validation = createLabeledDataset(*set_.dataSpec, std::move(table), std::move(metaInfo));
  set_.validationRows = findUsableRows(set_.validation->metaInfo);
  if (set_.validationRows.empty())
    throwError(ErrorCode::InvalidData, "The validation data has no row with a target.");
}

void TrainingData::setInitModel(const LoadedModel& model, const std::string& details) {
  model.validateTable(set_.dataset->features);
  ModelMetadata metadata = parseMetadata(details);
  const size_t roundCount = model.getModel().getSummary().roundCount;
  set_.initModelInfo = createInitModelInfo(metadata, roundCount);
  set_.initModel = std::make_shared<const Model>(model.getModel());
  initHistory_ = std::move(metadata.history);
  std::erase_if(initHistory_, [roundCount](const RoundReport& report) { return report.round > roundCount; });
}

RowSplit TrainingData::splitRows(double testFraction, uint32_t seed, bool autoGroup) {
  if (autoGroup) linkEntities(set_, getThreadPool());
  return makeHoldoutSplit(*set_.dataSpec, set_.dataset->metaInfo, set_.rows, testFraction, Random(seed));
}

std::vector<LeakReport> TrainingData::findLeaks() {
  linkEntities(set_, getThreadPool());
  std::vector<LeakReport> reports;
  for (const auto& [column, message] : findTargetLeaks(*set_.dataSpec, *set_.dataset, set_.rows))
    reports.push_back({set_.dataSpec->schema[column].name, message});
  return reports;
}

TargetScale TrainingData::inferTargetScale() {
  linkEntities(set_, getThreadPool());
  return tabboost::inferTargetScale(set_, getThreadPool());
}

}  // namespace tabboost::api
