#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/labeled_dataset.h"

namespace tabboost {

struct TargetLeak {
  // The feature's index in the schema.
  uint32_t column = 0;
  std::string message;
};

// Target leakage detection. Finds features that are unlikely to be available at prediction time: those that
// alone nearly determine the target, and the follow-up time of an event target.
std::vector<TargetLeak> findTargetLeaks(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                        std::span<const uint32_t> rows);

}  // namespace tabboost
