#include "tuning/ensemble_selection.h"

#include <algorithm>
#include <utility>

#include "boost/tree_ensemble_builder.h"

namespace tabboost {
namespace {

// With this many held-out rows, the minimum weight of a favored first trial is 1/2.
constexpr size_t kPriorRowCount = 1000;

// The trials that mergeSelectedModels can combine with the best one, which comes first.
std::vector<TrialResult*> findCandidates(std::span<TrialResult> results) {
  const TrialResult& best = results.front();
  std::vector<TrialResult*> candidates;
  for (TrialResult& result : results) {
    if (result.model.isTreeEnsemble() && best.model.isTreeEnsemble() &&
        result.model.outputStage.link == best.model.outputStage.link && !result.heldOutScores.empty() &&
        result.heldOutScores.size() == best.heldOutScores.size()) {
      candidates.push_back(&result);
    }
  }
  return candidates;
}

// Updates the running mean with `trial` as its `count`-th member.
std::vector<double> addToMean(std::vector<double> mean, const TrialResult& trial, size_t count) {
  for (size_t i = 0; i < mean.size(); i++)
    mean[i] += (trial.heldOutScores[i] - mean[i]) / static_cast<double>(count);
  return mean;
}

}  // namespace

EnsembleSelection selectEnsemble(std::span<TrialResult> results, const Evaluator& evaluator,
                                 const std::string& metric, bool favorsFirstTrial, ThreadPool& pool) {
  TrialResult& best = results.front();
  const std::vector<TrialResult*> candidates = findCandidates(results);
  if (candidates.size() < 2) {
    best.weight = 1;
    return {best.score, best.heldOutScores};
  }

  const auto firstTrial = std::ranges::find(candidates, size_t{1}, &TrialResult::number);
  const size_t reservedSteps =
      favorsFirstTrial && firstTrial != candidates.end()
          ? kSelectionSteps * kPriorRowCount / (kPriorRowCount + evaluator.metaInfo.rowCount)
          : 0;
  TrialResult& initial = reservedSteps > 0 ? **firstTrial : best;
  const size_t initialCount = std::max<size_t>(reservedSteps, 1);
  initial.weight = static_cast<double>(initialCount);
  EnsembleSelection selection{best.score, initial.heldOutScores};
  std::vector<double> scores(candidates.size());
  for (size_t count = initialCount + 1; count <= kSelectionSteps; count++) {
    pool.parallelFor(candidates.size(), [&](size_t index, size_t /*threadIndex*/) {
      scores[index] =
          evaluator.computeScore(metric, addToMean(selection.heldOutScores, *candidates[index], count));
    });
    const auto bestScore =
        std::ranges::min_element(scores, {}, [&](double score) { return toCost(metric, score); });
    TrialResult& selected = *candidates[static_cast<size_t>(bestScore - scores.begin())];
    selected.weight++;
    selection = {*bestScore, addToMean(std::move(selection.heldOutScores), selected, count)};
  }
  for (TrialResult* candidate : candidates) candidate->weight /= kSelectionSteps;
  return selection;
}

Model mergeSelectedModels(std::span<TrialResult> results, const DataSpec& dataSpec) {
  const Model& best = results.front().model;
  TreeEnsembleBuilder builder(nullptr, best.getOutputCount());
  for (TrialResult& result : results) {
    if (result.weight == 1) return std::move(result.model);
    if (result.weight > 0)
      builder.addEnsemble(std::exchange(result.model.getTreeEnsemble(), {}), result.weight);
  }
  return {.dataSpec = dataSpec, .outputStage = {best.outputStage.link}, .body = builder.buildEnsemble()};
}

}  // namespace tabboost
