#include "ensemble/stacking.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/buffer.h"
#include "base/error.h"
#include "ensemble/cross_validation.h"
#include "ensemble/non_negative_linear_solver.h"
#include "ensemble/row_subset.h"
#include "model/predict.h"

namespace tabboost {
namespace {

struct StackLayerState {
  // The members' training data.
  TrainingSet trainingSet;
  ModelLayer members;
  // For each cross-validated member: raw scores of trainingSet.rows as [row][output], NaN for a row in no
  // validation fold.
  std::vector<std::vector<double>> outOfFoldScores;

  // Indices into trainingSet.rows of the rows that have out-of-fold scores.
  std::vector<uint32_t> findScoredIndices() const {
    std::vector<uint32_t> indices;
    const size_t outputCount = members[0].getOutputCount();
    for (uint32_t i = 0; i < trainingSet.rows.size(); i++) {
      if (!std::isnan(outOfFoldScores[0][i * outputCount])) indices.push_back(i);
    }
    return indices;
  }

  std::vector<uint32_t> toRows(std::vector<uint32_t> indices) const {
    for (uint32_t& index : indices) index = trainingSet.rows[index];
    return indices;
  }
};

class StackingLearner final : public Learner {
 public:
  StackingLearner(StackSettings settings, TrainingSet trainingSet, ThreadPool& pool)
      : settings_(std::move(settings)), pool_(pool) {
    for (const auto& layer : settings_.layers) totalFitCount_ += layer.size() * (settings_.foldCount + 1);
    if (settings_.combiner == Combiner::Trees) totalFitCount_++;
    layers_.push_back({std::move(trainingSet)});
    startTraining();
  }

  bool step() override {
    if (runner_.getCurrentLearner() == nullptr) return false;
    if (runner_.step()) return true;
    if (isTrainingCombiner()) {
      treeCombiner_ = runner_.finish();
      finishedFitCount_++;
      return false;
    }
    StackLayerState& layer = layers_.back();
    if (!isCrossValidating()) {
      layer.members.push_back(runner_.finish());
      finishedFitCount_++;
      startCrossValidation();
      return true;
    }
    layer.outOfFoldScores.push_back(runner_.getCurrentLearner()->getOutOfFoldScores());
    runner_.finish();
    finishedFitCount_ += settings_.foldCount;
    if (layer.members.size() == settings_.layers[layers_.size() - 1].size()) {
      if (layers_.size() == settings_.layers.size() && settings_.combiner != Combiner::Trees) return false;
      layers_.push_back({createNextTrainingSet(layer)});
    }
    startTraining();
    return true;
  }

  Model finish() override {
    StackLayerState& first = layers_.front();
    if (first.outOfFoldScores.empty())
      return first.members.empty() ? runner_.finish() : std::move(first.members[0]);
    if (layers_.back().outOfFoldScores.empty()) layers_.pop_back();
    StackLayerState& last = layers_.back();
    last.members.resize(last.outOfFoldScores.size());
    for (StackLayerState& layer : layers_) {
      for (Model& member : layer.members) member.dataSpec.schema.clear();
    }

    Model finalModel = createFinalModel(last);
    Model model{.dataSpec = *first.trainingSet.dataSpec, .outputStage = finalModel.outputStage};
    std::vector<ModelLayer> layers;
    for (StackLayerState& layer : layers_) {
      if (!layer.members.empty()) layers.push_back(std::move(layer.members));
    }
    model.body = layers.empty() ? std::move(finalModel.body)
                                : ModelBody(StackedModel(std::move(layers), std::move(finalModel)));
    return model;
  }

  const std::vector<RoundReport>& getHistory() const override { return runner_.getHistory(); }
  size_t getBestRound() const override { return getHistory().size(); }
  std::vector<double> getOutOfFoldScores() const override {
    return layers_.front().trainingSet.validation ? std::vector<double>() : outOfFoldScores_;
  }
  double getProgress() const override {
    const double runningFitCount =
        runner_.getProgress(0, 1) * static_cast<double>(isCrossValidating() ? settings_.foldCount : 1);
    return (static_cast<double>(finishedFitCount_) + runningFitCount) / static_cast<double>(totalFitCount_);
  }

 private:
  bool isTrainingCombiner() const { return layers_.size() > settings_.layers.size(); }
  bool isCrossValidating() const {
    return layers_.back().members.size() > layers_.back().outOfFoldScores.size();
  }
  const LearnerFactory& getCurrentFactory() const {
    return isTrainingCombiner() ? settings_.treeCombinerFactory
                                : settings_.layers[layers_.size() - 1][layers_.back().outOfFoldScores.size()];
  }

  void startTraining() { runner_.start(getCurrentFactory()(layers_.back().trainingSet)); }

