#include "features/feature_crosses.h"

#include <algorithm>
#include <set>

#include "base/sort.h"

namespace tabboost {
namespace {

constexpr size_t kMaxSampleRows = 50'000;
constexpr size_t kMaxBaseColumns = 12;
constexpr size_t kMaxCrossColumns = 4;
// A tree can separate fewer keys than this without an encoding.
constexpr size_t kMinKeyCount = 200;
// A t statistic of 4.
constexpr double kMinSquaredT = 16;
constexpr double kPriorRows = 4;

struct CrossCandidate {
  CategoryKeys keys;
  // Ascending indices into `singleColumns`.
  std::vector<size_t> columnIndices;
  double squaredT = 0;
};

using Residuals = std::vector<std::vector<double>>;

// Regresses each residual on the mean of the preceding residuals with the same key, and returns the squared t
// statistic. With `updateResiduals`, subtracts the fitted values from `residuals`.
double regressOnKeyMeans(const CategoryKeys& keys, size_t minKeyRows, Residuals& residuals,
                         bool updateResiduals) {
  const std::vector<bool> isRare = keys.findRareKeys(keys.rowKeys.size(), minKeyRows);
  double squaredT = 0;
  std::vector<double> means(keys.rowKeys.size());
  for (std::vector<double>& residual : residuals) {
    std::vector<std::pair<double, double>> keyTotals(keys.getKeyCount(), {0, kPriorRows});
    double crossProduct = 0;
    double sumOfSquares = 0;
    double variance = 0;
    for (size_t row = 0; row < residual.size(); row++) {
      auto& [sum, count] = keyTotals[keys.rowKeys[row]];
      means[row] = isRare[keys.rowKeys[row]] ? 0 : sum / count;
      crossProduct += means[row] * residual[row];
      sumOfSquares += means[row] * means[row];
      variance += means[row] * residual[row] * means[row] * residual[row];
      sum += residual[row];
      count++;
    }
    if (crossProduct <= 0) continue;
    squaredT += crossProduct * crossProduct / variance;
    for (size_t row = 0; updateResiduals && row < residual.size(); row++)
      residual[row] -= std::min(1.0, crossProduct / sumOfSquares) * means[row];
  }
  return squaredT / static_cast<double>(residuals.size());
}

}  // namespace

std::vector<CategoryKeys> selectFeatureCrosses(std::span<const CategoryKeys> singleColumns,
                                               std::span<const std::vector<double>> encodedTargets,
                                               std::vector<uint32_t> rows, size_t maxCrossCount,
                                               size_t minKeyRows, Random random, ThreadPool& pool) {
  std::vector<CategoryKeys> selected;
  if (maxCrossCount == 0 || singleColumns.size() < 2) return selected;
  random.shufflePrefix(std::span(rows), rows.size());
  // Scale the minimum count to the sample size.
  if (rows.size() > kMaxSampleRows) minKeyRows = minKeyRows * kMaxSampleRows / rows.size();
  rows.resize(std::min(rows.size(), kMaxSampleRows));
  Residuals residuals(encodedTargets.size());
  for (size_t i = 0; i < encodedTargets.size(); i++) {
    for (const uint32_t row : rows) residuals[i].push_back(encodedTargets[i][row]);
  }
  std::vector<CrossCandidate> bases;
  for (size_t i = 0; i < singleColumns.size(); i++) bases.push_back({singleColumns[i].selectRows(rows), {i}});
  for (const CrossCandidate& base : bases) regressOnKeyMeans(base.keys, minKeyRows, residuals, true);
  sortDescending(bases, [](const CrossCandidate& base) { return base.keys.getKeyCount(); });
  bases.resize(std::min(bases.size(), kMaxBaseColumns));

  std::vector<CrossCandidate> candidates;
  std::set<std::vector<size_t>> visited;
  const auto addCandidates = [&](const CrossCandidate& parent) {
    std::vector<const CrossCandidate*> addedBases;
    const size_t first = candidates.size();
    for (const CrossCandidate& base : bases) {
      std::vector<size_t> columnIndices = parent.columnIndices;
      if (std::ranges::count(columnIndices, base.columnIndices[0]) > 0 ||
          columnIndices.size() == kMaxCrossColumns)
        continue;
      columnIndices.insert(std::ranges::lower_bound(columnIndices, base.columnIndices[0]),
                           base.columnIndices[0]);
      if (uint64_t{parent.keys.getKeyCount()} * base.keys.getKeyCount() < kMinKeyCount ||
          !visited.insert(columnIndices).second)
        continue;
      candidates.push_back({{}, columnIndices});
      addedBases.push_back(&base);
    }
    pool.parallelFor(addedBases.size(), [&](size_t index, size_t) {
      CrossCandidate& candidate = candidates[first + index];
      candidate.keys = parent.keys.crossWith(addedBases[index]->keys, rows.size());
      if (candidate.keys.getKeyCount() >= kMinKeyCount)
        candidate.squaredT = regressOnKeyMeans(candidate.keys, minKeyRows, residuals, false);
    });
  };
  for (const CrossCandidate& base : bases) addCandidates(base);

  while (selected.size() < maxCrossCount) {
    std::erase_if(candidates,
                  [](const CrossCandidate& candidate) { return candidate.squaredT < kMinSquaredT; });
    if (candidates.empty()) break;
    const auto best = std::ranges::max_element(candidates, {}, &CrossCandidate::squaredT);
    const CrossCandidate bestCandidate = std::move(*best);
    candidates.erase(best);
    CategoryKeys keys = singleColumns[bestCandidate.columnIndices[0]];
    for (const size_t columnIndex : std::span(bestCandidate.columnIndices).subspan(1))
      keys = keys.crossWith(singleColumns[columnIndex], keys.rowKeys.size());
    selected.push_back(std::move(keys));
    regressOnKeyMeans(bestCandidate.keys, minKeyRows, residuals, true);
    pool.parallelFor(candidates.size(), [&](size_t index, size_t) {
      candidates[index].squaredT = regressOnKeyMeans(candidates[index].keys, minKeyRows, residuals, false);
    });
    addCandidates(bestCandidate);
  }
  return selected;
}

}  // namespace tabboost
