#pragma once

#include <string>
#include <string_view>

#include "config/constants.h"
#include "config/dataset_statistics.h"
#include "config/train_config.h"

namespace tabboost {

// Throws IncompatibleOptions if options conflict with one another or with the task, or if an option in
// `given` has no effect. `config` is `given` after the defaults have been applied.
void validateConfig(const TrainConfig& given, const TrainConfig& config, const DatasetStatistics& statistics);

// Whether training evaluates on a validation set, a holdout or folds.
bool hasValidationRows(const TrainConfig& config, const DatasetStatistics& statistics);

constexpr bool isValidFoldCount(uint64_t foldCount) { return foldCount >= 2 && foldCount <= kMaxFoldCount; }
[[noreturn]] void throwInvalidFoldCount(std::string_view optionName, const std::string& value);

}  // namespace tabboost
