#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/train_config.h"
#include "ensemble/refit.h"
#include "learner/learner.h"

namespace tabboost {

enum class TrialStatus : uint8_t { Finished, Pruned, TimedOut };

// The value of `status` in a leaderboard: "finished", "dropped" or "cut".
std::string_view getTrialStatusName(TrialStatus status);

struct TrialSpec {
  // The sampled hyperparameters only.
  TrainConfig hyperparameters;
  // Every option in effect.
  TrainConfig params;
  LossSettings loss;
  RefitFactory refit;
};

// Its learner is a k-fold bag, or validates on the validation rows of the search.
struct Trial {
  std::unique_ptr<const TrialSpec> spec;
  std::unique_ptr<Learner> learner;
};

struct TrialResult {
  // 1-based, in order of execution.
  size_t number = 0;
  std::unique_ptr<const TrialSpec> spec;
  TrialStatus status = TrialStatus::Finished;
  size_t rounds = 0;
  double score = 0;
  // In the final model. The weights sum to 1.
  double weight = 0;
  // Both are kept only while the trial is a candidate for the final model.
  Model model;
  // Row-major raw scores, [held-out rows x outputs].
  std::vector<double> heldOutScores;
};

// The members are named as in `model.leaderboard`.
struct LeaderboardEntry {
  size_t trial = 0;
  TrainConfig options;
  std::string metric;
  double score = 0;
  size_t rounds = 0;
  TrialStatus status = TrialStatus::Finished;
  double weight = 0;
};

// Maps a value of `metric` to a cost: lower is better, 0 is perfect, and NaN is infinite.
double toCost(const std::string& metric, double score);

}  // namespace tabboost
