#include "boost/booster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boost/initial_scores.h"

namespace tabboost {
namespace {

enum BoosterStream : uint8_t {
  kTargetEncodingStream,
  kOrderedBoostingStream,
  kDartStream,
  kRowSamplingStream,
  kTreeGrowerStream,
};

}  // namespace

Booster::Booster(const BinnedTrainingData& trainingData, const BoostSettings& settings,
                 std::span<const float> trainWeights, RowWeightRange validationWeights,
                 std::span<const double> initScores, Random random, ThreadPool& pool)
    : settings_(settings),
      pool_(pool),
      random_(random),
      trainRows_(trainWeights),
      validationWeights_(validationWeights),
      loss_(makeLoss(settings.loss, trainingData.getDataSpec(), trainingData.getMetaInfo())),
      data_(trainingData.getBinnedData(trainRows_.rows, random.forkStream(kTargetEncodingStream), pool)),
      scoreUpdater_(data_->rowCount, loss_->getOutputCount()),
      structures_(getTreesPerIteration()) {
  checkInitModel(trainingData.getInitModel(), *loss_, settings.loss.name);
  baseScores_ = initializeScores(trainingData, *loss_, trainRows_.getWeights(), initScores, scoreUpdater_);
  computeGradients();
  if (!settings.useSecondOrder) unitHessians_ = Buffer<float>(data_->rowCount, 1.0F);
  if (settings.boosting == BoostingType::Dart)
    dart_.emplace(settings, *data_, random.forkStream(kDartStream), pool);
  if (settings.boosting == BoostingType::Ordered)
    orderedBoosting_.emplace(scoreUpdater_, trainRows_, random.forkStream(kOrderedBoostingStream));
  const bool usesAllRows =
      settings.sampling.method == SamplingMethod::None && trainRows_.rows.size() == trainWeights.size();
  if (usesAllRows && RootHistogramBatch::isBeneficial(*data_, settings.grow, getTreesPerIteration()))
    rootHistograms_.emplace(*data_, getTreesPerIteration());
  if (settings.grow.sampleColumnsByGain)
    gainMovingAverages_.assign(getTreesPerIteration(), std::vector<float>(data_->features.size()));
}

void Booster::trainOneIteration() {
  workspaces_.resize(std::max(workspaces_.size(), pool_.getConcurrency()));
  trees_.resize(trees_.size() + getTreesPerIteration());

  const ScoreUpdater& gradientSource = prepareGradients();
  scheduleTrees(
      getWorkload(), pool_,
      [&](size_t treeIndex, size_t worker) {
        ThreadWorkspace& workspace = getWorkspace(worker);
        const RowSample sample = sampleRows(treeIndex, gradientSource, workspace);
        growTree(treeIndex, sample, workspace);
      },
      [&](size_t treeIndex, size_t worker) {
        ThreadWorkspace& workspace = getWorkspace(worker);
        const LeafAssignment assignment = assignLeaves(treeIndex, workspace);
        Tree& tree = renewLeafValues(assignment, workspace);
        applyShrinkage(tree);
        updateScores(tree, assignment, workspace);
      });
  finishIteration();
}

// Plain boosting uses the gradients from finishIteration(), which a custom objective may have overwritten.
const ScoreUpdater& Booster::prepareGradients() {
  if (dart_ && dart_->dropTrees(trees_, scoreUpdater_)) computeGradients();
  const ScoreUpdater& source =
      orderedBoosting_ ? orderedBoosting_->computeGradients(*loss_, pool_) : scoreUpdater_;
  if (rootHistograms_) rootHistograms_->buildHistograms(sampleRows(0, source, getWorkspace(0)), pool_);
  return source;
}

RowSample Booster::sampleRows(size_t treeIndex, const ScoreUpdater& gradientSource,
                              ThreadWorkspace& workspace) {
  using View = ColumnMajorView<const float>;
  const View gradients{gradientSource.getGradients()[treeIndex], gradientSource.getGradients().stride};
  const View hessians = settings_.useSecondOrder ? View{gradientSource.getHessians()[treeIndex],
                                                        gradientSource.getHessians().stride}
                                                 : View{unitHessians_.data(), 0};
  // Early trees fit strong signal, for which a small sample suffices.
  workspace.rowSampler.setRateRamp(
      std::min(1.0, static_cast<double>(iterationCount_) * settings_.learningRate / 10));
  const RowSample sample = workspace.rowSampler.sampleRows(
      gradients, hessians, getOutputsPerTree(),
      random_.forkStream(kRowSamplingStream).forkStream(getGlobalTreeIndex(treeIndex)), pool_);
  if (estimatesLeavesFromSample()) {
    workspace.sampleWeights.assign(trainRows_.weights.size(), 0);
    for (size_t i = 0; i < sample.rows.size(); i++)
      workspace.sampleWeights[sample.rows[i]] = sample.weights != nullptr ? sample.weights[i] : 1;
  }
  return sample;
}

void Booster::growTree(size_t treeIndex, RowSample sample, ThreadWorkspace& workspace) {
  if (rootHistograms_) sample.sparseRootHistogram = rootHistograms_->getHistogram(treeIndex);
  const std::span<float> gainMovingAverage =
      gainMovingAverages_.empty() ? std::span<float>() : gainMovingAverages_[treeIndex];
  structures_[treeIndex] = workspace.grower.growTree(
      sample, random_.forkStream(kTreeGrowerStream).forkStream(getGlobalTreeIndex(treeIndex)),
      gainMovingAverage, computeNoiseScale());
  if (!gainMovingAverage.empty()) updateGainMovingAverage(gainMovingAverage, structures_[treeIndex]);
}

LeafAssignment Booster::assignLeaves(size_t treeIndex, ThreadWorkspace& workspace) {
  workspace.leafPredictor.predictLeafIndices(structures_[treeIndex], *data_, pool_);
  return {structures_[treeIndex], workspace.leafPredictor.getLeafIndices(), treeIndex, getOutputsPerTree()};
}

// Leaf renewal: computes the leaf values from unquantized gradients, and stores the tree.
Tree& Booster::renewLeafValues(const LeafAssignment& assignment, ThreadWorkspace& workspace) {
  const bool usesSample = estimatesLeavesFromSample();
  Tree& tree = trees_[getGlobalTreeIndex(assignment.firstOutput)];
  tree = toModelTree(assignment.tree, data_->features);
  tree.leafValues = workspace.leafEstimator.computeLeafValues(
      assignment, scoreUpdater_, usesSample ? workspace.sampleWeights : trainRows_.getWeights(),
      !usesSample && trainRows_.isUnweighted());
  tree.leafCovers = workspace.leafEstimator.getLeafCovers();
  tree.firstOutput = static_cast<uint32_t>(assignment.firstOutput);
  tree.outputCount = static_cast<uint32_t>(assignment.outputCount);
  tree.round = static_cast<uint32_t>(iterationCount_);
  return tree;
}

void Booster::applyShrinkage(Tree& tree) const {
  const double shrinkageRate = getShrinkageRate();
  for (double& value : tree.leafValues) value *= shrinkageRate;
}

void Booster::updateScores(const Tree& tree, const LeafAssignment& assignment, ThreadWorkspace& workspace) {
  scoreUpdater_.addLeafValues(assignment.leafIndices, tree.leafValues, assignment.firstOutput,
                              assignment.outputCount, pool_);
  if (orderedBoosting_)
    orderedBoosting_->updateScores(assignment, getShrinkageRate(), workspace.leafEstimator, pool_);
}

// One pass over the rows yields both this iteration's loss and the next iteration's gradients.
void Booster::finishIteration() {
  if (dart_) dart_->normalizeTrees(trees_, structures_, scoreUpdater_);
  iterationCount_++;
  computeGradients();
}

void Booster::computeGradients() {
  lossSums_ = scoreUpdater_.computeGradients(*loss_, {trainRows_.getWeights(), 0, trainRows_.isUnweighted()},
                                             validationWeights_, pool_);
}

Booster::ThreadWorkspace& Booster::getWorkspace(size_t worker) {
  if (!workspaces_[worker]) workspaces_[worker] = std::make_unique<ThreadWorkspace>(*this);
  return *workspaces_[worker];
}

TreeWorkload Booster::getWorkload() const {
  return {.treeCount = getTreesPerIteration(),
          .valuesPerTree = uint64_t{trainRows_.rows.size()} * data_->features.size(),
          .areTreesIndependent = !LeafValueEstimator::recomputesGradients(settings_.leaves),
          .needsSameWorker = estimatesLeavesFromSample()};
}

// Uniform sampling and GOSS estimate leaf values from the sample, as published. The other methods use the
// sample only for split finding.
bool Booster::estimatesLeavesFromSample() const {
  return settings_.sampling.method == SamplingMethod::Uniform ||
         settings_.sampling.method == SamplingMethod::Goss;
}

// CatBoost's schedule for random_strength: sigmoid(log(rowCount) - iterationCount * learningRate).
double Booster::computeNoiseScale() const {
  if (settings_.grow.growth != GrowthPolicy::Oblivious) return 1;
  const double odds = static_cast<double>(trainRows_.rows.size()) *
                      std::exp(-static_cast<double>(iterationCount_) * settings_.learningRate);
  return odds > 1e-6 ? odds / (1 + odds) : 0;
}

void Booster::moveTreesInto(TreeEnsembleBuilder& builder, size_t iterationCount, double weight,
                            std::optional<uint32_t> round) {
  builder.addBaseScores(baseScores_, weight);
  for (Tree& tree : std::span(trees_).first(iterationCount * getTreesPerIteration())) {
    tree.round = round.value_or(tree.round);
    builder.addTree(std::move(tree), data_->features, weight);
  }
}

}  // namespace tabboost
