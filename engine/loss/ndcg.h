#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace tabboost {

constexpr double kMaxRelevance = 100;

inline double computeRelevanceGain(double relevance) { return std::exp2(relevance) - 1; }
// `rank` is 0-based.
inline double computeRankDiscount(size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); }

struct RankedItem {
  double score;
  double gain;
  size_t row;
};

// The maximum DCG@cutoff over all orderings of `items`.
double computeIdealDcg(std::span<const RankedItem> items, size_t cutoff);

// Sorts `items` by descending score and returns NDCG@cutoff. Tied scores use their mean discount, so the
// result does not depend on row order. A query with no relevant item scores 1, as in LightGBM.
double sortAndComputeNdcg(std::span<RankedItem> items, size_t cutoff, double idealDcg);

}  // namespace tabboost
