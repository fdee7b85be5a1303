#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "learner/registry.h"
#include "tuning/search_space.h"
#include "tuning/trial.h"

namespace tabboost {

// Creates the trial that trains with `config`, of which `hyperparameters` is the sampled part. It throws
// IncompatibleOptions or InvalidTarget to reject that configuration.
using TrialFactory = std::function<Trial(TrainConfig hyperparameters, const TrainConfig& config)>;

// Chooses the hyperparameters of each trial: first a portfolio or random search, and then local search
// around the best trials. The sequence depends only on the seed and on the scores of the earlier trials.
class TrialSampler {
 public:
  // Samples the search spaces that `learners` declare. Options in `fixed` are never varied.
  TrialSampler(TrainConfig fixed, std::span<const LearnerDefinition* const> learners,
               TrialFactory createTrial);
  // Samples the user's space, which overrides `fixed`.
  TrialSampler(TrainConfig fixed, std::vector<Hyperparameter> space, size_t trialCount,
               TrialFactory createTrial);

  // `results` is sorted best first. Returns nullopt if no new valid configuration is found, but throws the
  // reason for rejection if that happens on the first trial.
  std::optional<Trial> sampleTrial(std::span<const TrialResult> results);

 private:
  // The part of the search space that belongs to one learner.
  struct Subspace {
    // Unset for the first one.
    Option<std::string> preset;
    SearchSpace space;
    decltype(LearnerSearchSpace::completeTrial) completeTrial = nullptr;
  };

  TrainConfig sampleHyperparameters(std::span<const TrialResult> results, size_t attempt);
  const Subspace& findSubspace(const TrainConfig& hyperparameters) const;

  TrainConfig fixed_;
  TrialFactory createTrial_;
  bool isUserSpace_;
  std::vector<Subspace> subspaces_;
  std::vector<TrainConfig> portfolio_;
  size_t portfolioIndex_ = 0;
  // Random search lasts until more than this many trials are complete.
  size_t randomSearchTrials_ = 0;
  // The JSON of every configuration sampled so far.
  std::set<std::string> sampledKeys_;
  Random random_;
};

}  // namespace tabboost
