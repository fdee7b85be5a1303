#pragma once

#include <vector>

#include "base/buffer.h"
#include "transform/feature_transform.h"

namespace tabboost {

// The feature values of rows [begin, end) of a table, as [row][feature].
class TransformedRows {
 public:
  TransformedRows(const std::vector<FeatureTransformPtr>& features, const Table& table, size_t begin,
                  size_t end)
      : featureCount_(features.size()), values_(multiplyChecked(end - begin, featureCount_)) {
    std::vector<double> column(end - begin);
    for (size_t feature = 0; feature < featureCount_; feature++) {
      features[feature]->apply(table, begin, column);
      for (size_t row = 0; row < column.size(); row++) values_[row * featureCount_ + feature] = column[row];
    }
  }

  // `index` is relative to `begin`.
  const double* getRow(size_t index) const { return values_.data() + index * featureCount_; }

 private:
  size_t featureCount_;
  Buffer<double> values_;
};

}  // namespace tabboost
