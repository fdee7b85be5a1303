// TreeSHAP by quadrature. For one feature on the path to a leaf, let z (the zero fraction) be the fraction of
// the cover that satisfies the feature's splits, and o (the one fraction) be 1 if the row satisfies them and
// 0 otherwise. With f(t) = z (1 - t) + o t, the leaf's contribution to that feature's SHAP value is
//
//   leafValue * integral from 0 to 1 of (o - z) / f(t) * (product of f(t) over the path's features) dt.
//
// The integrand is a polynomial, so Gauss-Legendre quadrature is exact. The leaves of a subtree share their
// leading factors, so one depth-first traversal explains a row.

#include "explain/shap.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "base/error.h"
#include "base/simd.h"
#include "model/transformed_rows.h"

namespace tabboost {
namespace {

constexpr size_t kMaxShapDepth = 4096;
// A large tree's tables exceed the cache, so each traversal processes a batch of rows.
constexpr size_t kMaxBatchRows = 32;
constexpr size_t kPathBufferBytes = size_t{1} << 17;

struct QuadratureRule {
  std::vector<double> points;
  std::vector<double> weights;
};

QuadratureRule computeGaussLegendreRule(size_t pointCount) {
  QuadratureRule rule;
  const auto degree = static_cast<double>(pointCount);
  for (size_t root = 0; root < pointCount; root++) {
    double x = std::cos(std::numbers::pi * (static_cast<double>(root) + 0.75) / (degree + 0.5));
    double derivative = 0;
    for (int newtonStep = 0; newtonStep < 6; newtonStep++) {
      double value = 1;
      double previous = 0;
      for (size_t order = 1; order <= pointCount; order++) {
        const auto k = static_cast<double>(order);
        previous = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * previous) / k);
      }
      derivative = degree * (x * value - previous) / (x * x - 1);
      x -= value / derivative;
    }
    rule.points.push_back((1 + x) / 2);
    rule.weights.push_back(1 / ((1 - x * x) * derivative * derivative));
  }
  return rule;
}

// Edge 2n leads from node n to its left child, and 2n + 1 to its right.
int32_t getEdgeChild(const Tree& tree, size_t edge) {
  return edge % 2 == 0 ? tree.nodes[edge / 2].left : tree.nodes[edge / 2].right;
}

// For each edge, the child's cover as a fraction of the parent's.
std::vector<double> computeEdgeFractions(const Tree& tree) {
  const std::vector<double> covers = tree.computeNodeCovers();
  std::vector<double> fractions(2 * covers.size());
  for (size_t edge = 0; edge < fractions.size(); edge++) {
    fractions[edge] = tree.getCoverFraction(getEdgeChild(tree, edge), edge / 2, covers);
  }
  return fractions;
}

class TreeExplainer {
 public:
  TABBOOST_KERNEL void prepareTree(const Tree& tree) {
    tree_ = &tree;
    pointCount_ = roundUp(ceilDiv(indexEdges(), 2), Float64x2::size);
    QuadratureRule& rule = rules_[pointCount_];
    if (rule.points.empty()) rule = computeGaussLegendreRule(pointCount_);
    const size_t edgeCount = 2 * tree.nodes.size();
    factors_.reset(multiplyChecked(edgeCount * kStateCount, pointCount_));
    contributionWeights_.reset(factors_.size());
    buildEulerTour();
    const size_t bufferEntryCount = 2 * std::ranges::max(depths_) + 3;
    batchSize_ = std::clamp<size_t>(kPathBufferBytes / sizeof(double) / (bufferEntryCount * pointCount_), 1,
                                    kMaxBatchRows);
    products_.reset(multiplyChecked(bufferEntryCount * batchSize_, pointCount_));
    sums_.reset(products_.size());
    states_.reset(bufferEntryCount * batchSize_);
    std::fill_n(products_.data(), batchSize_ * pointCount_, 1.0);
    std::fill_n(states_.data(), batchSize_, kSatisfied);

    std::vector<double> fractions = computeEdgeFractions(tree);
    fractions.push_back(1);
    for (size_t edge = 0; edge < edgeCount; edge++) {
      const double previousFraction = fractions[previousEdges_[edge / 2]];
      fractions[edge] *= previousFraction;
      for (size_t state = 0; state < kStateCount; state++) {
        tabulateEdge(rule, (edge * kStateCount + state) * pointCount_,
                     {previousFraction, state > 0 ? 1.0 : 0.0}, {fractions[edge], state > 1 ? 1.0 : 0.0});
      }
    }
  }

