#pragma once

#include <string>

#include "config/option_table.h"

namespace tabboost {

// A JSON object of the options that are set, sorted by name. The inverse of parseTrainConfig.
std::string toJson(const TrainConfig& config);

// The JSON object { options, constants } from which scripts/options.ts generates the TypeScript types and the
// reference. web/lib/option-spec.ts describes an element of `options`.
std::string describeOptions(PresetNames presets);

}  // namespace tabboost
