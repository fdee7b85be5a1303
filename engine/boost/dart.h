#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "boost/score_updater.h"
#include "boost/settings.h"
#include "grow/leaf_index_predictor.h"
#include "model/tree.h"

namespace tabboost {

// DART (Rashmi and Gilad-Bachrach 2015): each iteration fits its trees with a random subset of the earlier
// iterations dropped. With k of them dropped and learning rate r, the new trees are scaled by r / (k + r) and
// the dropped trees by k / (k + r), as in LightGBM's xgboost_dart_mode.
// In both methods, `trees` is the booster's array, [iteration][tree].
class Dart {
 public:
  Dart(const BoostSettings& settings, const BinnedData& data, Random random, ThreadPool& pool)
      : settings_(settings), data_(data), random_(random), pool_(pool) {}

  // Selects the iterations to drop and subtracts their trees from the scores. Returns false if there are
  // none.
  bool dropTrees(std::span<const Tree> trees, ScoreUpdater& scoreUpdater);
  // For the new trees, after dropTrees().
  double getShrinkageRate() const;
  // Ends the iteration that grew `newStructures`: rescales the dropped trees and adds them to the scores
  // again.
  void normalizeTrees(std::span<Tree> trees, std::span<const TreeStructure> newStructures,
                      ScoreUpdater& scoreUpdater);

 private:
  void addTreeScores(size_t treeIndex, const Tree& tree, double multiplier, ScoreUpdater& scoreUpdater);

  const BoostSettings& settings_;
  const BinnedData& data_;
  Random random_;
  ThreadPool& pool_;
  LeafIndexPredictor leafPredictor_;
  size_t iterationCount_ = 0;
  // [iteration][tree]
  std::vector<TreeStructure> structures_;
  size_t droppedIterationCount_ = 0;
  std::vector<size_t> droppedTreeIndices_;
};

}  // namespace tabboost
