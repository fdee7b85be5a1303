#include "evaluation/probability_histogram.h"

#include <algorithm>

namespace tabboost {
namespace {

constexpr size_t kMinBinRows = 5;

// Steps of 0.01, refined to 0.001 near 0 and 1, where the decision threshold of a rare class lies.
std::vector<double> makeEdges() {
  std::vector<double> edges;
  for (int edge = 1; edge <= 1000; edge += edge < 20 || edge >= 980 ? 1 : 10) edges.push_back(edge / 1000.0);
  return edges;
}

}  // namespace

std::vector<ProbabilityBin> computeProbabilityHistogram(const Evaluator& evaluator,
                                                        const std::vector<double>& rawScores) {
  const std::vector<double> edges = makeEdges();
  const std::vector<double> probabilities = evaluator.computePredictions(rawScores);
  std::vector<ProbabilityBin> fineBins(edges.size());
  std::vector<size_t> rowCounts(edges.size());
  const std::vector<uint32_t> rows = evaluator.findScoredRows(rawScores);
  for (const uint32_t row : rows) {
    const auto bin = static_cast<size_t>(
        std::upper_bound(edges.begin(), edges.end() - 1, probabilities[row]) - edges.begin());
    fineBins[bin][evaluator.metaInfo.targets[row] > 0 ? 2 : 1] += evaluator.metaInfo.getWeight(row);
    rowCounts[bin]++;
  }
  std::vector<ProbabilityBin> bins;
  ProbabilityBin currentBin{};
  size_t currentRowCount = 0;
  size_t remainingRowCount = rows.size();
  for (size_t bin = 0; bin < edges.size(); bin++) {
    // An explicit empty bin prevents interpolation across a range with no rows.
    if (currentRowCount == 0 && rowCounts[bin] > 0 && bin > 0 && rowCounts[bin - 1] == 0)
      bins.push_back({edges[bin - 1]});
    currentBin = {edges[bin], currentBin[1] + fineBins[bin][1], currentBin[2] + fineBins[bin][2]};
    currentRowCount += rowCounts[bin];
    remainingRowCount -= rowCounts[bin];
    if (currentRowCount == 0 ||
        (remainingRowCount > 0 && std::min(currentRowCount, remainingRowCount) < kMinBinRows))
      continue;
    bins.push_back(currentBin);
    currentBin = {};
    currentRowCount = 0;
  }
  return bins;
}

}  // namespace tabboost
