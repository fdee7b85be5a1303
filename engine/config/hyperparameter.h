#pragma once

#include <vector>

#include "config/option_table.h"

namespace tabboost {

// One dimension of a search space: an option, and the values that a trial may give it.
struct Hyperparameter {
  const OptionSpec* option = nullptr;
  // If it is empty, the values are the interval [min, max].
  std::vector<OptionValue> values;
  double min = 0;
  double max = 0;
  // Sample log-uniformly. Requires min > 0.
  bool isLogScale = false;
};

template <auto Member>
Hyperparameter makeLogUniform(double min, double max) {
  return {.option = &getOptionSpec(accessField<Member>), .min = min, .max = max, .isLogScale = true};
}

template <auto Member, class... Values>
Hyperparameter makeDiscrete(Values... values) {
  using Field = std::remove_cvref_t<decltype(std::declval<TrainConfig>().*Member)>;
  return {.option = &getOptionSpec(accessField<Member>), .values = {Field(values).getValue()...}};
}

}  // namespace tabboost
