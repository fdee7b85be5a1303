#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "model/quantized_feature_matrix.h"

namespace tabboost {

// A tree ensemble compiled for many rows. A small tree evaluates every split on 16 rows per instruction,
// which is faster than traversing it row by row. A large tree is traversed by several interleaved rows.
class BatchPredictor {
 public:
  // The ensemble must outlive this.
  explicit BatchPredictor(const TreeEnsemble& ensemble);

  // Writes the sum of the first `treeCount` trees, added in order, as [row][output].
  void sumTrees(const Table& table, size_t treeCount, std::span<double> scores, ThreadPool& pool) const;

 private:
  // Writes a byte column that turns a categorical split into a QuantizedSplit.
  struct CategorySetTest {
    uint32_t firstColumn;
    uint32_t pageCount;
    uint32_t firstPage;
    uint32_t resultColumn;
  };

  enum class Algorithm : uint8_t { PreorderSplits, ObliviousSplits, Traversal };

  struct CompiledTree {
    Algorithm algorithm;
    // An index into traversalNodes_ for Traversal, and otherwise into splits_.
    uint32_t firstNode;
    uint32_t splitCount;
    uint32_t firstSetTest;
    uint32_t setTestCount;
    uint32_t firstLeafValue;
  };

  struct ThreadBuffers;

  void compilePreorderSplits(const Tree& tree, CompiledTree& compiled);
  bool tryCompileObliviousSplits(const Tree& tree, CompiledTree& compiled);
  void compileTraversal(const Tree& tree, CompiledTree& compiled);
  QuantizedSplit appendSetTest(const Tree& tree, const Node& node, CompiledTree& compiled);
  void appendSplit(const Tree& tree, const Node& node, size_t leafPosition, CompiledTree& compiled);
  void appendLeafValues(const Tree& tree, size_t leaf);
  void addTreeOutputs(size_t treeIndex, ThreadBuffers& buffers, size_t rowCount) const;

  const TreeEnsemble& ensemble_;
  QuantizedFeatureMatrix matrix_;
  std::vector<CompiledTree> compiledTrees_;
  std::vector<QuantizedSplit> splits_;
  std::vector<CategorySetTest> setTests_;
  std::vector<BitsetPage> bitsetPages_;
  // The result columns of set tests, which all trees reuse.
  std::vector<uint32_t> setResultColumns_;
  std::vector<TraversalNode> traversalNodes_;
  // In left-to-right order, for the trees that do not use Traversal.
  std::vector<double> leafValues_;
  bool hasMultiOutputTrees_ = false;
};

}  // namespace tabboost
