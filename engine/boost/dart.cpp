#include "boost/dart.h"

#include <algorithm>

namespace tabboost {

bool Dart::dropTrees(std::span<const Tree> trees, ScoreUpdater& scoreUpdater) {
  // Limits the expected number of dropped iterations, like LightGBM's max_drop.
  constexpr double kMaxDropCount = 50;
  const double dropProbability =
      std::min(settings_.dropRate, kMaxDropCount / static_cast<double>(iterationCount_ + 1));
  Random random = random_.forkStream(iterationCount_);
  droppedIterationCount_ = 0;
  droppedTreeIndices_.clear();
  for (size_t iteration = 0; iteration < iterationCount_; iteration++) {
    if (random.nextUniform() >= dropProbability) continue;
    droppedIterationCount_++;
    const size_t treesPerIteration = structures_.size() / iterationCount_;
    for (size_t i = 0; i < treesPerIteration; i++)
      droppedTreeIndices_.push_back(iteration * treesPerIteration + i);
  }
  for (const size_t index : droppedTreeIndices_) addTreeScores(index, trees[index], -1, scoreUpdater);
  return droppedIterationCount_ > 0;
}

double Dart::getShrinkageRate() const {
  if (droppedIterationCount_ == 0) return settings_.learningRate;
  return settings_.learningRate / (static_cast<double>(droppedIterationCount_) + settings_.learningRate);
}

void Dart::normalizeTrees(std::span<Tree> trees, std::span<const TreeStructure> newStructures,
                          ScoreUpdater& scoreUpdater) {
  const auto dropCount = static_cast<double>(droppedIterationCount_);
  for (const size_t index : droppedTreeIndices_) {
    for (double& value : trees[index].leafValues) value *= dropCount / (dropCount + settings_.learningRate);
    addTreeScores(index, trees[index], 1, scoreUpdater);
  }
  for (const TreeStructure& structure : newStructures) structures_.push_back(structure);
  iterationCount_++;
}

void Dart::addTreeScores(size_t treeIndex, const Tree& tree, double multiplier, ScoreUpdater& scoreUpdater) {
  std::vector<double> leafValues = tree.leafValues;
  for (double& value : leafValues) value *= multiplier;
  leafPredictor_.predictLeafIndices(structures_[treeIndex], data_, pool_);
  scoreUpdater.addLeafValues(leafPredictor_.getLeafIndices(), leafValues, tree.firstOutput, tree.outputCount,
                             pool_);
}

}  // namespace tabboost
