#include "training/dataset_profile.h"

#include <algorithm>
#include <array>

#include "config/automatic_defaults.h"
#include "features/marginal_gain.h"

namespace tabboost {
namespace {

// The fraction of non-zero cells in a sample of evenly spaced rows. Always > 0.
double estimateDensity(const TrainingSet& set) {
  constexpr size_t kSampleSize = 32;
  std::array<uint32_t, kSampleSize> rows{};
  for (size_t i = 0; i < kSampleSize; i++)
    rows[i] = set.rows[static_cast<size_t>(uint64_t{i} * set.rows.size() / kSampleSize)];
  const std::vector<Column>& columns = set.dataset->features.columns;
  std::array<double, kSampleSize> values{};
  double nonZeroCount = 0;
  for (const Column& column : columns) {
    column.gatherRows(rows, values.data());
    nonZeroCount +=
        static_cast<double>(std::ranges::count_if(values, [](double value) { return value != 0; }));
  }
  return std::max(nonZeroCount, 1.0) / static_cast<double>(kSampleSize * columns.size());
}

double computeMeanWeight(const TrainingSet& set) {
  const MetaInfo& metaInfo = set.dataset->metaInfo;
  double totalWeight = 0;
  for (const uint32_t row : set.rows) totalWeight += metaInfo.getWeight(row);
  return totalWeight / static_cast<double>(set.rows.size());
}

}  // namespace

DatasetStatistics computeDatasetStatistics(const TrainingSet& set, const TrainConfig& config,
                                           ThreadPool& pool) {
  DatasetStatistics statistics{
      .task = set.dataSpec->task,
      .rowCount = set.rows.size(),
      .columnCount = set.dataSpec->schema.size(),
      .outputCount = countTargetOutputs(set) * std::max<size_t>(config.quantiles.get().size(), 1),
      .density = estimateDensity(set),
      .meanWeight = computeMeanWeight(set),
      .hasValidationSet = !set.validationRows.empty(),
      .hasTimes = !set.dataset->metaInfo.times.empty(),
      .initRoundCount = set.initModel ? set.initModel->getSummary().roundCount : 0,
      .initFoldCount = set.initModelInfo.foldCount,
      .initLearningRate = set.initModelInfo.learningRate};
  if (needsInformativeFraction(config, statistics))
    statistics.informativeFraction = estimateInformativeFraction(*set.dataSpec, *set.dataset, set.rows, pool);
  return statistics;
}

size_t countTargetOutputs(const TrainingSet& set) {
  return set.dataSpec->task == Task::Multiclass ? set.dataSpec->classes.size()
                                                : set.dataset->metaInfo.getTargetCount();
}

}  // namespace tabboost
