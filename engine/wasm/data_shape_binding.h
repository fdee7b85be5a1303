#pragma once

#include "api/data_spec.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

template <>
struct Converter<Task> : EnumConverter<Task, kTaskNames> {};
template <>
struct Converter<ColumnKind> : EnumConverter<ColumnKind, kColumnKindNames> {};

inline void bindDataShape() {
  bindEnum<Task>();
  bindEnum<ColumnKind>();
  bindStruct<api::DataShape>("DataShape")
      .field("task", &api::DataShape::task)
      .field("classCount", &api::DataShape::classCount)
      .field("kinds", &api::DataShape::kinds)
      .field("kindIndices", &api::DataShape::kindIndices)
      .field("categoryCounts", &api::DataShape::categoryCounts);
}

}  // namespace tabboost::wasm
