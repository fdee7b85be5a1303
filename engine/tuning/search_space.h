#pragma once

#include <vector>

#include "base/random.h"
#include "config/hyperparameter.h"

namespace tabboost {

// Samples configurations from the product of hyperparameter domains.
class SearchSpace {
 public:
  // The order of `hyperparameters` does not affect the samples.
  explicit SearchSpace(std::vector<Hyperparameter> hyperparameters);

  // Random search: samples every hyperparameter independently.
  TrainConfig sampleUniformly(Random& random) const;
  // Local search: changes a random subset of the hyperparameters of `center`, a range by a Gaussian step and
  // a list by sampling it again.
  TrainConfig sampleNear(TrainConfig center, Random& random) const;

 private:
  // Sorted by option name.
  std::vector<Hyperparameter> hyperparameters_;
};

}  // namespace tabboost
