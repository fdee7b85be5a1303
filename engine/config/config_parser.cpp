#include "config/config_parser.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "config/option_suggestion.h"
#include "config/validation.h"

namespace tabboost {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr size_t kMaxStackMembers = 100;

std::string formatValue(const OrderedJson& value) {
  constexpr size_t kMaxLength = 80;
  return value.dump(-1, ' ', /*ensure_ascii=*/true).substr(0, kMaxLength);
}

template <class Predicate>
bool isArrayOf(const OrderedJson& value, Predicate predicate) {
  return value.is_array() && std::all_of(value.begin(), value.end(), predicate);
}

bool isStringArray(const OrderedJson& value) {
  return isArrayOf(value, [](const OrderedJson& item) { return item.is_string(); });
}

bool isNonEmptyArray(const OrderedJson& value) { return value.is_array() && !value.empty(); }

const OptionSpec& requireOptionSpec(std::string_view name) {
  const auto table = getOptionTable();
  if (const auto spec = std::ranges::find(table, name, &OptionSpec::name); spec != table.end()) return *spec;
  const auto suggestion = suggestOption(name);
  throwError(ErrorCode::UnknownOption, "There is no option '", name, "'.",
             suggestion ? concat(" Did you mean '", *suggestion, "'?") : "");
}

bool isValidChoice(const OptionSpec& spec, const OrderedJson& value, PresetNames presets) {
  if (!value.is_string()) return false;
  const auto& name = value.get_ref<const std::string&>();
  return std::ranges::count(spec.getChoices(presets), name) > 0 ||
         (spec.accessor == accessField<&TrainConfig::loss> && name == getChoiceName(LossType::Custom));
}

// Returns nullopt if the option does not accept `value`.
std::optional<OptionValue> toOptionValue(const OptionSpec& spec, const OrderedJson& value,
                                         PresetNames presets) {
  using enum OptionType;
  const auto isInRange = [&](const OrderedJson& item) {
    return item.is_number() && spec.range.contains(item.get<double>());
  };
  if (spec.acceptsFalse && value == false) return false;
  if (isValidChoice(spec, value, presets)) return value.get<std::string>();
  switch (spec.type) {
    case Integer:
      if (isInRange(value) && value == std::floor(value.get<double>())) return value.get<double>();
      break;
    case Number:
      if (isInRange(value)) return value.get<double>();
      break;
    case Boolean:
      if (value.is_boolean()) return value.get<bool>();
      break;
    case Name:
    case Column:
      if (value.is_string()) return value.get<std::string>();
      break;
    case Names:
    case Columns:
      if (value.is_string()) return StringList{value.get<std::string>()};
      if (isStringArray(value)) return value.get<StringList>();
      break;
    case Numbers:
      if (isInRange(value)) return std::vector{value.get<double>()};
      if (isArrayOf(value, isInRange) && !value.empty()) return value.get<std::vector<double>>();
      break;
    case ColumnSets:
      if (isArrayOf(value, isStringArray)) return value.get<std::vector<StringList>>();
      break;
    case Map:
      if (value.is_object() && std::all_of(value.begin(), value.end(), isInRange)) {
        NumberMap map;
        for (const auto& [key, number] : value.items()) map.emplace(key, number.get<double>());
        return map;
      }
      break;
    case Choice:
    case Host:
      break;
  }
  return std::nullopt;
}

OptionBase parseOption(const OptionSpec& spec, const OrderedJson& value, PresetNames presets) {
  if (auto parsed = toOptionValue(spec, value, presets)) return OptionBase(std::move(*parsed));
  // JSON has no NaN or infinity, so they may arrive as null.
  throwError(ErrorCode::InvalidOption, "The option '", spec.name, "' must be ",
             spec.describeAllowedValues(presets), value.is_null() ? "" : ", not " + formatValue(value), ".");
}

// Parses the options of a stack's member or of a trial. `path` names them in error messages.
TrainConfig parseNestedConfig(const OrderedJson& options, const std::string& path, PresetNames presets) {
  if (!options.is_object())
    throwError(ErrorCode::InvalidOption, path, " must be an object of options, not ", formatValue(options),
               ".");
  TrainConfig config;
  for (const auto& [name, value] : options.items()) {
    const OptionSpec& spec = requireOptionSpec(name);
    if (spec.scope == OptionScope::Call)
      throwError(ErrorCode::InvalidOption, path, " cannot set '", name,
                 "', which applies to the whole call.");
    spec.getField(config) = parseOption(spec, value, presets);
  }
  if (hasCustomObjective(config))
    throwError(ErrorCode::InvalidOption, path, " cannot use a custom loss or metric written in JavaScript.");
  return config;
}

std::vector<std::vector<TrainConfig>> parseStackLayers(const OrderedJson& layers, PresetNames presets) {
  if (layers.empty() || !isArrayOf(layers, isNonEmptyArray)) {
    throwError(ErrorCode::InvalidOption,
               "stack must be a non-empty list of member options, or { layers } with a list of such lists.");
  }
  size_t memberCount = 0;
  for (const OrderedJson& layer : layers) memberCount += layer.size();
  if (memberCount > kMaxStackMembers) {
    throwError(ErrorCode::LimitExceeded, "stack has ", memberCount, " members, but the maximum is ",
               kMaxStackMembers, ".");
  }
  std::vector<std::vector<TrainConfig>> configs(layers.size());
  for (size_t layer = 0; layer < layers.size(); layer++) {
    for (size_t member = 0; member < layers[layer].size(); member++) {
      configs[layer].push_back(parseNestedConfig(layers[layer][member],
                                                 concat("stack.layers[", layer, "][", member, "]"), presets));
    }
  }
  return configs;
}

Combiner parseCombiner(const OrderedJson& value) {
  if (const auto combiner = findChoice<Combiner>(value.is_string() ? value.get<std::string>() : ""))
    return *combiner;
  throwError(ErrorCode::InvalidOption, "stack.combiner must be one of ", quoteChoices(kChoiceNames<Combiner>),
             ", not ", formatValue(value), ".");
}

// `value` is { layers, combiner, combinerOptions, folds }, or the members of a single layer.
StackConfig parseStack(const OrderedJson& value, PresetNames presets) {
  if (!value.is_object()) return {.layers = parseStackLayers(OrderedJson::array({value}), presets)};
  StackConfig stack;
  for (const auto& [name, item] : value.items()) {
    if (name == "combiner") {
      stack.combiner = parseCombiner(item);
    } else if (name == "combinerOptions") {
      stack.combinerOptions = parseNestedConfig(item, "stack.combinerOptions", presets);
    } else if (name == "folds") {
      if (!item.is_number_unsigned() || !isValidFoldCount(item.get<uint64_t>()))
        throwInvalidFoldCount("stack.folds", formatValue(item));
      stack.folds = item.get<size_t>();
    } else if (name != "layers") {
      throwError(ErrorCode::UnknownOption, "stack has no option '", name,
                 "'. Its options are layers, combiner, combinerOptions and folds.");
    }
  }
  stack.layers = parseStackLayers(value.value("layers", OrderedJson()), presets);
  return stack;
}

bool isValidRange(const OrderedJson& range) {
  if (!range.is_object() || range.size() != 2 + range.count("log")) return false;
  const OrderedJson min = range.value("min", OrderedJson());
  const OrderedJson max = range.value("max", OrderedJson());
  const OrderedJson log = range.value("log", OrderedJson(false));
  return min.is_number() && max.is_number() && log.is_boolean() && min <= max && (log == false || min > 0);
}

Hyperparameter parseHyperparameter(const std::string& name, const OrderedJson& domain, PresetNames presets) {
  const OptionSpec& spec = requireOptionSpec(name);
  if (spec.scope == OptionScope::Evaluation) {
    throwError(ErrorCode::InvalidOption, "space cannot vary '", name,
               "', since all trials must be evaluated in the same way.");
  }
  const auto parseValue = [&](const OrderedJson& value) -> OptionValue {
    const TrainConfig config = parseNestedConfig(OrderedJson::object({{name, value}}), "space", presets);
    return spec.getField(config).getValue();
  };
  Hyperparameter hyperparameter{.option = &spec};
  if (isNonEmptyArray(domain)) {
    for (const OrderedJson& value : domain) hyperparameter.values.push_back(parseValue(value));
  } else if (isValidRange(domain)) {
    hyperparameter.min = std::get<double>(parseValue(domain["min"]));
    hyperparameter.max = std::get<double>(parseValue(domain["max"]));
    hyperparameter.isLogScale = domain.value("log", false);
  } else {
    throwError(
        ErrorCode::InvalidOption, "space.", name,
        " must be a non-empty list of values, or { min, max, log } with min <= max and, if log is true, "
        "min above zero. It is ",
        formatValue(domain), ".");
  }
  return hyperparameter;
}

OrderedJson parseJson(const std::string& text) {
  return OrderedJson::parse(text, nullptr, /*allow_exceptions=*/false);
}

}  // namespace

