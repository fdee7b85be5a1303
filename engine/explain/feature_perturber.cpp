#include "explain/feature_perturber.h"

#include <algorithm>
#include <cmath>

#include "base/sort.h"

namespace tabboost {

FeaturePerturber::FeaturePerturber(Predictor& predictor, const Table& table, const MetaInfo& metaInfo,
                                   size_t maxRowCount, Random random)
    : predictor_(predictor), isColumnUsed_(table.columns.size()), table_(table), metaInfo_(metaInfo) {
  predictor.getModel().markUsedColumns(isColumnUsed_);
  if (table.rowCount <= maxRowCount || !metaInfo.groups.empty()) return;
  std::vector<uint32_t> rows = random.makePermutation(table.rowCount);
  rows.resize(maxRowCount);
  std::ranges::sort(rows);
  metaInfo_ = metaInfo.selectRows(rows);
  table_ = {maxRowCount,
            std::vector(table.columns.size(), Column::fromValues(std::vector<double>(maxRowCount)))};
  for (size_t column = 0; column < isColumnUsed_.size(); column++) {
    if (!isColumnUsed_[column]) continue;
    std::vector<double> values(maxRowCount);
    table.columns[column].gatherRows(rows, values.data());
    table_.columns[column] = Column::fromValues(std::move(values));
  }
}

std::vector<double> FeaturePerturber::computeGrid(const Table& table, size_t column, ColumnKind kind,
                                                  size_t maxGridSize) {
  std::vector<double> values(table.rowCount);
  table.columns[column].readRows(0, values);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  std::vector<double> grid = values;
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  if (grid.size() <= maxGridSize) return grid;

  if (kind == ColumnKind::Category) {
    sortDescending(grid, [&](double code) { return std::ranges::equal_range(values, code).size(); });
    grid.resize(maxGridSize);
    std::ranges::sort(grid);
    return grid;
  }
  grid.clear();
  for (uint64_t index = 0; index < maxGridSize; index++) {
    const double value = values[(2 * index + 1) * values.size() / (2 * maxGridSize)];
    if (grid.empty() || value > grid.back()) grid.push_back(value);
  }
  return grid;
}

Table FeaturePerturber::replaceColumn(size_t column, std::vector<double> values) const {
  Table perturbed = table_;
  perturbed.columns[column] = Column::fromValues(std::move(values));
  return perturbed;
}

std::vector<double> FeaturePerturber::predictMean(size_t column, double value, ThreadPool& pool) {
  const std::vector<double> predictions = predictor_.predict(
      replaceColumn(column, std::vector(table_.rowCount, value)), metaInfo_.offsets, true, pool);
  std::vector<double> means(predictor_.getModel().getOutputCount());
  for (size_t i = 0; i < predictions.size(); i++) means[i % means.size()] += predictions[i];
  for (double& mean : means) mean /= static_cast<double>(table_.rowCount);
  return means;
}

std::vector<double> FeaturePerturber::predictRawPermuted(size_t column, Random random, ThreadPool& pool) {
  std::vector<double> values(table_.rowCount);
  table_.columns[column].readRows(0, values);
  random.shufflePrefix(std::span(values), values.size());
  return predictor_.predictRaw(replaceColumn(column, std::move(values)), pool);
}

}  // namespace tabboost
