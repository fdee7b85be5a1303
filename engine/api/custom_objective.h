#pragma once

// The data that a loss or a metric implemented by the host receives and returns.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/column_major_view.h"
#include "data/meta_info.h"

namespace tabboost::api {

struct ScoredRows {
  // [row][output]: raw scores, with offsets.
  std::vector<double> scores;
  size_t outputCount = 0;
  // [row][target]
  std::vector<double> targets;
  std::optional<std::vector<float>> weights;
  std::optional<std::vector<uint32_t>> groups;
  // For a metric, [row][output]: the scores after the link function.
  std::optional<std::vector<double>> predictions;
};

struct CustomMetricValue {
  std::string name;
  double train = 0;
  // Absent if there are no validation rows.
  std::optional<double> validation;
  // Whether early stopping monitors this metric instead of the loss.
  bool controlsEarlyStopping = false;
  bool isHigherBetter = false;
};

// Returns rows [beginRow, endRow) as [row][column].
std::vector<double> toRowMajor(ColumnMajorView<const double> columns, size_t columnCount, size_t beginRow,
                               size_t endRow);
std::vector<double> getRowMajorTargets(const MetaInfo& metaInfo, size_t beginRow, size_t endRow);

// Adds the targets, weights and groups of rows [beginRow, endRow), which must not be empty, to their scores.
ScoredRows createScoredRows(std::vector<double> scores, const MetaInfo& metaInfo, size_t beginRow,
                            size_t endRow);

}  // namespace tabboost::api