TrainConfig parseTrainConfig(const std::string& json, PresetNames presets) {
  const OrderedJson options = parseJson(json);
  if (!options.is_object()) throwError(ErrorCode::InvalidOption, "The options must be an object.");
  TrainConfig config;
  for (const auto& [name, value] : options.items()) {
    const OptionSpec& spec = requireOptionSpec(name);
    if (spec.type != OptionType::Host) spec.getField(config) = parseOption(spec, value, presets);
  }
  if (const auto stack = options.find("stack"); stack != options.end())
    config.stack = std::make_shared<const StackConfig>(parseStack(*stack, presets));
  return config;
}

std::vector<Hyperparameter> parseSearchSpace(const std::string& json, PresetNames presets) {
  const OrderedJson space = parseJson(json);
  if (!space.is_object())
    throwError(ErrorCode::InvalidOption, "space must be an object that maps options to their values.");
  std::vector<Hyperparameter> hyperparameters;
  for (const auto& [name, domain] : space.items())
    hyperparameters.push_back(parseHyperparameter(name, domain, presets));
  return hyperparameters;
}

// The params of a loaded model may hold members that are not options, so only those of the loss are read.
LossSettings parseModelLoss(const Model& model, const std::string& paramsJson) {
  const OrderedJson params = OrderedJson::parse(paramsJson);
  if (!params.contains("loss") && model.outputStage.link == Link::Exp) return {.name = "poisson"};
  TrainConfig config;
  for (const FieldAccessor accessor :
       {accessField<&TrainConfig::quantiles>, accessField<&TrainConfig::huberDelta>,
        accessField<&TrainConfig::tweediePower>}) {
    const OptionSpec& spec = getOptionSpec(accessor);
    if (const auto value = params.find(spec.name); value != params.end())
      spec.getField(config) = parseOption(spec, *value, {});
  }
  LossSettings loss = getLossSettings(config, model.dataSpec.task);
  loss.name = params.value("loss", loss.name);
  return loss;
}

std::string toClassKey(const std::string& labelJson) {
  const OrderedJson label = parseJson(labelJson);
  return label.is_string() ? label.get<std::string>() : labelJson;
}

}  // namespace tabboost
