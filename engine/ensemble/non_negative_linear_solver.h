#pragma once

#include <span>
#include <vector>

#include "loss/loss.h"

namespace tabboost {

// output[k] = intercepts[k] + sum over members m of weights[m] * memberOutput[m][k]
struct LinearFit {
  Link link = Link::Identity;
  std::vector<double> intercepts;
  std::vector<double> weights;
  // The fitted raw scores without offsets, as [row][output].
  std::vector<double> scores;
};

// Minimizes the loss subject to non-negative weights, which prevents correlated members from canceling each
// other (Breiman, 1996). `memberScores` is [member][row][output], for the rows of `metaInfo`.
LinearFit fitNonNegativeLinear(const LossSettings& settings, const DataSpec& dataSpec,
                               const MetaInfo& metaInfo, std::span<const std::vector<double>> memberScores,
                               ThreadPool& pool);

}  // namespace tabboost
