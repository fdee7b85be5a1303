#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace tabboost {

// `format` is lightgbm, xgboost, onnx, js, python, c or sql. If the format cannot represent the model, throws
// Unsupported with the option to change or the formats that can.
std::string exportModel(const Model& model, std::string_view format);

// Each requires a tree ensemble whose transforms the format supports, which exportModel checks.
std::string exportLightGbm(const Model& model);
std::string exportXgboost(const Model& model);
std::string exportOnnx(const Model& model);
std::string exportJavaScript(const Model& model);
std::string exportPython(const Model& model);
std::string exportC(const Model& model);
std::string exportSql(const Model& model);

}  // namespace tabboost
