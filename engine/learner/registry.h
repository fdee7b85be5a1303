#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "config/dataset_statistics.h"
#include "config/hyperparameter.h"
#include "config/option_table.h"
#include "learner/learner.h"

namespace tabboost {

// A call that needs a missing capability is rejected before the learner is created.
struct LearnerCapabilities {
  bool supportsRanking = false;
  // K-fold bagging with out-of-fold scores. Without it, a search validates on a holdout.
  bool supportsFolds = false;
  // Continues from TrainingSet::initModel.
  bool supportsInitModel = false;
  // Implements Learner::getCustomObjectiveBuffers and Learner::recordCustomMetric.
  bool supportsCustomObjective = false;
  bool supportsMonotoneConstraints = false;
};

// What a hyperparameter search tries for a learner, unless the user gives a space.
struct LearnerSearchSpace {
  // Configurations that are tried first, in order. If it is empty, the learner is searched only when the
  // option `preset` selects it.
  std::vector<TrainConfig> portfolio;
  // The dimensions along which the best trials are then perturbed.
  std::vector<Hyperparameter> hyperparameters;
  // Adds options that follow from the sampled ones; `fixed` holds the user's options. May be null.
  void (*completeTrial)(TrainConfig& hyperparameters, const TrainConfig& fixed) = nullptr;
};

// Everything that training, cross-validation, stacking and tuning need to know about a learning algorithm.
// Its strings must outlive the registry.
struct LearnerDefinition {
  std::string_view name;
  // The values of the option `preset` that select it. A search uses the first.
  std::vector<std::string_view> presets;
  LearnerCapabilities capabilities;
  LearnerSearchSpace searchSpace;
  // Sets the options that the learner reads and the user left unset. The result becomes `model.params`.
  std::function<void(TrainConfig& config, const DatasetStatistics& statistics)> applyDefaults;
  // `config` has its defaults and a loss, and is validated.
  std::function<std::unique_ptr<Learner>(const TrainConfig& config, const DatasetStatistics& statistics,
                                         TrainingSet set, ThreadPool& pool)>
      createLearner;
};

// Maps the option `preset` to a learner. training/builtin_learners.cpp registers the built-in ones.
class LearnerRegistry {
 public:
  // `defaultLearner` is used when the option `preset` is unset.
  explicit LearnerRegistry(LearnerDefinition defaultLearner);

  // Throws InvalidOption if `learner` has no preset, or one that is already registered.
  void registerLearner(LearnerDefinition learner);

  // Throws InvalidOption if no learner has config.preset.
  const LearnerDefinition& getLearner(const TrainConfig& config) const;
  // In order of registration, so the default learner is first.
  std::span<const LearnerDefinition> getLearners() const { return learners_; }
  PresetNames getPresetNames() const { return presetNames_; }

 private:
  std::vector<LearnerDefinition> learners_;
  std::vector<std::string_view> presetNames_;
};

// Throws IncompatibleOptions if `config` or `set` needs a capability that `learner` lacks.
void validateCapabilities(const LearnerDefinition& learner, const TrainConfig& config,
                          const TrainingSet& set);

}  // namespace tabboost
