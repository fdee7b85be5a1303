#pragma once

#include "learner/registry.h"

namespace tabboost {

// Gradient-boosted trees, their k-fold and bootstrap bags, random forests and single decision trees.
LearnerDefinition defineTreeLearner();

}  // namespace tabboost
