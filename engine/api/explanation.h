#pragma once

// Explanations that read the trees. They throw Unsupported for a model that is not one tree ensemble.

#include <vector>

#include "api/loaded_model.h"

namespace tabboost::api {

// Returns [output]: the mean raw score over the training rows, which is the base value of the SHAP values.
std::vector<double> computeExpectedValues(const LoadedModel& model);

// Returns the TreeSHAP values of rows [beginRow, endRow) as [row][output][feature]. `offsets` is empty or has
// one value for each of those rows, which then becomes the contribution of an extra, last feature.
std::vector<double> computeShapValues(const LoadedModel& model, const Table& table, size_t beginRow,
                                      size_t endRow, const std::vector<double>& offsets);

// Returns [column]: the total gain of the column's splits if `useGain`, or else their count.
std::vector<double> computeSplitImportance(const LoadedModel& model, bool useGain);

struct RoundContributions {
  // [output]
  std::vector<double> baseScores;
  // [round][row][output]: the sum of the round's leaf values.
  std::vector<double> contributions;
};

RoundContributions computeRoundContributions(const LoadedModel& model, const Table& table);

}  // namespace tabboost::api
