#pragma once

#include "learner/registry.h"

namespace tabboost {

const LearnerRegistry& getBuiltinLearners();

}  // namespace tabboost
