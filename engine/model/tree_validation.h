#pragma once

#include "model/tree_ensemble.h"

namespace tabboost {

// Throws InvalidModel unless the trees are in round order, and each is a proper binary tree with finite
// values and with indices in range. The ensemble's features must already be valid.
void validateTrees(const TreeEnsemble& ensemble, const InputColumns& inputColumns);

}  // namespace tabboost
