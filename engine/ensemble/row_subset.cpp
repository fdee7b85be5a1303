#include "ensemble/row_subset.h"

#include <algorithm>
#include <cmath>

#include "base/buffer.h"
#include "model/predict.h"

namespace tabboost {

std::vector<double> gatherRows(const std::vector<double>& scores, size_t outputCount,
                               std::span<const uint32_t> rows) {
  std::vector<double> result;
  for (const size_t row : rows)
    result.insert(result.end(), &scores[row * outputCount], &scores[row * outputCount] + outputCount);
  return result;
}

std::vector<double> scatterRows(const std::vector<double>& scores, std::span<const uint32_t> rows,
                                size_t rowCount) {
  const size_t outputCount = scores.size() / rows.size();
  std::vector<double> result(multiplyChecked(rowCount, outputCount), NAN);
  for (size_t i = 0; i < rows.size(); i++)
    std::copy_n(&scores[i * outputCount], outputCount, &result[rows[i] * outputCount]);
  return result;
}

std::vector<double> predictRows(const Model& model, const Table& table, std::span<const uint32_t> rows,
                                ThreadPool& pool) {
  if (rows.size() == table.rowCount) return predictRaw(model, table, pool);
  const size_t columnCount = table.columns.size();
  const size_t outputCount = model.getOutputCount();
  if (std::ranges::any_of(table.columns, &Column::isSparse))
    return gatherRows(predictRaw(model, table, pool), outputCount, rows);

  std::vector<double> scores;
  scores.reserve(multiplyChecked(rows.size(), outputCount));
  constexpr size_t kValuesPerBatch = size_t{1} << 21;
  const size_t batchSize = std::min(rows.size(), ceilDiv(kValuesPerBatch, columnCount));
  Buffer<double> values(batchSize * columnCount);
  for (size_t offset = 0; offset < rows.size(); offset += batchSize) {
    const auto batchRows = rows.subspan(offset, std::min(batchSize, rows.size() - offset));
    Table batchTable{batchRows.size(), std::vector<Column>(columnCount)};
    pool.parallelFor(columnCount, [&](size_t column, size_t /*worker*/) {
      table.columns[column].gatherRows(batchRows, &values[column * batchSize]);
      batchTable.columns[column].values = &values[column * batchSize];
    });
    const std::vector<double> batchScores = predictRaw(model, batchTable, pool);
    scores.insert(scores.end(), batchScores.begin(), batchScores.end());
  }
  return scores;
}

}  // namespace tabboost
