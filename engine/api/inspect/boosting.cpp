#include "api/inspect/boosting.h"

#include <algorithm>
#include <cmath>

#include "api/inspect/single_column.h"
#include "boost/leaf_value_estimator.h"
#include "boost/row_sampler.h"
#include "boost/score_updater.h"

namespace tabboost::api {
namespace {

// A loss with its gradient pairs at the scores of a query.
struct EvaluatedLoss {
  explicit EvaluatedLoss(const LossQuery& query)
      : metaInfo{.rowCount = query.targets.size(), .targets = query.targets},
        weights(metaInfo.rowCount, 1),
        scoreUpdater(metaInfo.rowCount, 1) {
    LossSettings settings{.name = query.loss};
    if (query.quantile) settings.quantiles = {*query.quantile};
    if (query.huberDelta) settings.huberDelta = *query.huberDelta;
    if (query.tweediePower) settings.tweediePower = *query.tweediePower;
    // Unlike Task::Binary, Task::Multilabel makes validateTargets check that each target is 0 or 1.
    const DataSpec dataSpec{.task = query.loss == "logistic" ? Task::Multilabel : Task::Regression};
    validateTargets(settings, dataSpec, metaInfo);
    loss = makeLoss(settings, dataSpec, metaInfo);
    baseScore = loss->computeBaseScores(weights)[0];
    if (query.scores) {
      std::ranges::copy(*query.scores, scoreUpdater.getScores()[0]);
    } else {
      std::fill_n(scoreUpdater.getScores()[0], metaInfo.rowCount, baseScore);
    }
    meanLoss = scoreUpdater.computeGradients(*loss, {weights}, {}, pool).train /
               static_cast<double>(metaInfo.rowCount);
  }

  MetaInfo metaInfo;
  std::vector<float> weights;
  ScoreUpdater scoreUpdater;
  ThreadPool pool;
  std::unique_ptr<Loss> loss;
  double baseScore = 0;
  double meanLoss = 0;
};

std::vector<double> computeMeanResiduals(const float* gradients, std::span<const uint32_t> leafIndices,
                                         size_t leafCount) {
  std::vector<double> rowCounts(leafCount);
  for (const uint32_t leaf : leafIndices) rowCounts[leaf]++;
  std::vector<double> means(leafCount);
  for (size_t row = 0; row < leafIndices.size(); row++)
    means[leafIndices[row]] -= gradients[row] / rowCounts[leafIndices[row]];
  return means;
}

}  // namespace

LossInspection inspectLoss(const LossQuery& query) {
  EvaluatedLoss evaluated(query);
  const float* gradients = evaluated.scoreUpdater.getGradients()[0];
  const float* hessians = evaluated.scoreUpdater.getHessians()[0];
  return {.baseScore = evaluated.baseScore,
          .metricName = evaluated.loss->getMetricName(),
          .metricValue = evaluated.loss->computeMetricValue(evaluated.meanLoss),
          .gradients = {gradients, gradients + query.targets.size()},
          .hessians = {hessians, hessians + query.targets.size()}};
}

LineSearchInspection inspectLineSearch(const LossQuery& query, const std::vector<uint32_t>& leafIndices) {
  constexpr size_t kStepsToConverge = 100;
  EvaluatedLoss evaluated(query);
  TreeStructure tree;
  tree.splits.resize(std::ranges::max(leafIndices));
  tree.leafBounds.resize(tree.getLeafCount());
  Buffer<uint32_t> paddedLeafIndices(leafIndices.size(), 0);
  std::ranges::copy(leafIndices, paddedLeafIndices.begin());
  const auto computeLeafValues = [&](LineSearch lineSearch, size_t stepCount) {
    return LeafValueEstimator({0, 0, stepCount, lineSearch}, *evaluated.loss, evaluated.pool)
        .computeLeafValues({tree, paddedLeafIndices.data(), 0, 1}, evaluated.scoreUpdater, evaluated.weights,
                           true);
  };

  LineSearchInspection result;
  result.meanResiduals =
      computeMeanResiduals(evaluated.scoreUpdater.getGradients()[0], leafIndices, tree.getLeafCount());
  // All leaves share one step size; the largest mean gives the most precise quotient.
  const auto largest =
      std::ranges::max_element(result.meanResiduals, {}, [](double mean) { return std::abs(mean); });
  const auto largestLeaf = static_cast<size_t>(largest - result.meanResiduals.begin());
  if (*largest != 0) result.treeStepSize = computeLeafValues(LineSearch::Tree, 1)[largestLeaf] / *largest;
  result.optimalLeafValues = computeLeafValues(LineSearch::Leaf, kStepsToConverge);
  return result;
}

SampleInspection inspectSample(const SampleQuery& query) {
  constexpr std::array kMethods{SamplingMethod::Uniform, SamplingMethod::Goss, SamplingMethod::Importance};
  const Buffer<float> gradients = copyToPaddedBuffer<float>(query.gradients);
  const Buffer<float> hessians = copyToPaddedBuffer<float>(query.hessians);
  const WeightedRows trainRows(std::vector<float>(gradients.size(), 1));
  RowSampler sampler(
      {kMethods[static_cast<size_t>(query.sampler)], query.sampleRate, query.gossTop, query.gossRest},
      trainRows);
  ThreadPool pool;
  const RowSample sample =
      sampler.sampleRows({gradients.data(), 0}, {hessians.data(), 0}, 1, Random(query.seed), pool);
  SampleInspection result{{sample.rows.begin(), sample.rows.end()},
                          std::vector<float>(sample.rows.size(), 1)};
  if (sample.weights != nullptr) std::copy_n(sample.weights, sample.rows.size(), result.weights.begin());
  return result;
}

}  // namespace tabboost::api
