#pragma once

#include <optional>
#include <span>
#include <vector>

#include "boost/score_updater.h"
#include "boost/settings.h"
#include "grow/split_info.h"

namespace tabboost {

// A tree structure, the leaf index of every row, and the outputs [firstOutput, firstOutput + outputCount)
// that the tree predicts.
struct LeafAssignment {
  const TreeStructure& tree;
  const uint32_t* leafIndices;
  size_t firstOutput;
  size_t outputCount;
};

// Leaf value estimation (LightGBM's RenewTreeOutput), by Newton steps or line search.
class LeafValueEstimator {
 public:
  LeafValueEstimator(const LeafSettings& settings, Loss& loss, ThreadPool& pool)
      : settings_(settings), loss_(loss), pool_(pool) {}

  // Whether computeLeafValues() recomputes gradients, which reads the scores of every output.
  static bool recomputesGradients(const LeafSettings& settings) {
    return settings.newtonSteps > 1 || settings.lineSearch == LineSearch::Tree;
  }

  // Returns [leaf][output], before shrinkage. `weights` is [trainRowCount]; `isUnweighted` asserts that all
  // are 1.
  std::vector<double> computeLeafValues(const LeafAssignment& assignment, const ScoreUpdater& scoreUpdater,
                                        std::span<const float> weights, bool isUnweighted);
  // The sum of row weights in each leaf, from the last computeLeafValues().
  std::vector<float> getLeafCovers() const;

 private:
  struct alignas(32) LeafSums {
    double gradient = 0;
    double hessian = 0;
    double weight = 0;
  };
  struct EstimationInput;
  static void sumRows(const EstimationInput& input, const ScoreUpdater& scoreUpdater, size_t output,
                      size_t begin, size_t end, LeafSums* sums);
  void sumLeaves(const EstimationInput& input, const ScoreUpdater& scoreUpdater, size_t output);
  void applyNewtonStep(const EstimationInput& input, const ScoreUpdater& scoreUpdater,
                       std::vector<double>& leafValues);
  void iterateNewtonSteps(const EstimationInput& input, std::vector<double>& leafValues);
  void lineSearchPerLeaf(const EstimationInput& input, std::vector<double>& leafValues);
  void lineSearchPerTree(const EstimationInput& input, std::vector<double>& leafValues);
  // Computes in trialScores_ the gradients at the current scores plus `leafValues`.
  void computeTrialGradients(const EstimationInput& input, std::span<const double> leafValues);

  LeafSettings settings_;
  Loss& loss_;
  ThreadPool& pool_;
  std::vector<LeafSums> leafSums_;
  // [rowBlock][leaf][accumulator]
  std::vector<LeafSums> blockSums_;
  std::optional<ScoreUpdater> trialScores_;
};

}  // namespace tabboost
