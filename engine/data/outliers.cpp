#include "data/outliers.h"

#include <algorithm>
#include <cmath>

#include "base/sort.h"

namespace tabboost {
namespace {

constexpr size_t kMinRows = 30;
constexpr size_t kRowsPerOutlier = 300;
// More rows than this form a subpopulation that a tree can learn.
constexpr size_t kMaxOutliers = 19;
constexpr double kMinGapRatio = 2.5;
constexpr size_t kMedianSampleRows = 2048;

}  // namespace

std::vector<ClippedTarget> findTargetOutliers(std::span<const double> targets,
                                              std::span<const uint32_t> rows) {
  if (rows.size() < kMinRows) return {};
  std::vector<double> sample;
  for (const uint32_t row : sampleEvenly(rows, kMedianSampleRows)) sample.push_back(targets[row]);
  std::ranges::sort(sample);
  const double median = sample[sample.size() / 2];

  // The largest distances from the median, descending.
  std::vector<double> distances(std::clamp<size_t>(rows.size() / kRowsPerOutlier, 1, kMaxOutliers) + 1);
  for (const uint32_t row : rows) {
    double distance = std::abs(targets[row] - median);
    if (distance <= distances.back()) continue;
    for (double& larger : distances) {
      if (distance > larger) std::swap(distance, larger);
    }
  }
  size_t count = distances.size() - 1;
  while (count > 0 && (distances[count] == 0 || distances[count - 1] <= kMinGapRatio * distances[count]))
    count--;
  if (count == 0) return {};

  std::vector<ClippedTarget> outliers;
  double lowest = median;
  double highest = median;
  for (const uint32_t row : rows) {
    if (std::abs(targets[row] - median) > distances[count]) {
      outliers.push_back({row});
    } else {
      lowest = std::min(lowest, targets[row]);
      highest = std::max(highest, targets[row]);
    }
  }
  for (auto& [row, limit] : outliers) limit = std::clamp(targets[row], lowest, highest);
  return outliers;
}

}  // namespace tabboost
