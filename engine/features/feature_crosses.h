#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "base/thread_pool.h"
#include "features/category_keys.h"

namespace tabboost {

// Greedy forward selection of up to `maxCrossCount` feature crosses (CatBoost's feature combinations). Each
// step selects the cross whose ordered target encoding best predicts the residuals of `encodedTargets`
// ([target][training row], centered), and adds its one-column extensions as candidates. Stops when no
// candidate is significant. `rows` are independent training rows. Keys with fewer than `minKeyRows` rows
// predict 0.
std::vector<CategoryKeys> selectFeatureCrosses(std::span<const CategoryKeys> singleColumns,
                                               std::span<const std::vector<double>> encodedTargets,
                                               std::vector<uint32_t> rows, size_t maxCrossCount,
                                               size_t minKeyRows, Random random, ThreadPool& pool);

}  // namespace tabboost
