#include "training/preprocessing.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "data/entities.h"
#include "data/outliers.h"

namespace tabboost {

void requireNonConstantColumn(const TrainingSet& set) {
  // The first 64 rows nearly always suffice.
  for (const size_t rowCount : {std::min<size_t>(set.rows.size(), 64), set.rows.size()}) {
    std::vector<double> values(rowCount);
    for (const Column& column : set.dataset->features.columns) {
      if (column.isSparse && column.rowIndices.empty()) continue;
      column.gatherRows(std::span(set.rows).first(rowCount), values.data());
      const auto isDifferent = [&](double value) {
        return std::isnan(value) ? !std::isnan(values[0]) : value != values[0];
      };
      if (std::ranges::any_of(values, isDifferent)) return;
    }
  }
  throwError(ErrorCode::NoFeatures,
             "There is no usable feature: every column is constant or entirely missing.");
}

void linkEntities(TrainingSet& set, ThreadPool& pool) {
  std::vector<uint32_t> entities = findEntities(*set.dataSpec, *set.dataset, set.rows, pool);
  if (entities.empty()) return;
  auto dataset = std::make_shared<LabeledDataset>(*set.dataset);
  dataset->metaInfo.entities = std::move(entities);
  dataset->metaInfo.identifiers = {};
  set.dataset = std::move(dataset);
}

std::vector<uint32_t> clipTargetOutliers(const TrainConfig& config, TrainingSet& set) {
  using enum LossType;
  if (set.dataSpec->task != Task::Regression) return {};
  const LossType loss = resolveLossType(config, Task::Regression);
  const bool predictsMean = loss == Squared || loss == Poisson || loss == Gamma || loss == Tweedie;
  // An offset, such as an exposure, may explain any target.
  const bool clipsByDefault = predictsMean && !config.preset.isSet() && set.dataset->metaInfo.offsets.empty();
  if (!config.clipOutliers.getOr(clipsByDefault)) return {};
  std::vector<uint32_t> clippedRows;
  const size_t rowCount = set.dataset->metaInfo.rowCount;
  for (size_t target = 0; target < set.dataset->metaInfo.getTargetCount(); target++) {
    const std::vector<ClippedTarget> outliers = findTargetOutliers(
        std::span(set.dataset->metaInfo.targets).subspan(target * rowCount, rowCount), set.rows);
    if (outliers.empty()) continue;
    // Clipping must not hide a target that the loss rejects.
    validateTargets(getLossSettings(config, Task::Regression), *set.dataSpec, set.dataset->metaInfo);
    auto dataset = std::make_shared<LabeledDataset>(*set.dataset);
    for (const auto& [row, limit] : outliers) {
      dataset->metaInfo.targets[target * rowCount + row] = limit;
      if (std::ranges::count(clippedRows, row) == 0) clippedRows.push_back(row);
    }
    set.dataset = std::move(dataset);
  }
  return clippedRows;
}

}  // namespace tabboost
