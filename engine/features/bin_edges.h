#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tabboost {

struct WeightedValue {
  double value = 0;
  double weight = 0;
};

// Returns the ascending distinct values of `sample`, which must have no NaN, with their counts as weights.
template <class T>
std::vector<WeightedValue> countDistinctValues(std::span<const T> sample);

// Returns a finite threshold t with lower <= t < upper.
double computeMidpointThreshold(double lower, double upper);

// Adds weight to the extreme values, so that of `maxBins` bins of equal weight, a few at each end cover
// geometrically shrinking fractions of the rows.
void reweightTails(std::span<WeightedValue> distinct, size_t maxBins);

// Moves the nearest edge to zero, if `distinct` has values of both signs but no zero.
void moveEdgeToZero(std::span<double> edges, std::span<const WeightedValue> distinct);

// Quantile binning: returns the upper edges of at most `maxBins` bins of about equal weight. A value at least
// as heavy as a bin gets its own. Every bin but the last has weight >= `minBinWeight`; the last edge is
// DBL_MAX.
std::vector<double> computeQuantileEdges(std::span<const WeightedValue> distinct, size_t maxBins,
                                         double minBinWeight = 0);

}  // namespace tabboost
