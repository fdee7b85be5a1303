#include "loss/ndcg.h"

#include <algorithm>
#include <vector>

namespace tabboost {

double computeIdealDcg(std::span<const RankedItem> items, size_t cutoff) {
  std::vector<double> gains;
  for (const RankedItem& item : items) gains.push_back(-item.gain);
  std::ranges::sort(gains);
  double idealDcg = 0;
  for (size_t rank = 0; rank < std::min(cutoff, gains.size()); rank++)
    idealDcg -= gains[rank] * computeRankDiscount(rank);
  return idealDcg;
}

double sortAndComputeNdcg(std::span<RankedItem> items, size_t cutoff, double idealDcg) {
  std::ranges::sort(items, [](const RankedItem& a, const RankedItem& b) {
    return a.score != b.score ? a.score > b.score : a.row < b.row;
  });
  if (idealDcg <= 0) return 1;
  double dcg = 0;
  for (size_t first = 0; first < std::min(cutoff, items.size());) {
    double gain = 0;
    double discount = 0;
    size_t rank = first;
    do {
      gain += items[rank].gain;
      if (rank < cutoff) discount += computeRankDiscount(rank);
    } while (++rank < items.size() && items[rank].score == items[first].score);
    dcg += gain * discount / static_cast<double>(rank - first);
    first = rank;
  }
  return dcg / idealDcg;
}

}  // namespace tabboost
