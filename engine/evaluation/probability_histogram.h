#pragma once

#include <array>
#include <span>
#include <vector>

#include "loss/evaluator.h"

namespace tabboost {

// {upper probability edge, total weight of class 0, total weight of class 1}.
using ProbabilityBin = std::array<double, 3>;

// Builds a histogram of a binary model's validation rows by predicted probability, which gives the confusion
// matrix at any threshold. It is stored in the model file, so for privacy each non-empty bin has at least 5
// rows.
std::vector<ProbabilityBin> computeProbabilityHistogram(const Evaluator& evaluator,
                                                        const std::vector<double>& rawScores);

}  // namespace tabboost
