#include "model/tree_predictor.h"

#include <algorithm>

#include "base/buffer.h"
#include "model/batch_predictor.h"
#include "model/transformed_rows.h"

namespace tabboost {
namespace {

// With fewer rows, row-by-row traversal is faster than using a BatchPredictor, or than building one.
constexpr size_t kMinRowsToUseBatch = 8;
constexpr size_t kMinRowsToBuildBatch = 48;

void addTreeOutputs(std::span<const Tree> trees, const double* featureValues, double* scores) {
  for (const Tree& tree : trees) {
    const double* values = &tree.leafValues[size_t{tree.findLeaf(featureValues)} * tree.outputCount];
    for (size_t i = 0; i < tree.outputCount; i++) scores[tree.firstOutput + i] += values[i];
  }
}

}  // namespace

TreePredictor::TreePredictor(const TreeEnsemble& ensemble) : ensemble_(ensemble) {}

TreePredictor::~TreePredictor() = default;

std::vector<double> TreePredictor::predictFirstRounds(const Table& table, uint32_t roundCount,
                                                      ThreadPool& pool) {
  const size_t outputCount = ensemble_.getOutputCount();
  const std::span trees(ensemble_.trees.begin(),
                        std::ranges::lower_bound(ensemble_.trees, roundCount, {}, &Tree::round));
  std::vector<double> scores(multiplyChecked(table.rowCount, outputCount));
  if (table.rowCount >= (batchPredictor_ ? kMinRowsToUseBatch : kMinRowsToBuildBatch)) {
    if (!batchPredictor_) batchPredictor_ = std::make_unique<BatchPredictor>(ensemble_);
    batchPredictor_->sumTrees(table, trees.size(), scores, pool);
  } else {
    const TransformedRows rows(ensemble_.features, table, 0, table.rowCount);
    for (size_t row = 0; row < table.rowCount; row++)
      addTreeOutputs(trees, rows.getRow(row), &scores[row * outputCount]);
  }
  const bool isPartialAverage =
      ensemble_.isAveraged && roundCount > 0 && roundCount < ensemble_.getRoundCount();
  const double scale = isPartialAverage ? static_cast<double>(ensemble_.getRoundCount()) / roundCount : 1;
  for (size_t offset = 0; offset < scores.size(); offset += outputCount) {
    for (size_t i = 0; i < outputCount; i++)
      scores[offset + i] = ensemble_.baseScores[i] + scale * scores[offset + i];
  }
  return scores;
}

std::vector<uint32_t> predictLeafIndices(const TreeEnsemble& ensemble, const Table& table, ThreadPool& pool) {
  constexpr size_t kBlockRows = 64;
  const size_t treeCount = ensemble.trees.size();
  std::vector<uint32_t> leafIndices(multiplyChecked(table.rowCount, treeCount));
  pool.parallelForBlocks(table.rowCount, kBlockRows, [&](size_t begin, size_t end, size_t) {
    const TransformedRows rows(ensemble.features, table, begin, end);
    for (size_t tree = 0; tree < treeCount; tree++) {
      for (size_t row = begin; row < end; row++) {
        leafIndices[row * treeCount + tree] = ensemble.trees[tree].findLeaf(rows.getRow(row - begin));
      }
    }
  });
  return leafIndices;
}

}  // namespace tabboost
