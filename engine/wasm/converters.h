#pragma once

// Conversions between C++ and JavaScript values that Embind does not have.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include "wasm/exceptions.h"

namespace tabboost::wasm {

// A typed array over Wasm memory. It is valid until the next allocation.
template <class Values>
val createHeapView(const Values& values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

// A typed array that JavaScript owns.
template <class Values>
val copyToTypedArray(const Values& values) {
  return createHeapView(values).template call<val>("slice");
}

// To pass a type by value, specialize this with `static val toJs(const T&)` and `static T fromJs(const
// val&)`, and give its TypeScript type with emscripten::register_type.
template <class T>
struct Converter;

// A vector of numbers becomes a typed array, and accepts any array-like. Other vectors are arrays.
template <class Item>
struct Converter<std::vector<Item>> {
  static val toJs(const std::vector<Item>& items) {
    if constexpr (std::is_arithmetic_v<Item>) {
      return copyToTypedArray(items);
    } else {
      return val::array(items.begin(), items.end());
    }
  }

  static std::vector<Item> fromJs(const val& items) {
    if constexpr (std::is_arithmetic_v<Item>) {
      return emscripten::convertJSArrayToNumberVector<Item>(items);
    } else {
      return emscripten::vecFromJSArray<Item>(items);
    }
  }
};

// Passes an enumerator as `Names[enumerator]`. The values of emscripten::enum_ are objects that exist only on
// the module's thread, and do not survive postMessage.
template <class Enum, const auto& Names>
struct EnumConverter {
  static val toJs(Enum value) { return val(std::string(Names[static_cast<size_t>(value)])); }

  static Enum fromJs(const val& value) {
    const auto name = value.as<std::string>();
    const auto found = std::ranges::find(Names, name);
    if (found == Names.end())
      throwError(ErrorCode::InvalidOption, "'", name, "' is not one of ", getTypeName(), ".");
    return static_cast<Enum>(found - Names.begin());
  }

  // A TypeScript union of string literals.
  static std::string getTypeName() {
    std::string typeName;
    for (const auto& name : Names) typeName += concat(typeName.empty() ? "'" : " | '", name, "'");
    return typeName;
  }
};

}  // namespace tabboost::wasm

template <class T>
  requires requires { &tabboost::wasm::Converter<T>::toJs; }
struct emscripten::internal::BindingType<T, void> {
  using WireType = EM_VAL;

  static WireType toWireType(const T& value, rvp::default_tag /*policy*/) {
    return tabboost::wasm::Converter<T>::toJs(value).release_ownership();
  }

  // Embind converts arguments before it calls the guarded function, and a conversion can run out of memory.
  static T fromWireType(WireType handle) {
    return tabboost::wasm::translateExceptions(
        [handle] { return tabboost::wasm::Converter<T>::fromJs(val::take_ownership(handle)); });
  }
};
