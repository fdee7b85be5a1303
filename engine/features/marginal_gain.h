#pragma once

#include <cstdint>
#include <vector>

#include "base/thread_pool.h"
#include "data/labeled_dataset.h"
#include "features/feature.h"

// Screens features by the gain of their best single split on the targets.
namespace tabboost {

// Returns the indices of at most `maxCount` numerical features that account for a large fraction of the total
// marginal gain. These need precise thresholds; when the gain is spread over many features, coarse bins lose
// little. `metaInfo` covers the training rows.
std::vector<uint32_t> findDominantFeatures(const Features& features, const DataSpec& dataSpec,
                                           const MetaInfo& metaInfo, size_t maxCount, ThreadPool& pool);

// Returns the fraction of features whose marginal gain on a sample of `rows` exceeds the noise level.
// Categorical features always count as informative.
double estimateInformativeFraction(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                   std::span<const uint32_t> rows, ThreadPool& pool);

}  // namespace tabboost
