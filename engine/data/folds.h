#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "data/data_spec.h"
#include "data/meta_info.h"

namespace tabboost {

// Ascending row indices.
struct RowSplit {
  std::vector<uint32_t> trainRows;
  std::vector<uint32_t> validationRows;
};

// Both functions split `rows` by time if `metaInfo.times` is set, else by group if `metaInfo.groups` is set,
// else by stratified shuffling (on the class or the target quantile). An entity stays on one side, except in
// a split by time. A class with one row is always in the training set. The result depends only on the
// MetaInfo of `rows`, their order and `random`. With too few rows, groups or timestamps, the validation set
// is empty or fewer than `foldCount` folds are returned; no returned fold has an empty side.
RowSplit makeHoldoutSplit(const DataSpec& dataSpec, const MetaInfo& metaInfo, std::span<const uint32_t> rows,
                          double fraction, Random random);
// Time series folds train on earlier rows only, so the earliest rows are never validated.
std::vector<RowSplit> makeFolds(const DataSpec& dataSpec, const MetaInfo& metaInfo,
                                std::span<const uint32_t> rows, size_t foldCount, Random random);

}  // namespace tabboost
