#include "training/tree_search_space.h"

namespace tabboost {
namespace {

// The defaults, and then diverse configurations: an ensemble gains most from uncorrelated errors.
std::vector<TrainConfig> getPortfolio() {
  using enum GrowthPolicy;
  // clang-format off
  return {
      {},
      {.growth = Leafwise, .maxLeaves = 128, .minLeafRows = 3, .splitNoise = 1, .l2 = 1, .columnsPerNode = 0.4},
      {.growth = Oblivious, .maxDepth = 6, .splitNoise = 1, .l2 = 3, .columnsPerLevel = 0.7},
      {.sampleRate = 0.07},
      {.growth = Leafwise, .maxLeaves = 6, .minLeafRows = 10, .splitNoise = 0, .l2 = 1, .columnsPerNode = 0.4},
      {.growth = Leafwise, .maxLeaves = 40, .minLeafRows = 8, .splitNoise = 0, .l2 = 1, .sampleRate = 0.8,
       .columnsPerNode = 0.7},
      {.growth = Leafwise, .maxLeaves = 20, .minLeafRows = 10, .columnsPerNode = 0.15,
       .categories = CategoryHandling::Splits},
      {.growth = Leafwise, .maxLeaves = 24, .minLeafRows = 30, .l2 = 10, .columnsPerTree = 0.6,
       .categories = CategoryHandling::TargetEncoding},
      {.learningRate = 0.12, .growth = Leafwise, .maxLeaves = 3, .minLeafRows = 5, .l2 = 0.1,
       .sampling = RowSampling::Uniform, .sampleRate = 0.5, .columnsPerNode = 0.2},
      {.growth = Leafwise, .maxLeaves = 64, .minLeafRows = 5, .secondOrder = false, .l2 = 0.1,
       .sampling = RowSampling::Uniform, .sampleRate = 0.5, .columnsPerNode = 0.3},
      {.growth = Oblivious, .maxDepth = 4, .splitNoise = 3, .l2 = 3, .columnsPerLevel = 0.5},
      {.growth = Levelwise, .maxLeaves = 64, .maxDepth = 6, .minLeafRows = 3, .maxBins = 16, .columnsPerNode = 0.3},
  };
  // clang-format on
}

// Counting the rows of each leaf exactly would double the cost of a trial.
void estimateLeafRows(TrainConfig& hyperparameters, const TrainConfig& fixed) {
  if (hyperparameters.minLeafRows.isSet() && !fixed.minLeafRows.isSet())
    hyperparameters.leafRows = LeafRowCounting::Estimated;
}

}  // namespace

LearnerSearchSpace getTreeSearchSpace() {
  return {.portfolio = getPortfolio(),
          .hyperparameters = {makeLogUniform<&TrainConfig::learningRate>(0.015, 0.08),
                              makeLogUniform<&TrainConfig::maxLeaves>(3, 255),
                              makeLogUniform<&TrainConfig::minLeafRows>(1, 60),
                              makeLogUniform<&TrainConfig::columnsPerNode>(0.1, 1),
                              makeLogUniform<&TrainConfig::sampleRate>(0.05, 1),
                              makeLogUniform<&TrainConfig::l2>(0.03, 30),
                              makeDiscrete<&TrainConfig::splitNoise>(0, 0.5, 1, 2, 4)},
          .completeTrial = estimateLeafRows};
}

}  // namespace tabboost
