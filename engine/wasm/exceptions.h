#pragma once

#include <emscripten/val.h>

#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tabboost::wasm {

using emscripten::val;

// Returns { code, message } for the exception being handled.
inline val describeCurrentException() {
  val description = val::object();
  const auto setDescription = [&description](std::string_view code, const std::string& message) {
    description.set("code", std::string(code));
    description.set("message", message);
  };
  try {
    throw;
  } catch (const Error& error) {
    setDescription(getErrorCodeName(error.code), error.what());
  } catch (const std::bad_alloc&) {
    setDescription("OUT_OF_MEMORY", "There is not enough memory.");
  } catch (const std::length_error&) {
    setDescription("OUT_OF_MEMORY", "There is not enough memory.");
  } catch (const std::exception& error) {
    setDescription("INTERNAL", error.what());
  }
  return description;
}

// A C++ exception that reached JavaScript would leak and lose its message. So it is caught here and, after
// stack unwinding, rethrown as a TabboostError by the module's `raise`.
template <class Body>
auto translateExceptions(const Body& body) {
  val description;
  try {
    return body();
  } catch (...) {
    description = describeCurrentException();
  }
  val::module_property("raise")(description);
  __builtin_unreachable();
}

}  // namespace tabboost::wasm
