#pragma once

#include <span>

#include "api/byte_string.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

template <>
struct Converter<api::ByteString> {
  static val toJs(const api::ByteString& value) { return copyToTypedArray(asUnsignedBytes(value.bytes)); }

  static api::ByteString fromJs(const val& array) {
    api::ByteString value{std::string(array["length"].as<size_t>(), '\0')};
    createHeapView(asUnsignedBytes(value.bytes)).call<void>("set", array);
    return value;
  }

  static std::span<const uint8_t> asUnsignedBytes(const std::string& bytes) {
    return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  }
};

inline void bindByteString() { emscripten::register_type<api::ByteString>("Uint8Array"); }

}  // namespace tabboost::wasm
