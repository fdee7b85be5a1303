#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "data/labeled_dataset.h"

namespace tabboost {

// Computes MetaInfo::entities: the connected components of `rows` under equal group, equal identifier and
// duplicate features. Returns an empty vector for ranking, or if all rows are independent.
std::vector<uint32_t> findEntities(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                   std::span<const uint32_t> rows, ThreadPool& pool);

}  // namespace tabboost
