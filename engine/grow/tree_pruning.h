#pragma once

#include "grow/split_info.h"

namespace tabboost {

// Bottom-up pruning, as in XGBoost's exact method: removes each split with gain <= pruneGain that has no
// remaining split below it, and renumbers the leaves.
void pruneTree(TreeStructure& tree, double pruneGain);

}  // namespace tabboost
