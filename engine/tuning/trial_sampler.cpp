#include "tuning/trial_sampler.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "config/config_writer.h"

namespace tabboost {
namespace {

constexpr size_t kMaxAttempts = 500;
// After this many duplicate or rejected samples for one trial, local search falls back to random search.
constexpr size_t kMaxLocalSearchAttempts = 50;
constexpr size_t kMaxRandomSearchTrials = 10;
// Local search starts from one of this many best trials.
constexpr size_t kEliteCount = 6;

}  // namespace

TrialSampler::TrialSampler(TrainConfig fixed, std::span<const LearnerDefinition* const> learners,
                           TrialFactory createTrial)
    : fixed_(std::move(fixed)),
      createTrial_(std::move(createTrial)),
      isUserSpace_(false),
      random_(fixed_.seed.get()) {
  for (const LearnerDefinition* learner : learners) {
    const LearnerSearchSpace& declared = learner->searchSpace;
    Subspace subspace{.space = SearchSpace(declared.hyperparameters),
                      .completeTrial = declared.completeTrial};
    // fixed_.preset already selects the first learner.
    if (!subspaces_.empty()) subspace.preset = std::string(learner->presets.front());
    for (const TrainConfig& config : declared.portfolio)
      portfolio_.emplace_back(config).preset.setDefault(subspace.preset);
    subspaces_.push_back(std::move(subspace));
  }
}

TrialSampler::TrialSampler(TrainConfig fixed, std::vector<Hyperparameter> space, size_t trialCount,
                           TrialFactory createTrial)
    : fixed_(std::move(fixed)),
      createTrial_(std::move(createTrial)),
      isUserSpace_(true),
      subspaces_{{.space = SearchSpace(std::move(space))}},
      randomSearchTrials_(std::min(trialCount / 3 + 1, kMaxRandomSearchTrials)),
      random_(fixed_.seed.get()) {}

std::optional<Trial> TrialSampler::sampleTrial(std::span<const TrialResult> results) {
  std::optional<Error> firstRejection;
  for (size_t attempt = 0; attempt < kMaxAttempts; attempt++) {
    TrainConfig hyperparameters = sampleHyperparameters(results, attempt);
    if (const auto completeTrial = findSubspace(hyperparameters).completeTrial)
      completeTrial(hyperparameters, fixed_);
    if (!isUserSpace_) resetOptions(hyperparameters, fixed_);
    if (!sampledKeys_.insert(toJson(hyperparameters)).second) continue;
    TrainConfig config = mergeConfigs(fixed_, hyperparameters);
    // Different folds and row samples decorrelate the members of the final ensemble.
    if (!isUserSpace_) config.seed = fixed_.seed.get() ^ results.size();
    try {
      return createTrial_(std::move(hyperparameters), config);
    } catch (const Error& error) {
      if (error.code != ErrorCode::IncompatibleOptions && error.code != ErrorCode::InvalidTarget) throw;
      if (!firstRejection) firstRejection = error;
    }
  }
  if (results.empty() && firstRejection) throw Error(*firstRejection);
  return std::nullopt;
}

TrainConfig TrialSampler::sampleHyperparameters(std::span<const TrialResult> results, size_t attempt) {
  if (portfolioIndex_ < portfolio_.size()) return portfolio_[portfolioIndex_++];
  if (attempt > kMaxLocalSearchAttempts || results.size() <= randomSearchTrials_) {
    const Subspace& subspace = subspaces_[attempt % subspaces_.size()];
    TrainConfig hyperparameters = subspace.space.sampleUniformly(random_);
    hyperparameters.preset.setDefault(subspace.preset);
    return hyperparameters;
  }
  // The product of two uniform variates favors the best ranks.
  const double rankFraction = random_.nextUniform() * random_.nextUniform();
  const auto rank =
      static_cast<size_t>(rankFraction * static_cast<double>(std::min(results.size(), kEliteCount)));
  const TrainConfig& center = results[rank].spec->hyperparameters;
  return findSubspace(center).space.sampleNear(center, random_);
}

const TrialSampler::Subspace& TrialSampler::findSubspace(const TrainConfig& hyperparameters) const {
  for (const Subspace& subspace : subspaces_) {
    if (subspace.preset == hyperparameters.preset.get()) return subspace;
  }
  return subspaces_.front();
}

}  // namespace tabboost
