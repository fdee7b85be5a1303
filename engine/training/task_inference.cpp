#include "training/task_inference.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "training/builtin_learners.h"
#include "training/training_plan.h"

namespace tabboost {
namespace {

// The minimum of rowCount * r^2: a correlation r is significant above three standard errors.
constexpr double kMinChiSquare = 9;
// If r^2 of the parity exceeds this fraction of r^2 of the index, the classes are nominal.
constexpr double kMaxParityRatio = 0.4;
// With this many classes, a small model reaches this r^2 only if the index is a smooth function of the
// features.
constexpr size_t kMinSmoothClasses = 8;
constexpr double kMinSmoothRSquared = 0.96;

// Removes the mean, and scales to a sum of squares of 1.
void standardize(std::span<double> values) {
  double mean = 0;
  double sumOfSquares = 0;
  for (const double value : values) mean += value / static_cast<double>(values.size());
  for (double& value : values) sumOfSquares += std::pow(value -= mean, 2);
  for (double& value : values) value = sumOfSquares > 0 ? value / std::sqrt(sumOfSquares) : 0;
}

double computeDotProduct(std::span<const double> first, std::span<const double> second) {
  double sum = 0;
  for (size_t i = 0; i < first.size(); i++) sum += first[i] * second[i];
  return sum;
}

}  // namespace

TargetScale inferTargetScale(const TrainingSet& set, ThreadPool& pool) {
  const size_t rowCount = set.rows.size();
  std::array<std::vector<double>, 2> contrasts;
  auto& [indices, parities] = contrasts;
  for (const uint32_t row : set.rows) {
    indices.push_back(set.dataset->metaInfo.targets[row]);
    parities.push_back(std::fmod(indices.back(), 2));
  }
  // Where most rows have one of two values, the parity correlates with the index. So it is orthogonalized
  // against the index.
  standardize(indices);
  const double projection = computeDotProduct(indices, parities);
  for (size_t i = 0; i < rowCount; i++) parities[i] -= projection * indices[i];
  standardize(parities);

  auto dataset = std::make_shared<LabeledDataset>(*set.dataset);
  MetaInfo& labels = dataset->metaInfo;
  labels = {.rowCount = labels.rowCount,
            .targets = std::vector<double>(contrasts.size() * labels.rowCount),
            .entities = labels.entities};
  for (size_t output = 0; output < contrasts.size(); output++) {
    for (size_t i = 0; i < rowCount; i++)
      labels.targets[output * labels.rowCount + set.rows[i]] = contrasts[output][i];
  }
  const auto dataSpec = std::make_shared<const DataSpec>(DataSpec{set.dataSpec->schema, Task::Regression});
  const TrainConfig smallModel{
      .rounds = 12, .learningRate = 0.3, .earlyStopping = kOff, .maxLeaves = 4, .minLeafRows = 3, .folds = 2};
  const TrainingPlan plan =
      planSingleModel(smallModel, {dataSpec, dataset, set.rows}, {pool, getBuiltinLearners()});
  while (plan.learner->step()) {
  }
  const std::vector<double> rawScores = plan.learner->getOutOfFoldScores();
  if (rawScores.empty()) return TargetScale::Unknown;

  std::array<double, 2> rSquared{};
  for (size_t output = 0; output < contrasts.size(); output++) {
    std::vector<double> predictions(rowCount);
    for (size_t i = 0; i < rowCount; i++) predictions[i] = rawScores[i * contrasts.size() + output];
    standardize(predictions);
    rSquared[output] = std::pow(std::max(0.0, computeDotProduct(predictions, contrasts[output])), 2);
  }
  if (std::ranges::max(rSquared) * static_cast<double>(rowCount) < kMinChiSquare) return TargetScale::Unknown;
  const bool isSmooth = set.dataSpec->classes.size() >= kMinSmoothClasses && rSquared[0] > kMinSmoothRSquared;
  return isSmooth || rSquared[1] < kMaxParityRatio * rSquared[0] ? TargetScale::Ordinal
                                                                 : TargetScale::Nominal;
}

}  // namespace tabboost
