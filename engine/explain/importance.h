#pragma once

#include <vector>

#include "model/model.h"

namespace tabboost {

// Feature importance per column: the total gain of its splits or, without `useGain`, their count. A split on
// a feature of several columns is divided equally among them.
std::vector<double> computeSplitImportance(const TreeEnsemble& ensemble, size_t columnCount, bool useGain);

}  // namespace tabboost
