#pragma once

#include <span>

#include "base/thread_pool.h"
#include "data/schema.h"
#include "features/binning_settings.h"
#include "features/row_source.h"

namespace tabboost {

// Bins `columns` in order. Each column gives its own feature and the derived features that the transform
// registry lists for it. Features that are constant on the training rows are omitted. `weights` has one
// element per training row, or is empty.
Features binColumns(const Schema& schema, std::span<const uint32_t> columns, const RowSource& source,
                    std::span<const float> weights, const BinningSettings& settings, ThreadPool& pool);

}  // namespace tabboost
