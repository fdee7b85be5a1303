#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "data/labeled_dataset.h"

namespace tabboost {

// Finds duplicate rows. Rows that are equal at random, as in a table of a few discrete columns, are not
// duplicates: new data will match them too.
//
// Returns, for each table row, the index of the first of `rows` that it duplicates, or its own index. Returns
// an empty vector if there are no duplicates.
std::vector<uint32_t> findDuplicateRows(const Schema& schema, const LabeledDataset& dataset,
                                        std::span<const uint32_t> rows, ThreadPool& pool);

}  // namespace tabboost
