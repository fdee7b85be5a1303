#include "api/model_conversion.h"
#include "wasm/byte_string_binding.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(formats) {
  bindByteString();
  bindFunction<&api::importModelFile>("importModelFile(file)");
  bindFunction<&api::exportModelFile>("exportModelFile(file, format)");
}

}  // namespace tabboost::wasm
