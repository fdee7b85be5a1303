#pragma once

#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "model/model.h"

namespace tabboost {

// Selects `rows` from a [row][output] array.
std::vector<double> gatherRows(const std::vector<double>& scores, size_t outputCount,
                               std::span<const uint32_t> rows);
// The inverse of gatherRows. All other rows are NaN.
std::vector<double> scatterRows(const std::vector<double>& scores, std::span<const uint32_t> rows,
                                size_t rowCount);

// Raw scores without offsets, as [row][output], for ascending `rows` of the table.
std::vector<double> predictRows(const Model& model, const Table& table, std::span<const uint32_t> rows,
                                ThreadPool& pool);

}  // namespace tabboost
