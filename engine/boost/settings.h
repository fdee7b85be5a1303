#pragma once

#include "boost/row_sampler.h"
#include "config/choices.h"
#include "grow/settings.h"
#include "loss/loss.h"

namespace tabboost {

struct LeafSettings {
  double l1 = 0;
  double l2 = 0;
  // The maximum number of Newton steps per leaf; each recomputes the gradients.
  size_t newtonSteps = 1;
  LineSearch lineSearch = LineSearch::None;
};

struct BoostSettings {
  GrowSettings grow;
  SamplingSettings sampling;
  LeafSettings leaves;
  LossSettings loss;
  double learningRate = 0.1;
  // If false, trees are fitted to the pseudo-residuals by least squares.
  bool useSecondOrder = true;
  // One multi-output tree per iteration, with vector leaves, instead of one tree per output.
  bool useSharedTrees = false;
  BoostingType boosting = BoostingType::Plain;
  // DART: the probability of dropping each earlier iteration.
  double dropRate = 0.1;
};

}  // namespace tabboost
