#include "api/tree_description.h"

#include "base/error.h"

namespace tabboost::api {
namespace {

const Tree& getTree(const TreeEnsemble& ensemble, size_t treeIndex) {
  if (treeIndex >= ensemble.trees.size()) {
    throwError(ErrorCode::InvalidOption, "treeIndex (", treeIndex, ") must be less than the tree count (",
               ensemble.trees.size(), ").");
  }
  return ensemble.trees[treeIndex];
}

SplitDescription describeSplit(const Schema& schema, const FeatureTransform& feature, const Tree& tree,
                               const Node& node) {
  SplitDescription split{.left = node.left,
                         .right = node.right,
                         .gain = node.gain,
                         .transformName = std::string(feature.getType().displayName),
                         .columns = feature.getColumns(),
                         .missingLeft = node.missingLeft};
  const size_t categoryCount = schema[split.columns[0]].categories.size();
  if (node.categorySetIndex != Node::kNumeric) {
    split.leftCategories = tree.categorySets[node.categorySetIndex];
  } else if (auto categorySplit = feature.toCategorySplit(node.threshold, categoryCount)) {
    split.leftCategories = std::move(categorySplit->leftCategories);
    split.missingLeft = categorySplit->missingLeft;
  } else {
    split.threshold = node.threshold;
  }
  return split;
}

}  // namespace

TreeDescription describeTree(const LoadedModel& model, size_t treeIndex) {
  const TreeEnsemble& ensemble = requireTreeEnsemble(model.getModel(), "show its trees");
  const Tree& tree = getTree(ensemble, treeIndex);
  TreeDescription description{.leafValues = tree.leafValues,
                              .leafCovers = tree.leafCovers,
                              .firstOutput = tree.firstOutput,
                              .outputCount = tree.outputCount,
                              .round = tree.round};
  const Schema& schema = model.getModel().dataSpec.schema;
  for (const Node& node : tree.nodes)
    description.splits.push_back(describeSplit(schema, *ensemble.features[node.featureIndex], tree, node));
  return description;
}

std::vector<DecisionStep> traceDecisionPath(const LoadedModel& model, size_t treeIndex, const Table& table,
                                            size_t row) {
  const TreeEnsemble& ensemble = requireTreeEnsemble(model.getModel(), "show a row's path");
  const Tree& tree = getTree(ensemble, treeIndex);
  model.validateTable(table);
  if (row >= table.rowCount)
    throwError(ErrorCode::InvalidOption, "row (", row, ") must be less than the row count (", table.rowCount,
               ").");
  std::vector<DecisionStep> steps;
  for (int32_t nodeIndex = tree.getRootIndex(); nodeIndex >= 0;) {
    const Node& node = tree.nodes[nodeIndex];
    const FeatureTransform& feature = *ensemble.features[node.featureIndex];
    DecisionStep& step = steps.emplace_back();
    feature.apply(table, row, {&step.value, 1});
    step.goesLeft = tree.goesLeft(node, step.value);
    if (feature.isSingleCategoryEncoding())
      table.columns[feature.getColumns()[0]].readRows(row, {&step.value, 1});
    nodeIndex = step.goesLeft ? node.left : node.right;
  }
  return steps;
}

}  // namespace tabboost::api