  size_t getBatchSize() const { return batchSize_; }

  // Adds to `values`, which is [row][output][column].
  TABBOOST_KERNEL void explainRows(std::span<const double* const> rows, const TreeEnsemble& ensemble,
                                   size_t columnCount, double* values) {
    const Tree& tree = *tree_;
    const size_t valuesPerRow = ensemble.getOutputCount() * columnCount;
    std::array<double, kMaxBatchRows> contributions{};
    for (size_t output = 0; output < tree.outputCount; output++) {
      for (const int32_t visit : eulerTour_) {
        if (visit >= 0) {
          propagateDown(visit, rows);
          continue;
        }
        accumulateUp(~visit, output, {contributions.data(), rows.size()});
        const auto& sourceColumns = ensemble.features[tree.nodes[~visit].featureIndex]->getColumns();
        const double fraction = 1 / static_cast<double>(sourceColumns.size());
        for (const uint32_t column : sourceColumns) {
          double* destination = values + (tree.firstOutput + output) * columnCount + column;
          for (size_t row = 0; row < rows.size(); row++)
            destination[row * valuesPerRow] += contributions[row] * fraction;
        }
      }
    }
  }

 private:
  // A row's state at an edge: it violated an earlier split on the feature (0), violates this split (1), or
  // satisfies all of them (2).
  static constexpr size_t kStateCount = 3;
  static constexpr uint32_t kSatisfied = 2;

  struct PathFactor {
    double zeroFraction;
    double oneFraction;
    double evaluateAt(double t) const { return zeroFraction * (1 - t) + oneFraction * t; }
  };

  // Fills parentEdges_, previousEdges_ and depths_. Returns the maximum number of distinct features on a
  // path. The edge index 2 * nodeCount means no edge.
  size_t indexEdges() {
    const auto& nodes = tree_->nodes;
    const auto noEdge = static_cast<uint32_t>(2 * nodes.size());
    parentEdges_.assign(nodes.size(), noEdge);
    previousEdges_.assign(nodes.size(), noEdge);
    depths_.assign(nodes.size(), 0);
    std::vector<uint32_t> distinctFeatureCounts(nodes.size());
    for (uint32_t node = 0; node < nodes.size(); node++) {
      uint32_t edge = parentEdges_[node];
      if (edge != noEdge) {
        depths_[node] = depths_[edge / 2] + 1;
        distinctFeatureCounts[node] = distinctFeatureCounts[edge / 2];
      }
      if (depths_[node] >= kMaxShapDepth) {
        throwError(ErrorCode::LimitExceeded, "SHAP supports trees of up to ", kMaxShapDepth,
                   " levels, and this model has a deeper one. Train with a lower 'maxDepth'.");
      }
      while (edge != noEdge && nodes[edge / 2].featureIndex != nodes[node].featureIndex)
        edge = parentEdges_[edge / 2];
      previousEdges_[node] = edge;
      if (edge == noEdge) distinctFeatureCounts[node]++;
      for (const uint32_t childEdge : {2 * node, 2 * node + 1}) {
        if (const int32_t child = getEdgeChild(*tree_, childEdge); child >= 0)
          parentEdges_[child] = childEdge;
      }
    }
    return std::ranges::max(distinctFeatureCounts);
  }

  // An edge replaces its feature's factor, and subtracts the previous edge's contribution for its subtree.
  void tabulateEdge(const QuadratureRule& rule, size_t offset, PathFactor before, PathFactor after) {
    for (size_t point = 0; point < pointCount_; point++) {
      const double previousFactor = before.evaluateAt(rule.points[point]);
      const double currentFactor = after.evaluateAt(rule.points[point]);
      const bool isReachable = currentFactor > 1e-280;
      factors_[offset + point] = isReachable ? currentFactor / previousFactor : 0;
      contributionWeights_[offset + point] =
          isReachable ? rule.weights[point] * ((after.oneFraction - after.zeroFraction) / currentFactor -
                                               (before.oneFraction - before.zeroFraction) / previousFactor)
                      : 0;
    }
  }

