#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "config/hyperparameter.h"
#include "config/train_config.h"

namespace tabboost {

struct CrossValidationRequest {
  size_t foldCount = 5;
};

struct TuningRequest {
  // Without one, the search spaces that the learners declare are used.
  std::optional<std::vector<Hyperparameter>> space;
  size_t trialCount = 60;
  // Blends the best trials by ensemble selection, instead of returning the best one.
  bool ensemble = false;
};

// One call of train, crossValidate or tune.
struct TrainingRequest {
  // Only the options that the caller gave.
  TrainConfig config;
  std::variant<std::monostate, CrossValidationRequest, TuningRequest> mode;
  // The part of config.timeLimit that the caller has already used, such as for reading the data.
  double elapsedSeconds = 0;
};

}  // namespace tabboost
