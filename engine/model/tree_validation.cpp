#include "model/tree_validation.h"

#include <functional>

#include "base/model_error.h"

namespace tabboost {
namespace {

// Builds a message only on failure, because a model may have millions of nodes.
class TreeValidator {
 public:
  TreeValidator(const TreeEnsemble& ensemble, const InputColumns& inputColumns)
      : ensemble_(ensemble), inputColumns_(inputColumns) {}

  void validateTree(size_t treeIndex) {
    treeIndex_ = treeIndex;
    const Tree& tree = ensemble_.trees[treeIndex];
    if (tree.round >= INT32_MAX || (treeIndex > 0 && tree.round < ensemble_.trees[treeIndex - 1].round))
      rejectTree("round ", tree.round, " is out of order");
    validateLeaves(tree);
    for (const auto& codes : tree.categorySets) {
      if (std::ranges::adjacent_find(codes, std::greater_equal{}) != codes.end())
        rejectTree("a category set is not in ascending order");
    }
    hasParent_.assign(tree.nodes.size() + tree.getLeafCount(), 0);
    for (size_t nodeIndex = 0; nodeIndex < tree.nodes.size(); nodeIndex++) {
      validateSplit(tree, nodeIndex);
      validateChildren(tree, nodeIndex);
    }
  }

 private:
  template <class... Parts>
  [[noreturn]] void rejectTree(const Parts&... parts) const {
    throwInvalidModel("in tree ", treeIndex_, ", ", concat(parts...));
  }

  [[noreturn]] void rejectNode(size_t nodeIndex, const char* field, int64_t value, const char* reason) const {
    rejectTree("node ", nodeIndex, " has ", field, " ", value, ", which ", reason);
  }

  void validateLeaves(const Tree& tree) const {
    const size_t leafCount = tree.getLeafCount();
    if (tree.outputCount == 0 || uint64_t{tree.firstOutput} + tree.outputCount > ensemble_.getOutputCount()) {
      rejectTree("firstOutput ", tree.firstOutput, " and width ", tree.outputCount, " are out of range for ",
                 ensemble_.getOutputCount(), " outputs");
    }
    if (tree.leafValues.size() != uint64_t{tree.outputCount} * leafCount ||
        tree.leafCovers.size() != leafCount) {
      rejectTree("there are ", tree.leafValues.size(), " leaf values and ", tree.leafCovers.size(),
                 " leaf weights for ", leafCount, " leaves");
    }
    if (!areAllFinite(tree.leafValues)) rejectTree("a leaf value is not finite");
    if (!areAllFinite(tree.leafCovers) || std::ranges::min(tree.leafCovers) < 0)
      rejectTree("a leaf weight is negative or not finite");
  }

  void validateSplit(const Tree& tree, size_t nodeIndex) const {
    const Node& node = tree.nodes[nodeIndex];
    if (node.featureIndex >= ensemble_.features.size())
      rejectNode(nodeIndex, "feature index", node.featureIndex, "is out of range");
    if (!std::isfinite(node.threshold) || std::isnan(node.gain))
      rejectTree("node ", nodeIndex, " has a non-finite threshold or a NaN gain");
    if (!node.isCategorical()) return;
    if (static_cast<size_t>(node.categorySetIndex) >= tree.categorySets.size())
      rejectNode(nodeIndex, "category set index", node.categorySetIndex, "is out of range");
    const FeatureTransform& feature = *ensemble_.features[node.featureIndex];
    if (!feature.isIdentity() || !inputColumns_.hasKind(feature.getColumns()[0], ColumnKind::Category))
      rejectNode(nodeIndex, "a categorical split on feature", node.featureIndex, "is not categorical");
    const auto& codes = tree.categorySets[node.categorySetIndex];
    if (!codes.empty() && codes.back() >= inputColumns_.schema[feature.getColumns()[0]].categories.size())
      rejectNode(nodeIndex, "category code", codes.back(), "is out of range");
  }

  // n nodes have 2n children, and there are 2n nodes and leaves besides the root. So if the children are
  // distinct, everything is reachable.
  void validateChildren(const Tree& tree, size_t nodeIndex) {
    const size_t nodeCount = tree.nodes.size();
    for (const int32_t child : {tree.nodes[nodeIndex].left, tree.nodes[nodeIndex].right}) {
      const size_t index = child < 0 ? ~child : child;
      if (child < 0 ? index > nodeCount : index >= nodeCount)
        rejectNode(nodeIndex, "child index", child, "is out of range");
      const size_t flagIndex = child < 0 ? nodeCount + index : index;
      if (flagIndex <= nodeIndex || hasParent_[flagIndex] != 0)
        rejectNode(nodeIndex, "child index", child, "creates a cycle or a second parent");
      hasParent_[flagIndex] = 1;
    }
  }

  const TreeEnsemble& ensemble_;
  const InputColumns& inputColumns_;
  size_t treeIndex_ = 0;
  // A flag for each node, then one for each leaf.
  std::vector<uint8_t> hasParent_;
};

}  // namespace

void validateTrees(const TreeEnsemble& ensemble, const InputColumns& inputColumns) {
  TreeValidator validator(ensemble, inputColumns);
  for (size_t treeIndex = 0; treeIndex < ensemble.trees.size(); treeIndex++)
    validator.validateTree(treeIndex);
}

}  // namespace tabboost
