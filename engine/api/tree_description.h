#pragma once

// Trees and decision paths in terms of the user's columns and categories.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/loaded_model.h"

namespace tabboost::api {

struct SplitDescription {
  // The index of a later split, or ~leafIndex.
  int32_t left = 0;
  int32_t right = 0;
  double gain = 0;
  // The display name of the feature's transform, such as "column" or "weekday".
  std::string transformName;
  std::vector<uint32_t> columns;
  bool missingLeft = false;
  // Exactly one is set. A split on the target encoding of one column is given as the equivalent categories.
  std::optional<double> threshold;
  std::optional<std::vector<uint32_t>> leftCategories;
};

struct TreeDescription {
  // The root is first. Empty for a tree with one leaf.
  std::vector<SplitDescription> splits;
  // [leaf][output]
  std::vector<double> leafValues;
  // [leaf]: the sum of the training weights.
  std::vector<float> leafCovers;
  // The tree adds to outputs [firstOutput, firstOutput + outputCount).
  uint32_t firstOutput = 0;
  uint32_t outputCount = 0;
  // 0-based.
  uint32_t round = 0;
};

struct DecisionStep {
  // The feature value or, for a split with leftCategories, the category code. NaN is missing.
  double value = 0;
  bool goesLeft = false;
};

TreeDescription describeTree(const LoadedModel& model, size_t treeIndex);

// Returns one step for each split from the root to the leaf that row `row` reaches.
std::vector<DecisionStep> traceDecisionPath(const LoadedModel& model, size_t treeIndex, const Table& table,
                                            size_t row);

}  // namespace tabboost::api