  void buildEulerTour() {
    eulerTour_.clear();
    for (std::vector<int32_t> stack{0}; !stack.empty();) {
      const int32_t visit = eulerTour_.emplace_back(stack.back());
      stack.pop_back();
      if (visit < 0) continue;
      stack.push_back(~visit);
      for (const int32_t child : {tree_->nodes[visit].right, tree_->nodes[visit].left}) {
        if (child >= 0) stack.push_back(child);
      }
    }
  }

  // The offset of an edge's first row in the path buffers. The traversal needs two edges per depth at a time.
  size_t getBufferOffset(size_t edge) const {
    return edge / 2 == depths_.size() ? 0 : (2 * depths_[edge / 2] + 1 + edge % 2) * batchSize_;
  }

  TABBOOST_KERNEL void propagateDown(size_t index, std::span<const double* const> rows) {
    const Tree& tree = *tree_;
    const Node& node = tree.nodes[index];
    const size_t pointCount = pointCount_;
    const size_t batchSize = batchSize_;
    const uint32_t* previousStates = &states_[getBufferOffset(previousEdges_[index])];
    uint32_t* states = &states_[getBufferOffset(2 * index)];
    const double* factors = &factors_[2 * index * kStateCount * pointCount];
    const double* product = &products_[getBufferOffset(parentEdges_[index]) * pointCount];
    double* left = &products_[getBufferOffset(2 * index) * pointCount];
    double* right = left + batchSize * pointCount;
    for (size_t row = 0; row < rows.size(); row++) {
      const uint32_t wasSatisfied = previousStates[row] / kSatisfied;
      const auto goesLeft = static_cast<uint32_t>(tree.goesLeft(node, rows[row][node.featureIndex]));
      states[row] = wasSatisfied + (wasSatisfied & goesLeft);
      states[batchSize + row] = wasSatisfied + (wasSatisfied & ~goesLeft);
      const double* leftFactor = factors + states[row] * pointCount;
      const double* rightFactor = factors + (kStateCount + states[batchSize + row]) * pointCount;
      for (size_t point = 0, offset = row * pointCount; point < pointCount;
           point += Float64x2::size, offset += Float64x2::size) {
        const Float64x2 parentProduct = Float64x2::load_aligned(product + offset);
        (parentProduct * Float64x2::load_aligned(leftFactor + point)).store_aligned(left + offset);
        (parentProduct * Float64x2::load_aligned(rightFactor + point)).store_aligned(right + offset);
      }
    }
  }

  // Sums leafValue * product over the node's subtree, and writes each row's contribution to the node's
  // feature.
  TABBOOST_KERNEL void accumulateUp(size_t index, size_t output, std::span<double> contributions) {
    const Tree& tree = *tree_;
    const size_t pointCount = pointCount_;
    const size_t batchSize = batchSize_;
    const auto getSubtreeSum = [&](size_t edge) {
      const int32_t child = getEdgeChild(tree, edge);
      const size_t offset = getBufferOffset(edge) * pointCount;
      return child < 0
                 ? std::pair(&products_[offset], tree.leafValues[size_t{tree.outputCount} * ~child + output])
                 : std::pair(&sums_[offset], 1.0);
    };
    const auto [left, leftScale] = getSubtreeSum(2 * index);
    const auto [right, rightScale] = getSubtreeSum(2 * index + 1);
    const uint32_t* states = &states_[getBufferOffset(2 * index)];
    const double* weights = &contributionWeights_[2 * index * kStateCount * pointCount];
    double* sum = &sums_[getBufferOffset(parentEdges_[index]) * pointCount];
    for (size_t row = 0; row < contributions.size(); row++) {
      const double* leftWeights = weights + states[row] * pointCount;
      const double* rightWeights = weights + (kStateCount + states[batchSize + row]) * pointCount;
      Float64x2 contribution(0.0);
      for (size_t point = 0, offset = row * pointCount; point < pointCount;
           point += Float64x2::size, offset += Float64x2::size) {
        const Float64x2 leftSum = Float64x2::load_aligned(left + offset) * leftScale;
        const Float64x2 rightSum = Float64x2::load_aligned(right + offset) * rightScale;
        (leftSum + rightSum).store_aligned(sum + offset);
        contribution += leftSum * Float64x2::load_aligned(leftWeights + point) +
                        rightSum * Float64x2::load_aligned(rightWeights + point);
      }
      contributions[row] = xsimd::reduce_add(contribution);
    }
  }

