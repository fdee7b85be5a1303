#include "model/link.h"

#include <algorithm>
#include <cmath>

namespace tabboost {

void applyLink(Link link, size_t outputCount, std::span<double> scores) {
  if (link == Link::Sigmoid) {
    for (double& score : scores) score = 1 / (1 + std::exp(-score));
  } else if (link == Link::Exp) {
    for (double& score : scores) score = std::exp(score);
  } else if (link == Link::Sorted) {
    for (size_t offset = 0; offset < scores.size(); offset += outputCount)
      std::ranges::sort(scores.subspan(offset, outputCount));
  } else if (link == Link::Softmax) {
    for (size_t offset = 0; offset < scores.size(); offset += outputCount) {
      const auto row = scores.subspan(offset, outputCount);
      const double maxScore = std::ranges::max(row);
      double sum = 0;
      for (double& score : row) sum += score = std::exp(score - maxScore);
      for (double& score : row) score /= sum;
    }
  }
}

}  // namespace tabboost
