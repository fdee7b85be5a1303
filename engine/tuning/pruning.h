#pragma once

#include <span>

namespace tabboost {

// Trial pruning by learning curve extrapolation: whether the running trial is predicted to end well above
// `bestCost`, the cost of the best completed trial. learningCurve[r] is its minimum cost in rounds 0 to r.
bool shouldPruneTrial(std::span<const double> learningCurve, double bestCost);

}  // namespace tabboost
