#pragma once

#include "learner/registry.h"

namespace tabboost {

LearnerSearchSpace getTreeSearchSpace();

}  // namespace tabboost
