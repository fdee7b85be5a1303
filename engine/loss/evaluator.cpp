#include "loss/evaluator.h"

#include <algorithm>
#include <cmath>

#include "data/meta_info.h"
#include "loss/loss_factories.h"
#include "model/predict.h"

namespace tabboost {
namespace {

std::vector<std::string> getDefaultMetricNames(Task task, Link link) {
  if (task == Task::Ranking) return {"ndcg", "ndcg@5", "ndcg@10"};
  if (task == Task::Multiclass) return {"logloss", "accuracy", "f1"};
  if (isClassification(task)) return {"logloss", "accuracy", "auc", "averagePrecision", "f1"};
  if (link == Link::Sorted) return {};
  return {"rmse", "mae", "r2"};
}

}  // namespace

std::vector<uint32_t> Evaluator::findScoredRows(std::span<const double> rawScores) const {
  std::vector<uint32_t> rows = findUsableRows(metaInfo);
  std::erase_if(
      rows, [&](size_t row) { return std::isnan(rawScores[row * (rawScores.size() / metaInfo.rowCount)]); });
  return rows;
}

double Evaluator::computeScore(const std::string& metric, std::span<const double> rawScores) const {
  const std::vector<uint32_t> rows = findScoredRows(rawScores);
  if (rows.empty()) return NAN;
  const size_t outputCount = rawScores.size() / metaInfo.rowCount;
  std::vector<double> columnMajorScores(rawScores.size());
  for (const size_t row : rows) {
    for (size_t output = 0; output < outputCount; output++) {
      columnMajorScores[output * metaInfo.rowCount + row] =
          rawScores[row * outputCount + output] + metaInfo.getOffset(row);
    }
  }
  return computeMetric(metric, {dataSpec,
                                metaInfo,
                                loss,
                                link,
                                outputCount,
                                {columnMajorScores.data(), metaInfo.rowCount},
                                rows,
                                decision});
}

double Evaluator::computeStandardError(const std::string& metric, std::span<const double> rawScores) const {
  constexpr size_t kMaxSubsets = 16;
  const std::vector<uint32_t> rows = findScoredRows(rawScores);
  const size_t subsetCount = std::min(rows.size(), kMaxSubsets);
  const size_t outputCount = rawScores.size() / metaInfo.rowCount;
  const double overallScore = computeScore(metric, rawScores);
  double sumOfSquares = 0;
  for (size_t subset = 0; subset < subsetCount; subset++) {
    std::vector<double> masked(rawScores.size(), NAN);
    for (size_t i = 0; i < rows.size(); i++) {
      // All rows of a query go to the same subset.
      const size_t samplingUnit = dataSpec.task == Task::Ranking ? metaInfo.groups[rows[i]] : i;
      if (samplingUnit % subsetCount == subset)
        std::copy_n(&rawScores[rows[i] * outputCount], outputCount, &masked[rows[i] * outputCount]);
    }
    const double deviation = computeScore(metric, masked) - overallScore;
    if (!std::isnan(deviation)) sumOfSquares += deviation * deviation;
  }
  return std::sqrt(sumOfSquares / static_cast<double>(subsetCount * (subsetCount - 1)));
}

double Evaluator::computeBaselineScore(const std::string& metric, std::span<const double> rawScores) const {
  MetaInfo scoredMetaInfo = metaInfo.selectRows(findScoredRows(rawScores));
  if (scoredMetaInfo.rowCount == 0) return NAN;
  if (scoredMetaInfo.weights.empty()) scoredMetaInfo.weights.assign(scoredMetaInfo.rowCount, 1);
  const LossSettings settings =
      loss.name == "custom" ? LossSettings{.name = getDefaultLossName(dataSpec.task)} : loss;
  const std::unique_ptr<Loss> baselineLoss = makeLoss(settings, dataSpec, scoredMetaInfo);
  const std::vector<double> baseScores = baselineLoss->computeBaseScores(scoredMetaInfo.weights);
  std::vector<double> baselineScores;
  for (size_t row = 0; row < scoredMetaInfo.rowCount; row++)
    baselineScores.insert(baselineScores.end(), baseScores.begin(), baseScores.end());
  return Evaluator{dataSpec, scoredMetaInfo, settings, baselineLoss->getLink(), decision}.computeScore(
      metric, baselineScores);
}

std::vector<double> Evaluator::computePredictions(std::vector<double> rawScores) const {
  if (rawScores.empty()) return rawScores;
  const size_t outputCount = rawScores.size() / metaInfo.rowCount;
  for (size_t index = 0; index < rawScores.size(); index++)
    rawScores[index] += metaInfo.getOffset(index / outputCount);
  applyLink(link, outputCount, rawScores);
  return rawScores;
}

std::string Evaluator::getLossMetricName() const { return getLossTraits(loss, dataSpec, metaInfo).metric; }

std::vector<std::string> Evaluator::resolveMetricNames(const std::vector<std::string>& requestedNames) const {
  std::vector<std::string> names{getLossMetricName()};
  for (const std::string& name :
       requestedNames.empty() ? getDefaultMetricNames(dataSpec.task, link) : requestedNames) {
    validateMetric(name, dataSpec);
    if (std::ranges::count(names, getCanonicalMetricName(name)) == 0)
      names.push_back(getCanonicalMetricName(name));
  }
  return names;
}

LossTraits getLossTraits(const LossSettings& loss, const DataSpec& dataSpec, const MetaInfo& metaInfo) {
  const MetaInfo oneRow{
      .rowCount = 1, .targets = std::vector<double>(metaInfo.getTargetCount()), .groups = {0}};
  const std::unique_ptr<Loss> boundLoss = makeLoss(loss, dataSpec, oneRow);
  return {boundLoss->getMetricName(), boundLoss->getLink()};
}

}  // namespace tabboost
