#include "config/train_config.h"

#include "config/option_table.h"

namespace tabboost {

TrainConfig mergeConfigs(TrainConfig base, const TrainConfig& overrides) {
  for (const OptionSpec& spec : getOptionTable()) {
    if (spec.isSetIn(overrides)) spec.getField(base) = spec.getField(overrides);
  }
  if (overrides.stack) base.stack = overrides.stack;
  return base;
}

void resetOptions(TrainConfig& config, const TrainConfig& mask) {
  for (const OptionSpec& spec : getOptionTable()) {
    if (spec.isSetIn(mask)) spec.getField(config).reset();
  }
  if (mask.stack) config.stack.reset();
}

bool hasAnyOption(const TrainConfig& config) {
  return config.stack ||
         std::ranges::any_of(getOptionTable(), [&](const OptionSpec& spec) { return spec.isSetIn(config); });
}

bool hasCustomObjective(const TrainConfig& config) {
  return config.loss == LossType::Custom || std::ranges::count(config.metrics.get(), kCustomMetricName) > 0;
}

std::vector<std::string> getBuiltinMetrics(const TrainConfig& config) {
  std::vector<std::string> metrics = config.metrics.get();
  std::erase(metrics, kCustomMetricName);
  return metrics;
}

LossType resolveLossType(const TrainConfig& config, Task task) {
  if (config.loss.isSet()) return config.loss.get();
  if (config.quantiles.isSet()) return LossType::Quantile;
  return findChoice<LossType>(getDefaultLossName(task)).value();
}

LossSettings getLossSettings(const TrainConfig& config, Task task) {
  LossSettings loss;
  loss.name = getChoiceName(resolveLossType(config, task));
  loss.quantiles = config.quantiles.getOr(loss.quantiles);
  loss.huberDelta = config.huberDelta.getOr(loss.huberDelta);
  loss.tweediePower = config.tweediePower.getOr(loss.tweediePower);
  return loss;
}

}  // namespace tabboost
