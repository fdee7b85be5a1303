#include "api/custom_objective.h"

namespace tabboost::api {

std::vector<double> toRowMajor(ColumnMajorView<const double> columns, size_t columnCount, size_t beginRow,
                               size_t endRow) {
  std::vector<double> values((endRow - beginRow) * columnCount);
  for (size_t column = 0; column < columnCount; column++) {
    for (size_t row = beginRow; row < endRow; row++)
      values[(row - beginRow) * columnCount + column] = columns[column][row];
  }
  return values;
}

std::vector<double> getRowMajorTargets(const MetaInfo& metaInfo, size_t beginRow, size_t endRow) {
  return toRowMajor({metaInfo.targets.data(), metaInfo.rowCount}, metaInfo.getTargetCount(), beginRow,
                    endRow);
}

ScoredRows createScoredRows(std::vector<double> scores, const MetaInfo& metaInfo, size_t beginRow,
                            size_t endRow) {
  const size_t outputCount = scores.size() / (endRow - beginRow);
  ScoredRows rows{.scores = std::move(scores),
                  .outputCount = outputCount,
                  .targets = getRowMajorTargets(metaInfo, beginRow, endRow)};
  if (!metaInfo.weights.empty())
    rows.weights.emplace(metaInfo.weights.data() + beginRow, metaInfo.weights.data() + endRow);
  if (!metaInfo.groups.empty())
    rows.groups.emplace(metaInfo.groups.data() + beginRow, metaInfo.groups.data() + endRow);
  return rows;
}

}  // namespace tabboost::api
