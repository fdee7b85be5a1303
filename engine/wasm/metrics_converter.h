#pragma once

#include "api/evaluation.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

// A list of metrics is an object, with its members in the order of the list.
template <>
struct Converter<std::vector<MetricValue>> {
  static val toJs(const std::vector<MetricValue>& metrics) {
    val object = val::object();
    for (const auto& [name, value] : metrics) object.set(name, value);
    return object;
  }

  static std::vector<MetricValue> fromJs(const val& object) {
    std::vector<MetricValue> metrics;
    for (const auto& name : val::global("Object").call<std::vector<std::string>>("keys", object))
      metrics.push_back({name, object[name].as<double>()});
    return metrics;
  }
};

}  // namespace tabboost::wasm
