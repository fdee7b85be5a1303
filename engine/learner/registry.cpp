#include "learner/registry.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace tabboost {

LearnerRegistry::LearnerRegistry(LearnerDefinition defaultLearner) {
  registerLearner(std::move(defaultLearner));
}

void LearnerRegistry::registerLearner(LearnerDefinition learner) {
  if (learner.presets.empty())
    throwError(ErrorCode::InvalidOption, "The learner '", learner.name, "' has no preset that selects it.");
  for (const std::string_view preset : learner.presets) {
    if (std::ranges::count(presetNames_, preset) > 0) {
      throwError(ErrorCode::InvalidOption, "The preset '", preset, "' of the learner '", learner.name,
                 "' is already registered.");
    }
  }
  presetNames_.insert(presetNames_.end(), learner.presets.begin(), learner.presets.end());
  learners_.push_back(std::move(learner));
}

const LearnerDefinition& LearnerRegistry::getLearner(const TrainConfig& config) const {
  if (!config.preset.isSet()) return learners_.front();
  const std::string preset = config.preset.get();
  for (const LearnerDefinition& learner : learners_) {
    if (std::ranges::count(learner.presets, preset) > 0) return learner;
  }
  throwError(ErrorCode::InvalidOption, "The option 'preset' must be one of ", quoteChoices(presetNames_),
             ", not '", preset, "'.");
}

void validateCapabilities(const LearnerDefinition& learner, const TrainConfig& config,
                          const TrainingSet& set) {
  const auto require = [&](bool isNeeded, bool isSupported, const char* feature) {
    if (isNeeded && !isSupported)
      throwError(ErrorCode::IncompatibleOptions, "The learner '", learner.name, "' does not support ",
                 feature, ".");
  };
  const LearnerCapabilities& capabilities = learner.capabilities;
  require(set.dataSpec->task == Task::Ranking, capabilities.supportsRanking, "task 'ranking'");
  require(config.folds.isEnabled(), capabilities.supportsFolds, "the option 'folds'");
  require(set.initModel != nullptr, capabilities.supportsInitModel, "the option 'init'");
  require(hasCustomObjective(config), capabilities.supportsCustomObjective, "a custom loss or metric");
  require(config.monotone.isSet(), capabilities.supportsMonotoneConstraints, "the option 'monotone'");
}

}  // namespace tabboost
