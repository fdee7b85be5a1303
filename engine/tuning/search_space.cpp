#include "tuning/search_space.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace tabboost {
namespace {

constexpr double kMutationProbability = 0.4;
// The standard deviation of a step, as a fraction of the range.
constexpr double kMutationStdDev = 0.25;

// Maps a value to the scale on which its range is sampled uniformly.
double toSamplingScale(const Hyperparameter& range, double value) {
  return range.isLogScale ? std::log(value) : value;
}

double roundToThreeDigits(double value) {
  if (value <= 0) return value;
  const double scale = std::pow(10.0, std::max(0.0, 2 - std::floor(std::log10(value))));
  return std::round(value * scale) / scale;
}

// The inverse CDF of the hyperparameter. `quantile` is in [0, 1] for a range, and in [0, 1) for a list.
OptionValue getValueAtQuantile(const Hyperparameter& hyperparameter, double quantile) {
  const auto& [option, values, min, max, isLogScale] = hyperparameter;
  if (!values.empty()) return values[static_cast<size_t>(quantile * static_cast<double>(values.size()))];
  double value =
      std::lerp(toSamplingScale(hyperparameter, min), toSamplingScale(hyperparameter, max), quantile);
  if (isLogScale) value = std::exp(value);
  if (option->type == OptionType::Integer) return std::round(value);
  return std::clamp(roundToThreeDigits(value), min, max);
}

// The CDF of a range at its value in `config`. Returns nullopt unless that value is above the minimum.
std::optional<double> findQuantile(const Hyperparameter& range, const TrainConfig& config) {
  const double* value = std::get_if<double>(&range.option->getField(config).getValue());
  if (!range.values.empty() || value == nullptr || *value <= range.min) return std::nullopt;
  const double lowerBound = toSamplingScale(range, range.min);
  const double width = toSamplingScale(range, range.max) - lowerBound;
  if (width <= 0) return std::nullopt;
  return (toSamplingScale(range, *value) - lowerBound) / width;
}

void setToQuantile(TrainConfig& config, const Hyperparameter& hyperparameter, double quantile) {
  hyperparameter.option->getField(config) = OptionBase(getValueAtQuantile(hyperparameter, quantile));
}

}  // namespace

SearchSpace::SearchSpace(std::vector<Hyperparameter> hyperparameters) {
  const auto getName = [](const Hyperparameter& hyperparameter) { return hyperparameter.option->name; };
  // An insertion sort, since each instantiation of std::sort adds kilobytes to the download.
  for (Hyperparameter& hyperparameter : hyperparameters) {
    const auto position = std::ranges::upper_bound(hyperparameters_, getName(hyperparameter), {}, getName);
    hyperparameters_.insert(position, std::move(hyperparameter));
  }
}

TrainConfig SearchSpace::sampleUniformly(Random& random) const {
  TrainConfig config;
  for (const Hyperparameter& hyperparameter : hyperparameters_)
    setToQuantile(config, hyperparameter, random.nextUniform());
  return config;
}

TrainConfig SearchSpace::sampleNear(TrainConfig center, Random& random) const {
  for (const Hyperparameter& hyperparameter : hyperparameters_) {
    if (random.nextUniform() > kMutationProbability) continue;
    double quantile = random.nextUniform();
    if (const auto centerQuantile = findQuantile(hyperparameter, center))
      quantile = std::clamp(*centerQuantile + kMutationStdDev * random.nextNormal(), 0.0, 1.0);
    setToQuantile(center, hyperparameter, quantile);
  }
  return center;
}

}  // namespace tabboost
