#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "features/feature.h"

namespace tabboost {

// The result of bundling. Features are identified by index.
struct BundlingReport {
  struct Bundle {
    std::vector<uint32_t> members;
    // Bin b of members[i] is stored in `bytes` as offsets[i] + b.
    std::vector<uint32_t> offsets;
    // The number of entries dropped because an earlier member occupied the row.
    size_t conflictCount = 0;
    std::shared_ptr<const Buffer<uint8_t>> bytes;
  };
  // The candidate features, in the order of greedy assignment.
  std::vector<uint32_t> order;
  std::vector<Bundle> bundles;
};

// Exclusive feature bundling (EFB; Ke et al. 2017): features that are rarely non-default in the same row
// share one byte column. On a conflict, the later feature reads as its default bin.
void bundleFeatures(std::span<Feature> features, size_t rowCount, double conflictRate,
                    BundlingReport* report = nullptr);

}  // namespace tabboost
