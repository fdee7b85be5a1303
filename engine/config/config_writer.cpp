#include "config/config_writer.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "config/constants.h"

namespace tabboost {
namespace {

using OrderedJson = nlohmann::ordered_json;

// In the order of OptionType.
constexpr auto kTypeNames = toChoiceNames("integer", "number", "boolean", "choice", "name", "column",
                                          "columns", "names", "numbers", "map", "columnSets", "host");

// Writes an integral value without a decimal point.
OrderedJson writeNumber(double value) {
  const bool isInteger = value == std::floor(value) && std::abs(value) <= 0x1p53;
  return isInteger ? OrderedJson(static_cast<int64_t>(value)) : OrderedJson(value);
}

OrderedJson writeValue(const OptionValue& optionValue) {
  return std::visit(
      []<class T>(const T& value) -> OrderedJson {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, double>) {
          return writeNumber(value);
        } else if constexpr (std::is_same_v<T, NumberMap>) {
          OrderedJson map = OrderedJson::object();
          for (const auto& [key, number] : value) map[key] = writeNumber(number);
          return map;
        } else {
          return value;
        }
      },
      optionValue);
}

OrderedJson writeConfig(const TrainConfig& config);

OrderedJson writeStack(const StackConfig& stack) {
  OrderedJson layers = OrderedJson::array();
  for (const std::vector<TrainConfig>& members : stack.layers) {
    OrderedJson& layer = layers.emplace_back(OrderedJson::array());
    for (const TrainConfig& member : members) layer.push_back(writeConfig(member));
  }
  return {{"combiner", getChoiceName(stack.combiner)},
          {"combinerOptions", writeConfig(stack.combinerOptions)},
          {"folds", stack.folds},
          {"layers", std::move(layers)}};
}

OrderedJson writeConfig(const TrainConfig& config) {
  std::map<std::string, OrderedJson> sortedOptions;
  for (const OptionSpec& spec : getOptionTable()) {
    if (spec.isSetIn(config)) sortedOptions.emplace(spec.name, writeValue(spec.getField(config).getValue()));
  }
  if (config.stack) sortedOptions.emplace("stack", writeStack(*config.stack));
  return sortedOptions;
}

OrderedJson writeSpec(const OptionSpec& spec, PresetNames presets) {
  OrderedJson entry = {{"name", spec.name},
                       {"group", spec.group},
                       {"type", kTypeNames[static_cast<size_t>(spec.type)]},
                       {"help", spec.help},
                       {"aliases", spec.getAliases()}};
  if (spec.type != OptionType::Host) entry["allowed"] = spec.describeAllowedValues(presets);
  for (const std::string_view choice : spec.getChoices(presets)) entry["choices"].push_back(choice);
  const OptionRange& range = spec.range;
  if (range.max > range.min) entry["min"] = writeNumber(range.min);
  if (range.max > range.min && range.max < OptionRange::kUnbounded) entry["max"] = writeNumber(range.max);
  if (range.excludesMin) entry["aboveMin"] = true;
  if (range.excludesMax) entry["belowMax"] = true;
  if (spec.acceptsFalse) entry["orFalse"] = true;
  return entry;
}

}  // namespace

std::string toJson(const TrainConfig& config) { return writeConfig(config).dump(); }

std::string describeOptions(PresetNames presets) {
  OrderedJson description;
  for (const OptionSpec& spec : getOptionTable()) description["options"].push_back(writeSpec(spec, presets));
  description["constants"]["DEFAULT_MIN_CATEGORY_ROWS"] = kDefaultMinCategoryRows;
  description["constants"]["MAX_LOW_CARDINALITY"] = kMaxLowCardinality;
  return description.dump();
}

}  // namespace tabboost