  void startCrossValidation() {
    const TrainingSet& trainingSet = layers_.back().trainingSet;
    runner_.start(std::make_unique<CrossValidator>(
        getCurrentFactory(), trainingSet,
        requireFolds(trainingSet, settings_.foldCount, 2, Random(settings_.seed)), pool_));
  }

  // The original columns, followed by the layer's out-of-fold predictions.
  TrainingSet createNextTrainingSet(const StackLayerState& layer) const {
    const TrainingSet& original = layers_.front().trainingSet;
    auto dataSpec = std::make_shared<DataSpec>(*original.dataSpec);
    auto dataset = std::make_shared<LabeledDataset>(*original.dataset);
    auto validation = original.validation ? std::make_shared<LabeledDataset>(*original.validation) : nullptr;
    std::vector<std::vector<double>> trainScores;
    std::vector<std::vector<double>> validationScores;
    for (size_t member = 0; member < layer.members.size(); member++) {
      trainScores.push_back(
          scatterRows(layer.outOfFoldScores[member], layer.trainingSet.rows, dataset->features.rowCount));
      if (validation) {
        validationScores.push_back(
            predictRaw(layer.members[member], layer.trainingSet.validation->features, pool_));
      }
    }
    dataset->features = appendPredictionColumns(dataset->features, layer.members, std::move(trainScores));
    if (validation) {
      validation->features =
          appendPredictionColumns(validation->features, layer.members, std::move(validationScores));
    }
    while (dataSpec->schema.size() < dataset->features.columns.size()) {
      dataSpec->schema.push_back(
          {.name = concat("prediction ", dataSpec->schema.size() - original.dataSpec->schema.size() + 1)});
    }
    return {dataSpec, dataset, layer.toRows(layer.findScoredIndices()), validation, original.validationRows};
  }

  // A WeightedEnsemble takes the members out of `lastLayer`. An unfinished tree combiner falls back to
  // linear.
  Model createFinalModel(StackLayerState& lastLayer) {
    if (treeCombiner_) return std::move(*treeCombiner_);
    if (settings_.combiner == Combiner::Linear || settings_.combiner == Combiner::Trees)
      return fitLinearCombiner(lastLayer);
    const Task task = lastLayer.trainingSet.dataSpec->task;
    WeightedEnsemble ensemble{.method = settings_.combiner == Combiner::Vote
                                            ? WeightedEnsemble::Method::Vote
                                            : WeightedEnsemble::Method::Average,
                              .task = task,
                              .members = std::exchange(lastLayer.members, {})};
    ensemble.weights.assign(ensemble.members.size(), 1);
    return {.outputStage = {isClassification(task) ? Link::Probability : Link::Identity},
            .body = std::move(ensemble)};
  }

  Model fitLinearCombiner(const StackLayerState& layer) {
    const size_t outputCount = layer.members[0].getOutputCount();
    const size_t memberCount = layer.members.size();
    const std::vector<uint32_t> scoredIndices = layer.findScoredIndices();
    const std::vector<uint32_t> rows = layer.toRows(scoredIndices);
    std::vector<std::vector<double>> memberScores;
    for (const std::vector<double>& scores : layer.outOfFoldScores)
      memberScores.push_back(gatherRows(scores, outputCount, scoredIndices));
    const LinearFit fit =
        fitNonNegativeLinear(settings_.loss, *layer.trainingSet.dataSpec,
                             layer.trainingSet.dataset->metaInfo.selectRows(rows), memberScores, pool_);
    const TrainingSet& original = layers_.front().trainingSet;
    outOfFoldScores_ = gatherRows(scatterRows(fit.scores, rows, original.dataset->features.rowCount),
                                  outputCount, original.rows);

    // The columns are [member][output]. Each output depends only on the same output of each member.
    LinearModel linear{fit.intercepts,
                       std::vector<double>(multiplyChecked(outputCount, outputCount * memberCount))};
    for (size_t output = 0; output < outputCount; output++) {
      for (size_t member = 0; member < memberCount; member++)
        linear.coefficients[(output * memberCount + member) * outputCount + output] = fit.weights[member];
    }
    return {.outputStage = {fit.link}, .body = std::move(linear)};
  }

  StackSettings settings_;
  ThreadPool& pool_;
  SequentialRunner runner_;
  std::vector<StackLayerState> layers_;
  std::optional<Model> treeCombiner_;
  std::vector<double> outOfFoldScores_;
  // Progress counts one fit for each member, for each of its folds, and for a tree combiner.
  size_t totalFitCount_ = 0;
  size_t finishedFitCount_ = 0;
};

}  // namespace

std::unique_ptr<Learner> createStackingLearner(StackSettings settings, TrainingSet trainingSet,
                                               ThreadPool& pool) {
  return std::make_unique<StackingLearner>(std::move(settings), std::move(trainingSet), pool);
}

}  // namespace tabboost
