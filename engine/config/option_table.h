#pragma once

#include <span>
#include <string_view>

#include "config/train_config.h"

namespace tabboost {

// The values of the option `preset`, which LearnerRegistry::getPresetNames collects.
using PresetNames = std::span<const std::string_view>;

using FieldAccessor = const OptionBase& (*)(const TrainConfig&);

template <auto Member>
const OptionBase& accessField(const TrainConfig& config) {
  return config.*Member;
}

// Where an option may be set.
enum class OptionScope : uint8_t {
  // Also in a stack's member and in a search space.
  Model,
  // Also in a stack's member, but not in a search space: all trials must be evaluated in the same way.
  Evaluation,
  // Only at the top level of a call.
  Call,
};

// The interval of a numeric option.
struct OptionRange {
  static constexpr double kUnbounded = 1e300;

  double min = 0;
  double max = 0;
  bool excludesMin = false;
  bool excludesMax = false;

  bool contains(double value) const {
    return (excludesMin ? value > min : value >= min) && (excludesMax ? value < max : value <= max);
  }
};

struct OptionSpec {
  std::string_view name;
  // Null for OptionType::Host.
  FieldAccessor accessor = nullptr;
  OptionType type = OptionType::Host;
  std::span<const std::string_view> choices;
  std::string_view group;
  std::string_view help;
  // Other libraries' names for the option, separated by spaces.
  std::string_view aliases;
  OptionRange range;
  bool acceptsFalse = false;
  OptionScope scope = OptionScope::Model;

  bool isSetIn(const TrainConfig& config) const { return accessor != nullptr && accessor(config).isSet(); }
  const OptionBase& getField(const TrainConfig& config) const { return accessor(config); }
  OptionBase& getField(TrainConfig& config) const { return const_cast<OptionBase&>(accessor(config)); }

  std::span<const std::string_view> getChoices(PresetNames presets) const {
    return accessor == accessField<&TrainConfig::preset> ? presets : choices;
  }
  StringList getAliases() const;
  // Completes "must be ...".
  std::string describeAllowedValues(PresetNames presets) const;
};

// The source of the parser, the TypeScript types, the page's form, the CLI flags and docs/options.md.
std::span<const OptionSpec> getOptionTable();

const OptionSpec& getOptionSpec(FieldAccessor accessor);

// Returns "'a', 'b', 'c'".
std::string quoteChoices(std::span<const std::string_view> choices);

}  // namespace tabboost
