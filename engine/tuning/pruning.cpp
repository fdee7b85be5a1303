#include "tuning/pruning.h"

#include <bit>

namespace tabboost {
namespace {

constexpr size_t kMinRounds = 64;
// A trial within this fraction of the best cost is kept, since it can still improve an ensemble.
constexpr double kCostTolerance = 0.04;

}  // namespace

// The test runs whenever the round count doubles. The improvements of successive doublings are treated as a
// geometric series, whose remaining sum is latest^2 / (previous - latest).
bool shouldPruneTrial(std::span<const double> learningCurve, double bestCost) {
  const size_t roundCount = learningCurve.size();
  if (roundCount < kMinRounds || !std::has_single_bit(roundCount)) return false;
  const double latest = learningCurve[roundCount / 2 - 1] - learningCurve.back();
  const double previous = learningCurve[roundCount / 4 - 1] - learningCurve[roundCount / 2 - 1];
  if (latest > 0 && latest >= previous) return false;
  const double predictedCost =
      learningCurve.back() - (latest > 0 ? latest * latest / (previous - latest) : 0);
  return predictedCost > (1 + kCostTolerance) * bestCost;
}

}  // namespace tabboost
