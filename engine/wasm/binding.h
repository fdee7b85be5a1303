#pragma once

// The declarations from which every Wasm module's bindings, and their TypeScript types, are generated.

#include <emscripten/bind.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "wasm/converters.h"

namespace tabboost::wasm {

// Embind would copy an object for a parameter `T&&`. Here the function moves from the JavaScript handle.
template <class Arg>
using BoundParameter =
    std::conditional_t<std::is_rvalue_reference_v<Arg>, std::remove_reference_t<Arg>&, Arg>;

template <auto Function>
struct Guarded;

template <class Result, class... Args, Result (*Function)(Args...)>
struct Guarded<Function> {
  static auto call(BoundParameter<Args>... args) {
    return translateExceptions([&] { return Function(static_cast<Args&&>(args)...); });
  }
};

template <class Result, class Class, class... Args, Result (Class::*Method)(Args...)>
struct Guarded<Method> {
  static auto call(Class& self, BoundParameter<Args>... args) {
    return translateExceptions([&] { return (self.*Method)(static_cast<Args&&>(args)...); });
  }
};

template <class Result, class Class, class... Args, Result (Class::*Method)(Args...) const>
struct Guarded<Method> {
  static auto call(const Class& self, BoundParameter<Args>... args) {
    return translateExceptions([&] { return (self.*Method)(static_cast<Args&&>(args)...); });
  }
};

// A function or method as a plain function that throws TabboostError. A method's object is its first
// argument.
template <auto Function>
constexpr auto guarded = &Guarded<Function>::call;

// A constructor as a function, for bindFunction.
template <class Class, class... Args>
std::unique_ptr<Class> construct(Args... args) {
  return std::make_unique<Class>(static_cast<Args&&>(args)...);
}

// `signature` is the name with its parameter names, such as "predictLeaves(model, table)".
template <auto Function>
void bindFunction(const char* signature) {
  emscripten::function(signature, guarded<Function>, emscripten::return_value_policy::take_ownership());
}

// An object that stays in Wasm memory. TypeScript compares types by their members, so it has one of its own.
template <class Class, class Base = emscripten::internal::NoBaseClass>
void bindHandle(const char* name) {
  emscripten::class_<Class, Base>(name).function(
      concat("is", name).c_str(), +[](const Class& /*self*/) { return true; });
}

// Binds std::vector<Value> and std::optional<Value>.
template <class Value>
void bindContainers(const std::string& typeName) {
  emscripten::register_type<std::vector<Value>>(concat("Array<", typeName, ">").c_str());
  emscripten::register_optional<Value>();
}

// A struct that is copied to and from a plain object. Chain `.field(name, &Struct::member)`.
template <class Struct>
emscripten::value_object<Struct> bindStruct(const char* name) {
  bindContainers<Struct>(name);
  return {name};
}

// Requires `template <> struct Converter<Enum> : EnumConverter<Enum, kNames> {};`.
template <class Enum>
void bindEnum() {
  const std::string typeName = Converter<Enum>::getTypeName();
  emscripten::register_type<Enum>(typeName.c_str());
  bindContainers<Enum>(typeName);
}

template <class Number>
void bindTypedArray(const char* typeName) {
  emscripten::register_optional<Number>();
  emscripten::register_type<std::vector<Number>>(typeName);
  bindContainers<std::vector<Number>>(typeName);
}

// Vectors and optionals of numbers and strings. Each module calls it once.
inline void bindStandardTypes() {
  bindTypedArray<uint8_t>("Uint8Array");
  bindTypedArray<int32_t>("Int32Array");
  bindTypedArray<uint32_t>("Uint32Array");
  bindTypedArray<float>("Float32Array");
  bindTypedArray<double>("Float64Array");
  bindContainers<std::string>("string");
  emscripten::register_optional<bool>();
}

}  // namespace tabboost::wasm
