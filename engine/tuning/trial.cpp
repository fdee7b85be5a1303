#include "tuning/trial.h"

#include <array>
#include <cmath>
#include <limits>

#include "loss/metrics.h"

namespace tabboost {

std::string_view getTrialStatusName(TrialStatus status) {
  constexpr std::array kNames{"finished", "dropped", "cut"};
  return kNames[static_cast<size_t>(status)];
}

double toCost(const std::string& metric, double score) {
  if (std::isnan(score)) return std::numeric_limits<double>::infinity();
  return isHigherBetter(metric) ? 1 - score : score;
}

}  // namespace tabboost
