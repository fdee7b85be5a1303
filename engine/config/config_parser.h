#pragma once

#include <string>
#include <vector>

#include "config/hyperparameter.h"
#include "config/option_table.h"
#include "model/model.h"

// The boundary at which options are read from JSON text. Everything behind it uses TrainConfig.
namespace tabboost {

// Throws UnknownOption for an unknown name, and InvalidOption for a value that the option table rejects.
TrainConfig parseTrainConfig(const std::string& json, PresetNames presets);

// Parses the option `space` of tune: an object whose values are lists or { min, max, log } ranges.
std::vector<Hyperparameter> parseSearchSpace(const std::string& json, PresetNames presets);

// The loss that a model is evaluated with: from its params or, for an imported model, from its link.
LossSettings parseModelLoss(const Model& model, const std::string& paramsJson);

// Converts a class label from JSON to the form that it has as a key of the option `classWeights`.
std::string toClassKey(const std::string& labelJson);

}  // namespace tabboost
