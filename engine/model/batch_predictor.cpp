#include "model/batch_predictor.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tabboost {
namespace {

// A leaf position must fit in a byte.
constexpr size_t kMaxPreorderLeaves = 255;
constexpr size_t kMaxObliviousDepth = 8;

bool isSameSplit(const Tree& tree, const Node& first, const Node& second) {
  if (first.featureIndex != second.featureIndex || first.missingLeft != second.missingLeft) return false;
  if (first.categorySetIndex == second.categorySetIndex) return first.threshold == second.threshold;
  return first.isCategorical() && second.isCategorical() &&
         tree.categorySets[first.categorySetIndex] == tree.categorySets[second.categorySetIndex];
}

}  // namespace

struct BatchPredictor::ThreadBuffers {
  QuantizedFeatureMatrix::RowBlock block;
  Buffer<uint8_t> leafPositions;
  Buffer<uint32_t> leafIndices;
  // The score of (row, output) is at row * rowStride + output * outputStride.
  Buffer<double> scores;
  size_t rowStride;
  size_t outputStride;
};

BatchPredictor::BatchPredictor(const TreeEnsemble& ensemble) : ensemble_(ensemble), matrix_(ensemble) {
  compiledTrees_.reserve(ensemble.trees.size());
  for (const Tree& tree : ensemble.trees) {
    CompiledTree compiled{.algorithm = Algorithm::PreorderSplits,
                          .firstNode = static_cast<uint32_t>(splits_.size()),
                          .firstSetTest = static_cast<uint32_t>(setTests_.size()),
                          .firstLeafValue = static_cast<uint32_t>(leafValues_.size())};
    const bool canUseBitsets = std::ranges::all_of(tree.nodes, [&](const Node& node) {
      return !node.isCategorical() || matrix_.getCategoryLayout(node.featureIndex).pageCount > 0;
    });
    if (canUseBitsets && tryCompileObliviousSplits(tree, compiled)) {
      compiled.algorithm = Algorithm::ObliviousSplits;
    } else if (canUseBitsets && tree.getLeafCount() <= kMaxPreorderLeaves) {
      compilePreorderSplits(tree, compiled);
    } else {
      compileTraversal(tree, compiled);
    }
    compiledTrees_.push_back(compiled);
    hasMultiOutputTrees_ |= tree.outputCount > 1;
  }
}

void BatchPredictor::appendLeafValues(const Tree& tree, size_t leaf) {
  for (size_t i = 0; i < tree.outputCount; i++)
    leafValues_.push_back(tree.leafValues[leaf * tree.outputCount + i]);
}

// Returns the split on the test's result column.
QuantizedSplit BatchPredictor::appendSetTest(const Tree& tree, const Node& node, CompiledTree& compiled) {
  if (compiled.setTestCount == setResultColumns_.size())
    setResultColumns_.push_back(matrix_.allocateColumn());
  const uint32_t resultColumn = setResultColumns_[compiled.setTestCount++];
  const size_t firstPage = bitsetPages_.size();
  const auto setBit = [&](uint32_t bit) {
    const size_t page = firstPage + bit / kBitsPerPage;
    if (page >= bitsetPages_.size()) bitsetPages_.resize(page + 1);
    bitsetPages_[page][bit % kBitsPerPage / 8] |= 1 << bit % 8;
  };
  if (node.missingLeft) setBit(0);
  const QuantizedFeatureMatrix::CategoryLayout& layout = matrix_.getCategoryLayout(node.featureIndex);
  for (const uint32_t code : tree.categorySets[node.categorySetIndex]) setBit(layout.bitIndexByKey[code + 1]);
  setTests_.push_back({layout.firstColumn, static_cast<uint32_t>(bitsetPages_.size() - firstPage),
                       static_cast<uint32_t>(firstPage), resultColumn});
  return {resultColumn, -1};
}

void BatchPredictor::appendSplit(const Tree& tree, const Node& node, size_t leafPosition,
                                 CompiledTree& compiled) {
  QuantizedSplit split =
      node.isCategorical() ? appendSetTest(tree, node, compiled) : matrix_.quantizeSplit(node);
  split.leafPosition = static_cast<int8_t>(leafPosition + kFirstLeafPosition);
  splits_.push_back(split);
  compiled.splitCount++;
}

void BatchPredictor::compilePreorderSplits(const Tree& tree, CompiledTree& compiled) {
  std::array<int32_t, kMaxPreorderLeaves> stack{tree.getRootIndex()};
  size_t leafPosition = 0;
  for (size_t stackSize = 1; stackSize > 0;) {
    const int32_t index = stack[--stackSize];
    if (index < 0) {
      appendLeafValues(tree, ~index);
      leafPosition++;
      continue;
    }
    appendSplit(tree, tree.nodes[index], leafPosition, compiled);
    stack[stackSize++] = tree.nodes[index].right;
    stack[stackSize++] = tree.nodes[index].left;
  }
}

