#pragma once

#include <string_view>

#include "model/model.h"

namespace tabboost {

// Detects the format of a tabboost, LightGBM, XGBoost or CatBoost model file, and loads it. Throws
// InvalidModel if it is corrupt, and Unsupported if it uses a feature that Model cannot represent.
Model importModel(std::string_view file);

}  // namespace tabboost
