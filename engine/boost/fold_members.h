#pragma once

#include "model/model.h"

// A k-fold bag is stored as one tree ensemble, with trees in the order [round][member][output].
namespace tabboost {

// Whether every round consists of `memberCount` groups of trees that each cover all outputs.
bool isFoldBag(const TreeEnsemble& ensemble, size_t memberCount);

// Returns one member of such an ensemble, with the averaging factor 1 / memberCount undone.
TreeEnsemble extractFoldMember(const TreeEnsemble& ensemble, size_t member, size_t memberCount);

}  // namespace tabboost
