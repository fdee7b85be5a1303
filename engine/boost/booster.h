#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "boost/binned_training_data.h"
#include "boost/dart.h"
#include "boost/leaf_value_estimator.h"
#include "boost/ordered_boosting.h"
#include "boost/tree_ensemble_builder.h"
#include "boost/tree_scheduling.h"
#include "grow/leaf_index_predictor.h"
#include "grow/root_histogram_batch.h"
#include "grow/tree_grower.h"

namespace tabboost {

// Gradient boosting of one model, one iteration at a time. Between iterations, the scores, gradients and loss
// sums are those of the current model.
class Booster {
 public:
  // `trainWeights` is [trainRowCount]; a weight of 0 excludes the row. `validationWeights` selects the rows
  // of LossSums::validation. `initScores` is [row][output] when training continues a model, else empty.
  // `trainingData`, `settings` and `validationWeights` must outlive the booster.
  Booster(const BinnedTrainingData& trainingData, const BoostSettings& settings,
          std::span<const float> trainWeights, RowWeightRange validationWeights,
          std::span<const double> initScores, Random random, ThreadPool& pool);

  void trainOneIteration();

  size_t getIterationCount() const { return iterationCount_; }
  const Loss& getLoss() const { return *loss_; }
  const WeightedRows& getTrainRows() const { return trainRows_; }
  ScoreUpdater& getScoreUpdater() { return scoreUpdater_; }
  ScoreUpdater::LossSums getLossSums() const { return lossSums_; }

  // Moves the base scores and the trees of the first `iterationCount` iterations into `builder`, scaled by
  // `weight`. If `round` is given, it replaces Tree::round of every tree.
  void moveTreesInto(TreeEnsembleBuilder& builder, size_t iterationCount, double weight,
                     std::optional<uint32_t> round = {});

 private:
  struct ThreadWorkspace {
    explicit ThreadWorkspace(const Booster& booster)
        : rowSampler(booster.settings_.sampling, booster.trainRows_),
          grower(*booster.data_, booster.settings_.grow, booster.pool_),
          leafEstimator(booster.settings_.leaves, *booster.loss_, booster.pool_) {}

    RowSampler rowSampler;
    TreeGrower grower;
    LeafIndexPredictor leafPredictor;
    LeafValueEstimator leafEstimator;
    // [trainRowCount]: the weights of the last sample, if estimatesLeavesFromSample().
    std::vector<float> sampleWeights;
  };

  // The steps of an iteration. `treeIndex` counts within the iteration, and is also the tree's first output.
  const ScoreUpdater& prepareGradients();
  RowSample sampleRows(size_t treeIndex, const ScoreUpdater& gradientSource, ThreadWorkspace& workspace);
  void growTree(size_t treeIndex, RowSample sample, ThreadWorkspace& workspace);
  LeafAssignment assignLeaves(size_t treeIndex, ThreadWorkspace& workspace);
  Tree& renewLeafValues(const LeafAssignment& assignment, ThreadWorkspace& workspace);
  void applyShrinkage(Tree& tree) const;
  void updateScores(const Tree& tree, const LeafAssignment& assignment, ThreadWorkspace& workspace);
  void finishIteration();

  void computeGradients();
  ThreadWorkspace& getWorkspace(size_t worker);
  TreeWorkload getWorkload() const;
  bool estimatesLeavesFromSample() const;
  double computeNoiseScale() const;
  double getShrinkageRate() const { return dart_ ? dart_->getShrinkageRate() : settings_.learningRate; }
  size_t getTreesPerIteration() const {
    return settings_.useSharedTrees ? 1 : scoreUpdater_.getOutputCount();
  }
  size_t getOutputsPerTree() const { return settings_.useSharedTrees ? scoreUpdater_.getOutputCount() : 1; }
  size_t getGlobalTreeIndex(size_t treeIndex) const {
    return iterationCount_ * getTreesPerIteration() + treeIndex;
  }

  const BoostSettings& settings_;
  ThreadPool& pool_;
  Random random_;
  WeightedRows trainRows_;
  RowWeightRange validationWeights_;
  std::unique_ptr<Loss> loss_;
  std::shared_ptr<const BinnedData> data_;
  ScoreUpdater scoreUpdater_;
  ScoreUpdater::LossSums lossSums_;
  // [rowCount] for first-order boosting, else empty.
  Buffer<float> unitHessians_;
  std::optional<Dart> dart_;
  std::optional<OrderedBoosting> orderedBoosting_;
  std::optional<RootHistogramBatch> rootHistograms_;
  // [threadCount], created on first use.
  std::vector<std::unique_ptr<ThreadWorkspace>> workspaces_;
  // [tree][feature] with GrowSettings::sampleColumnsByGain, else empty.
  std::vector<std::vector<float>> gainMovingAverages_;

  size_t iterationCount_ = 0;
  std::vector<double> baseScores_;
  // [iteration][tree]
  std::vector<Tree> trees_;
  // [tree], of the current iteration.
  std::vector<TreeStructure> structures_;
};

}  // namespace tabboost
