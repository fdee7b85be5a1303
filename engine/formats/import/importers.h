#pragma once

// One importer for each third-party format. They can also throw nlohmann_json's exceptions and
// std::out_of_range, which importModel converts to InvalidModel.

#include <string_view>

#include "formats/json.h"
#include "model/model.h"

namespace tabboost {

Model importLightGbm(std::string_view text);
Model importXgboost(const Json& file);
Model importCatBoost(const Json& file);

}  // namespace tabboost
