#pragma once

#include <memory>
#include <vector>

#include "base/sort.h"
#include "boost/gbdt_learner.h"
#include "model/predict.h"

namespace tabboost::testing {

// `columns` is [feature][row]. With classCount > 0, the targets are class indices.
struct BoostingDataset {
  std::vector<std::vector<double>> columns;
  std::vector<double> targets;
  std::vector<float> weights;
  size_t classCount = 0;

  std::shared_ptr<const LabeledDataset> toLabeledDataset() const {
    const auto dataset = std::make_shared<LabeledDataset>();
    dataset->features.rowCount = dataset->metaInfo.rowCount = targets.size();
    for (const std::vector<double>& column : columns)
      dataset->features.columns.push_back(Column::fromValues(column));
    dataset->metaInfo.targets = targets;
    dataset->metaInfo.weights = weights;
    return dataset;
  }

  std::shared_ptr<const DataSpec> toDataSpec() const {
    const auto dataSpec = std::make_shared<DataSpec>();
    dataSpec->schema.resize(columns.size());
    if (classCount > 0) dataSpec->task = classCount == 2 ? Task::Binary : Task::Multiclass;
    for (size_t index = 0; index < classCount; index++) dataSpec->classes.push_back(std::to_string(index));
    return dataSpec;
  }
};

// One binary feature x, equally often 0 and 1, with target -amplitude or +amplitude. The mean is 0 and one
// split fits the residuals exactly, so squared-loss boosting without L2 has a closed form.
inline BoostingDataset makeStepDataset(double amplitude) {
  BoostingDataset dataset{{{}}, {}, {}};
  for (size_t row = 0; row < 40; row++) {
    dataset.columns[0].push_back(static_cast<double>(row % 2));
    dataset.targets.push_back(row % 2 == 0 ? -amplitude : amplitude);
  }
  return dataset;
}

// Runs the GBDT learner with explicit settings, bypassing options and automatic defaults.
struct BoostingFixture {
  BoostingFixture() { settings.loss.name = "squared"; }

  std::unique_ptr<Learner> createLearner(const BoostingDataset& train,
                                         const BoostingDataset* validation = nullptr,
                                         std::vector<RowSplit> folds = {}) {
    TrainingSet set;
    set.dataSpec = train.toDataSpec();
    set.dataset = train.toLabeledDataset();
    set.rows = makeIndexRange(train.targets.size());
    if (validation != nullptr) {
      set.validation = validation->toLabeledDataset();
      set.validationRows = makeIndexRange(validation->targets.size());
    }
    FeatureSettings features;
    features.columns = makeIndexRange(train.columns.size());
    auto trainingData = std::make_unique<BinnedTrainingData>(
        std::move(set), std::vector<uint32_t>(), features, std::span<const double>(), Random(1), pool);
    return createGbdtLearner(std::move(trainingData), std::move(folds), settings, monitorSettings, Random(2),
                             pool);
  }

  static Model trainToCompletion(Learner& learner) {
    while (learner.step()) {
    }
    return learner.finish();
  }

  // Returns raw scores, [row][output].
  std::vector<double> predictScores(const Model& model, const BoostingDataset& dataset) {
    return predictRaw(model, dataset.toLabeledDataset()->features, pool);
  }

  std::vector<double> trainAndPredict(const BoostingDataset& dataset) {
    return predictScores(trainToCompletion(*createLearner(dataset)), dataset);
  }

  BoostSettings settings;
  MonitorSettings monitorSettings;
  ThreadPool pool;
};

}  // namespace tabboost::testing
