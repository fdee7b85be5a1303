#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tabboost {

struct ClippedTarget {
  uint32_t row = 0;
  // The clipping bound: the most extreme inlier on the same side of the median.
  double limit = 0;
};

// Finds the targets among `rows` whose distance from the median is several times that of all others. One such
// outlier dominates the squared error. A heavy-tailed distribution has no such gap and yields none.
std::vector<ClippedTarget> findTargetOutliers(std::span<const double> targets,
                                              std::span<const uint32_t> rows);

}  // namespace tabboost
