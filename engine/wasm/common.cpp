#include "api/stepped_computation.h"
#include "api/threads.h"
#include "wasm/byte_string_binding.h"
#include "wasm/data_shape_binding.h"

namespace tabboost::wasm {

EMSCRIPTEN_BINDINGS(common) {
  bindStandardTypes();
  bindByteString();
  bindDataShape();
  bindFunction<&api::setThreadCount>("setThreadCount(threadCount)");

  bindHandle<api::SteppedComputation>("SteppedComputation");
  bindFunction<&api::SteppedComputation::step>("step(computation)");
}

}  // namespace tabboost::wasm
