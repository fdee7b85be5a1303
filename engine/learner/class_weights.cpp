#include "learner/class_weights.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "config/config_parser.h"

namespace tabboost {
namespace {

// Gives every class the same total weight, like scikit-learn's class_weight='balanced'.
std::vector<double> computeBalancedWeights(const TrainingSet& set) {
  const MetaInfo& metaInfo = set.dataset->metaInfo;
  std::vector<double> weights(set.dataSpec->classes.size());
  for (const uint32_t row : set.rows)
    weights[static_cast<size_t>(metaInfo.targets[row])] += metaInfo.getWeight(row);
  const double meanTotal =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  for (double& weight : weights) weight = weight > 0 ? meanTotal / weight : 1;
  return weights;
}

void multiplyRowWeights(std::shared_ptr<const LabeledDataset>& dataset, std::span<const uint32_t> rows,
                        std::span<const double> classWeights) {
  auto weighted = std::make_shared<LabeledDataset>(*dataset);
  MetaInfo& metaInfo = weighted->metaInfo;
  metaInfo.weights.resize(metaInfo.rowCount, 1);
  for (const uint32_t row : rows)
    metaInfo.weights[row] *= static_cast<float>(classWeights[static_cast<size_t>(metaInfo.targets[row])]);
  dataset = std::move(weighted);
}

}  // namespace

std::vector<double> computeClassWeights(const TrainConfig& config, const TrainingSet& set) {
  if (!config.classWeights.isSet()) return {};
  if (!config.classWeights.hasValue()) return computeBalancedWeights(set);
  const std::vector<std::string>& classes = set.dataSpec->classes;
  std::vector<double> weights(classes.size(), 1);
  for (const auto& [key, weight] : config.classWeights.get()) {
    const auto found = std::ranges::find(classes, key, toClassKey);
    if (found == classes.end())
      throwError(ErrorCode::InvalidOption, "The option 'classWeights' names '", key,
                 "', which is not a class.");
    weights[static_cast<size_t>(found - classes.begin())] = weight;
  }
  return weights;
}

void applyClassWeights(TrainConfig& config, TrainingSet& set) {
  if (set.dataSpec->task != Task::Binary && set.dataSpec->task != Task::Multiclass) return;
  const std::vector<double> classWeights = computeClassWeights(config, set);
  if (classWeights.empty()) return;
  config.classWeights.reset();
  multiplyRowWeights(set.dataset, set.rows, classWeights);
  if (set.validation) multiplyRowWeights(set.validation, set.validationRows, classWeights);
}

}  // namespace tabboost
