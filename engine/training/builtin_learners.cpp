#include "training/builtin_learners.h"

#include "training/tree_learner.h"

namespace tabboost {
namespace {

// To add a learner, pass its definition to registry.registerLearner here.
LearnerRegistry createBuiltinRegistry() {
  LearnerRegistry registry(defineTreeLearner());
  return registry;
}

}  // namespace

const LearnerRegistry& getBuiltinLearners() {
  static const LearnerRegistry registry = createBuiltinRegistry();
  return registry;
}

}  // namespace tabboost