  const Tree* tree_ = nullptr;
  size_t pointCount_ = 0;
  std::map<size_t, QuadratureRule> rules_;
  // For each node: the edge from its parent, and the nearest ancestor edge that splits on the same feature.
  std::vector<uint32_t> parentEdges_;
  std::vector<uint32_t> previousEdges_;
  std::vector<uint32_t> depths_;
  // A node's index on entry, and ~index on exit.
  std::vector<int32_t> eulerTour_;
  // [edge][state][point]
  Buffer<double> factors_;
  Buffer<double> contributionWeights_;
  // The path buffers are [getBufferOffset(edge) + row], and then [point] for products_ and sums_.
  size_t batchSize_ = 1;
  Buffer<uint32_t> states_;
  Buffer<double> products_;
  Buffer<double> sums_;
};

}  // namespace

std::vector<double> computeExpectedValues(const TreeEnsemble& ensemble) {
  std::vector<double> scores = ensemble.baseScores;
  for (const Tree& tree : ensemble.trees) {
    const auto addLeaf = [&](size_t leaf, double fraction) {
      for (size_t i = 0; i < tree.outputCount; i++)
        scores[tree.firstOutput + i] += fraction * tree.leafValues[leaf * tree.outputCount + i];
    };
    if (tree.nodes.empty()) addLeaf(0, 1);
    const std::vector<double> fractions = computeEdgeFractions(tree);
    std::vector<double> pathFractions(tree.nodes.size(), 1.0);
    for (size_t edge = 0; edge < fractions.size(); edge++) {
      const int32_t child = getEdgeChild(tree, edge);
      if (child < 0) {
        addLeaf(~child, pathFractions[edge / 2] * fractions[edge]);
      } else {
        pathFractions[child] = pathFractions[edge / 2] * fractions[edge];
      }
    }
  }
  return scores;
}

std::vector<double> computeShapValues(const TreeEnsemble& ensemble, const Table& table, size_t begin,
                                      size_t end, ThreadPool& pool) {
  constexpr size_t kMaxBlockRows = 256;
  const size_t columnCount = table.columns.size();
  const size_t valuesPerRow = multiplyChecked(ensemble.getOutputCount(), columnCount);
  std::vector<double> values(multiplyChecked(end - begin, valuesPerRow));
  std::vector<TreeExplainer> explainers(pool.getConcurrency());
  const size_t blockRows = std::clamp<size_t>(ceilDiv(end - begin, pool.getConcurrency()), 1, kMaxBlockRows);
  pool.parallelForBlocks(end - begin, blockRows, [&](size_t blockBegin, size_t blockEnd, size_t worker) {
    const TransformedRows transformedRows(ensemble.features, table, begin + blockBegin, begin + blockEnd);
    std::vector<const double*> rows(blockEnd - blockBegin);
    for (size_t row = 0; row < rows.size(); row++) rows[row] = transformedRows.getRow(row);
    TreeExplainer& explainer = explainers[worker];
    for (const Tree& tree : ensemble.trees) {
      if (tree.nodes.empty()) continue;
      explainer.prepareTree(tree);
      for (size_t row = 0; row < rows.size(); row += explainer.getBatchSize()) {
        explainer.explainRows(
            std::span(rows).subspan(row, std::min(explainer.getBatchSize(), rows.size() - row)), ensemble,
            columnCount, &values[(blockBegin + row) * valuesPerRow]);
      }
    }
  });
  return values;
}

}  // namespace tabboost
