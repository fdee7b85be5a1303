#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "base/random.h"
#include "base/sort.h"
#include "features/binning.h"
#include "grow/leaf_index_predictor.h"
#include "grow/tree_grower.h"

namespace tabboost::testing {

using Columns = std::vector<std::vector<double>>;

// Columns with few distinct values, so that binning is lossless. Some are mostly 0, and some have missing
// values.
inline Columns makeRandomColumns(Random& random, size_t rowCount, size_t columnCount) {
  Columns columns(columnCount, std::vector<double>(rowCount));
  for (std::vector<double>& column : columns) {
    const uint32_t distinctCount = 2 + random.nextBelow(30);
    const double zeroProbability = random.nextUniform() < 0.5 ? 0.8 : 0;
    const double missingProbability = random.nextUniform() < 0.4 ? 0.1 : 0;
    const double shift = random.nextBelow(2) * 3.0;
    for (double& value : column) {
      value = random.nextUniform() < zeroProbability ? 0 : random.nextBelow(distinctCount) - shift;
      if (random.nextUniform() < missingProbability) value = std::nan("");
    }
  }
  return columns;
}

// Binned columns with a gradient and a hessian for each row.
struct GrowerFixture {
  GrowerFixture(const Columns& columns, const BinningSettings& binning, size_t threadCount = 1,
                size_t categoryCount = 0)
      : pool(threadCount),
        rows(makeIndexRange(columns[0].size())),
        gradients(rows.size(), 0.0F),
        hessians(rows.size(), 1.0F) {
    Table table{rows.size(), {}};
    for (const std::vector<double>& column : columns) {
      table.columns.push_back(Column::fromValues(column));
      schema.push_back({"", categoryCount > 0 ? ColumnKind::Category : ColumnKind::Number,
                        std::vector<std::string>(categoryCount)});
    }
    data.features =
        binColumns(schema, makeIndexRange(columns.size()), {{{{&table, rows}, {}}}}, {}, binning, pool);
    data.rowCount = data.trainRowCount = rows.size();
    if (!binning.useRankBins)
      data.binMatrix = RowMajorBinMatrix(data.features, rows.size(), binning.storage, pool);
  }

  void randomizeGradients(Random random) {
    for (const uint32_t row : rows) {
      gradients[row] = static_cast<float>(random.nextNormal());
      hessians[row] = static_cast<float>(0.1 + random.nextUniform());
    }
  }

  TreeStructure growTree(const GrowSettings& settings) {
    return TreeGrower(data, settings, pool)
        .growTree({rows, true, nullptr, false, {gradients.data(), 0}, {hessians.data(), 0}, 1}, Random(1));
  }

  std::vector<uint32_t> predictLeafIndices(const TreeStructure& tree) {
    LeafIndexPredictor predictor;
    predictor.predictLeafIndices(tree, data, pool);
    return {predictor.getLeafIndices(), predictor.getLeafIndices() + rows.size()};
  }

  ThreadPool pool;
  std::vector<uint32_t> rows;
  Schema schema;
  BinnedData data;
  Buffer<float> gradients;
  Buffer<float> hessians;
};

}  // namespace tabboost::testing
