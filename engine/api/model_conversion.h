#pragma once

// Conversion to and from other libraries' formats. The functions are inline so that a module that does not
// call them need not link the importers and exporters.

#include <string>

#include "api/byte_string.h"
#include "formats/export/export.h"
#include "formats/import/import.h"
#include "formats/model_file.h"

namespace tabboost::api {

// Converts a LightGBM, XGBoost, CatBoost or tabboost model file to a tabboost file in the layout of
// saveModel.
inline ByteString importModelFile(const ByteString& file) {
  return {tabboost::saveModel(importModel(file.bytes))};
}

// Converts a tabboost model file to `format`, such as "onnx" or "python".
inline ByteString exportModelFile(const ByteString& file, const std::string& format) {
  return {exportModel(tabboost::loadModel(file.bytes), format)};
}

}  // namespace tabboost::api
