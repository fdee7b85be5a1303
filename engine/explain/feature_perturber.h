#pragma once

#include <vector>

#include "base/random.h"
#include "data/labeled_dataset.h"
#include "model/predict.h"

namespace tabboost {

// Predicts on a sample of rows with one column perturbed: the basis of partial dependence and of permutation
// importance.
class FeaturePerturber {
 public:
  // Samples at most `maxRowCount` rows, unless the rows have groups, which must stay complete.
  FeaturePerturber(Predictor& predictor, const Table& table, const MetaInfo& metaInfo, size_t maxRowCount,
                   Random random);

  const MetaInfo& getLabels() const { return metaInfo_; }
  bool isColumnUsed(size_t column) const { return isColumnUsed_[column]; }

  // The ascending grid for partial dependence: evenly spaced quantiles, or the most frequent categories.
  static std::vector<double> computeGrid(const Table& table, size_t column, ColumnKind kind,
                                         size_t maxGridSize);

  // Each output's mean prediction with the column set to `value` in every row.
  std::vector<double> predictMean(size_t column, double value, ThreadPool& pool);

  // Raw scores without offsets, as [row][output]: unperturbed, and with one column permuted.
  std::vector<double> predictRaw(ThreadPool& pool) { return predictor_.predictRaw(table_, pool); }
  std::vector<double> predictRawPermuted(size_t column, Random random, ThreadPool& pool);

 private:
  Table replaceColumn(size_t column, std::vector<double> values) const;

  Predictor& predictor_;
  std::vector<bool> isColumnUsed_;
  Table table_;
  MetaInfo metaInfo_;
};

}  // namespace tabboost
