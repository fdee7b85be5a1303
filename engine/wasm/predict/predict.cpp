#include "api/loaded_model.h"
#include "wasm/byte_string_binding.h"
#include "wasm/data_shape_binding.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(predict) {
  bindStandardTypes();
  bindByteString();
  bindDataShape();
  bindStruct<api::FeatureMatrix>("FeatureMatrix")
      .field("rowCount", &api::FeatureMatrix::rowCount)
      .field("values", &api::FeatureMatrix::values)
      .field("rowStarts", &api::FeatureMatrix::rowStarts)
      .field("indices", &api::FeatureMatrix::indices);
  bindHandle<api::LoadedModel>("LoadedModel");
  bindFunction<&api::loadSerializedTrees>("loadSerializedTrees(shape, base64Trees)");
  bindFunction<&api::LoadedModel::getOutputCount>("getOutputCount(model)");
  bindFunction<&api::LoadedModel::predictMatrix>("predictMatrix(model, matrix, offsets, applyLink)");
}

}  // namespace tabboost::wasm