// An oblivious tree needs one split for each level. Returns false, with no effect, for any other tree.
bool BatchPredictor::tryCompileObliviousSplits(const Tree& tree, CompiledTree& compiled) {
  const size_t nodeCount = tree.nodes.size();
  if (nodeCount == 0 || !std::has_single_bit(nodeCount + 1) || nodeCount >= size_t{1} << kMaxObliviousDepth)
    return false;
  // Child indices in binary heap order: entry i has children 2i and 2i + 1, so a level starts at a power of
  // two.
  std::array<int32_t, size_t{2} << kMaxObliviousDepth> heap{};
  for (size_t i = 1; i <= nodeCount; i++) {
    if (heap[i] < 0) return false;
    const Node& node = tree.nodes[heap[i]];
    if (!isSameSplit(tree, node, tree.nodes[heap[std::bit_floor(i)]])) return false;
    heap[2 * i] = node.left;
    heap[2 * i + 1] = node.right;
  }
  for (size_t i = 1; i <= nodeCount; i *= 2) appendSplit(tree, tree.nodes[heap[i]], 0, compiled);
  for (size_t leaf = 0; leaf <= nodeCount; leaf++) appendLeafValues(tree, ~heap[nodeCount + 1 + leaf]);
  return true;
}

void BatchPredictor::compileTraversal(const Tree& tree, CompiledTree& compiled) {
  compiled.algorithm = Algorithm::Traversal;
  compiled.firstNode = static_cast<uint32_t>(traversalNodes_.size());
  const auto toNodeIndex = [&](int32_t child) {
    return static_cast<uint32_t>(child < 0 ? tree.nodes.size() + ~child : child);
  };
  for (const Node& node : tree.nodes) {
    const QuantizedSplit split = node.isCategorical()
                                     ? QuantizedSplit{matrix_.getCategoryLayout(node.featureIndex).keyColumn}
                                     : matrix_.quantizeSplit(node);
    traversalNodes_.push_back({{toNodeIndex(node.left), toNodeIndex(node.right)},
                               split.column,
                               split.threshold,
                               node.isCategorical()});
  }
  for (int32_t leaf = 0; std::cmp_less(leaf, tree.getLeafCount()); leaf++) {
    traversalNodes_.push_back({{toNodeIndex(~leaf), toNodeIndex(~leaf)}, 0, 0, false});
  }
}

void BatchPredictor::addTreeOutputs(size_t treeIndex, ThreadBuffers& buffers, size_t rowCount) const {
  const CompiledTree& compiled = compiledTrees_[treeIndex];
  const Tree& tree = ensemble_.trees[treeIndex];
  QuantizedFeatureMatrix::RowBlock& block = buffers.block;
  double* scores = &buffers.scores[tree.firstOutput * buffers.outputStride];
  if (compiled.algorithm == Algorithm::Traversal) {
    traverseTree(tree, &traversalNodes_[compiled.firstNode], block.getColumn(0), block.categoryKeys.data(),
                 block.stride, rowCount, buffers.leafIndices.data());
    addLeafValues(buffers.leafIndices.data(), tree.leafValues.data(), tree.outputCount, rowCount, scores,
                  buffers.rowStride);
    return;
  }
  for (const CategorySetTest& test :
       std::span(setTests_).subspan(compiled.firstSetTest, compiled.setTestCount)) {
    testCategorySet(std::span(bitsetPages_).subspan(test.firstPage, test.pageCount),
                    block.getColumn(test.firstColumn), block.stride, rowCount,
                    block.getColumn(test.resultColumn));
  }
  const auto kernel =
      compiled.algorithm == Algorithm::PreorderSplits ? evaluatePreorderSplits : evaluateObliviousSplits;
  for (size_t row = 0; row < rowCount; row += kKernelRows) {
    kernel(std::span(splits_).subspan(compiled.firstNode, compiled.splitCount), block.getColumn(0) + row,
           block.stride, &buffers.leafPositions[row]);
  }
  addLeafValues(buffers.leafPositions.data(), &leafValues_[compiled.firstLeafValue], tree.outputCount,
                rowCount, scores, buffers.rowStride);
}

void BatchPredictor::sumTrees(const Table& table, size_t treeCount, std::span<double> scores,
                              ThreadPool& pool) const {
  constexpr size_t kMaxBlockRows = 512;
  constexpr size_t kTargetBlockBytes = size_t{1} << 19;
  const size_t outputCount = ensemble_.getOutputCount();
  const size_t bytesPerRow = matrix_.getColumnCount() + outputCount * sizeof(double);
  const size_t targetRows = std::min(
      {kMaxBlockRows, ceilDiv(table.rowCount, pool.getConcurrency()), kTargetBlockBytes / bytesPerRow + 1});
  const size_t blockRows = roundUp(std::max<size_t>(targetRows, 1), kKernelRows);

  // Scores are column-major for single-output trees, and row-major for multi-output trees.
  std::vector<ThreadBuffers> threadBuffers;
  for (size_t worker = 0; worker < pool.getConcurrency(); worker++) {
    threadBuffers.push_back({matrix_.createRowBlock(blockRows), Buffer<uint8_t>(blockRows),
                             Buffer<uint32_t>(blockRows),
                             Buffer<double>(multiplyChecked(blockRows, outputCount)),
                             hasMultiOutputTrees_ ? outputCount : 1, hasMultiOutputTrees_ ? 1 : blockRows});
  }
  pool.parallelForBlocks(table.rowCount, blockRows, [&](size_t begin, size_t end, size_t worker) {
    ThreadBuffers& buffers = threadBuffers[worker];
    matrix_.quantizeRows(buffers.block, table, begin, end);
    std::ranges::fill(buffers.scores, 0.0);
    for (size_t tree = 0; tree < treeCount; tree++) addTreeOutputs(tree, buffers, end - begin);
    for (size_t row = 0; row < end - begin; row++) {
      for (size_t i = 0; i < outputCount; i++) {
        scores[(begin + row) * outputCount + i] =
            buffers.scores[row * buffers.rowStride + i * buffers.outputStride];
      }
    }
  });
}

}  // namespace tabboost
