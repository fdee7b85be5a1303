#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "transform/feature_transform.h"

namespace tabboost {

// An internal node, which is a split.
struct Node {
  static constexpr int32_t kNumeric = -1;

  // A numerical split sends `value <= threshold` left. Always finite.
  double threshold = 0;
  // An index into TreeEnsemble::features.
  uint32_t featureIndex = 0;
  // A child index: a later node's index or, if negative, ~leafIndex.
  int32_t left = 0;
  int32_t right = 0;
  // For a categorical split, an index into Tree::categorySets. The set's categories go left.
  int32_t categorySetIndex = kNumeric;
  float gain = 0;
  // The default direction, for a missing value or an unseen category.
  bool missingLeft = false;

  bool isCategorical() const { return categorySetIndex != kNumeric; }
};

// A binary decision tree whose root is nodes[0]. A tree with no nodes is a single leaf.
struct Tree {
  std::vector<Node> nodes;
  // Each holds ascending category codes.
  std::vector<std::vector<uint32_t>> categorySets;
  // [leaf][output], added to outputs [firstOutput, firstOutput + outputCount). Shrinkage is already applied.
  std::vector<double> leafValues;
  // The cover, or total training weight, of each leaf. Zero for an empty leaf of an oblivious tree.
  std::vector<float> leafCovers;
  uint32_t firstOutput = 0;
  uint32_t outputCount = 1;
  // The zero-based boosting round. A round has a tree for each class and each bagging member.
  uint32_t round = 0;

  size_t getLeafCount() const { return nodes.size() + 1; }
  // The root as a child index.
  int32_t getRootIndex() const { return nodes.empty() ? ~0 : 0; }

  bool goesLeft(const Node& node, double value) const {
    if (node.isCategorical()) return categoryGoesLeft(node, toCategoryKey(value));
    return std::isnan(value) ? node.missingLeft : value <= node.threshold;
  }
  bool categoryGoesLeft(const Node& node, uint32_t categoryKey) const {
    return categoryKey == 0
               ? node.missingLeft
               : std::ranges::binary_search(categorySets[node.categorySetIndex], categoryKey - 1);
  }

  uint32_t findLeaf(const double* featureValues) const {
    int32_t index = getRootIndex();
    while (index >= 0) {
      const Node& node = nodes[index];
      index = goesLeft(node, featureValues[node.featureIndex]) ? node.left : node.right;
    }
    return ~index;
  }

  std::vector<double> computeNodeCovers() const {
    std::vector<double> covers(nodes.size());
    for (size_t index = nodes.size(); index-- > 0;) {
      covers[index] = getCover(nodes[index].left, covers) + getCover(nodes[index].right, covers);
    }
    return covers;
  }
  // The cover-weighted mean of the leaf values in each node's subtree.
  std::vector<double> computeNodeMeans(size_t output = 0) const {
    const std::vector<double> covers = computeNodeCovers();
    std::vector<double> means(nodes.size());
    for (size_t index = nodes.size(); index-- > 0;) {
      for (const int32_t child : {nodes[index].left, nodes[index].right}) {
        means[index] += getCoverFraction(child, index, covers) *
                        (child < 0 ? leafValues[size_t{outputCount} * ~child + output] : means[child]);
      }
    }
    return means;
  }
  // The child's cover divided by the parent's, or 0.5 if the parent's is zero.
  double getCoverFraction(int32_t child, size_t parent, const std::vector<double>& nodeCovers) const {
    return nodeCovers[parent] > 0 ? getCover(child, nodeCovers) / nodeCovers[parent] : 0.5;
  }
  double getCover(int32_t child, const std::vector<double>& nodeCovers) const {
    return child < 0 ? leafCovers[~child] : nodeCovers[child];
  }
};

}  // namespace tabboost
