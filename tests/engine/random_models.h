#pragma once

// Random models with every tree shape and every transform that training creates, and random tables for them.

#include <cfloat>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "model/model.h"
#include "transform/category_lookup.h"
#include "transform/date_parts.h"
#include "transform/identity.h"
#include "transform/registry.h"

namespace tabboost::testing {

struct RandomModelConfig {
  uint32_t outputCount = 1;
  uint32_t treeCount = 6;
  uint32_t leafCount = 12;
  bool isMultiOutput = false;
  bool isOblivious = false;
  uint32_t categoryCount = 9;
  // Every n-th category gets a random direction. Half of the others follow the node's missing direction.
  uint32_t randomCategoryInterval = 1;
};

// Thresholds and feature values come from one grid, so that many values equal a threshold.
inline double drawNumber(Random& random) { return (random.nextBelow(1400) - 700.0) / 100; }
inline double drawTimestamp(Random& random) { return (random.nextBelow(900'000) - 300'000.0) * 3'600'000; }

inline FeatureTransformPtr createRandomLookup(const Schema& schema, const std::vector<uint32_t>& columns,
                                              Random& random) {
  std::set<std::vector<uint32_t>> keys;
  for (int entry = 0; entry < 12; entry++) {
    std::vector<uint32_t> key;
    for (const uint32_t column : columns)
      key.push_back(random.nextBelow(schema[column].categories.size() + 1));
    keys.insert(key);
  }
  CategoryLookupTransform::LookupTable table{.fallback = 0.25F};
  for (const auto& key : keys) {
    table.keys.insert(table.keys.end(), key.begin(), key.end());
    table.values.push_back(static_cast<float>(drawNumber(random)));
  }
  return std::make_shared<const CategoryLookupTransform>(columns, std::move(table));
}

inline Node createRandomSplit(const Model& model, const RandomModelConfig& config, Tree& tree,
                              Random& random) {
  Node node{.featureIndex = random.nextBelow(model.getTreeEnsemble().features.size()),
            .gain = 1,
            .missingLeft = random.nextBelow(2) == 0};
  const FeatureTransform& feature = *model.getTreeEnsemble().features[node.featureIndex];
  const ColumnSpec& column = model.dataSpec.schema[feature.getColumns()[0]];
  node.threshold = random.nextBelow(30) == 0 ? DBL_MAX : drawNumber(random);
  if (column.kind == ColumnKind::Date) {
    node.threshold = feature.isIdentity()
                         ? drawTimestamp(random)
                         : random.nextBelow(7) + (feature.getType() == kYearTransform ? 1980 : 0.5);
  }
  if (feature.isIdentity() && column.kind == ColumnKind::Category) {
    node.threshold = 0;
    node.categorySetIndex = static_cast<int32_t>(tree.categorySets.size());
    auto& codes = tree.categorySets.emplace_back();
    for (uint32_t code = 0; code < column.categories.size(); code++) {
      const bool goesLeft = code % config.randomCategoryInterval == 0 ? random.nextBelow(2) == 0
                                                                      : code % 2 == 1 && node.missingLeft;
      if (goesLeft) codes.push_back(code);
    }
  }
  return node;
}

inline Tree createRandomTree(const Model& model, const RandomModelConfig& config, Random& random) {
  Tree tree;
  const uint32_t leafCount = config.isOblivious || random.nextBelow(8) > 0 ? config.leafCount : 1;
  // The edge into each current leaf: 2 * parent, plus 1 for a right child, or -1 for the root.
  std::vector<int32_t> openEdges{-1};
  const auto attachChild = [&tree](int32_t edge, int32_t child) {
    if (edge >= 0) (edge % 2 == 0 ? tree.nodes[edge / 2].left : tree.nodes[edge / 2].right) = child;
  };
  for (int32_t nodeIndex = 0; openEdges.size() < leafCount; nodeIndex++) {
    const bool repeatsLevelSplit = config.isOblivious && (nodeIndex & (nodeIndex + 1)) != 0;
    tree.nodes.push_back(repeatsLevelSplit ? Node(tree.nodes.back())
                                           : createRandomSplit(model, config, tree, random));
    const auto chosenEdge = openEdges.begin() + (config.isOblivious ? 0 : random.nextBelow(openEdges.size()));
    attachChild(*chosenEdge, nodeIndex);
    openEdges.erase(chosenEdge);
    openEdges.insert(openEdges.end(), {2 * nodeIndex, 2 * nodeIndex + 1});
  }
  tree.outputCount = config.isMultiOutput ? config.outputCount : 1;
  for (const uint32_t leaf : random.makePermutation(leafCount)) {
    attachChild(openEdges[tree.leafCovers.size()], ~static_cast<int32_t>(leaf));
    tree.leafCovers.push_back(static_cast<float>(random.nextBelow(4) * random.nextBelow(30)));
    for (uint32_t i = 0; i < tree.outputCount; i++) tree.leafValues.push_back(random.nextNormal());
  }
  return tree;
}

inline Model createRandomModel(const RandomModelConfig& config, Random& random) {
  Model model;
  Schema& schema = model.dataSpec.schema;
  schema = {{"a"},
            {"b"},
            {"few", ColumnKind::Category, {"x", "y", "z"}},
            {"many", ColumnKind::Category},
            {"date", ColumnKind::Date}};
  for (uint32_t code = 0; code < config.categoryCount; code++)
    schema[3].categories.push_back(concat("c", code));
  model.dataSpec.targetNames = {"target"};
  TreeEnsemble& ensemble = model.getTreeEnsemble();
  for (uint32_t column = 0; column < schema.size(); column++)
    ensemble.features.push_back(createIdentityTransform(column));
  for (const FeatureTransformPtr& datePart : deriveFeatures(schema[4], 4))
    ensemble.features.push_back(datePart);
  ensemble.features.push_back(createRandomLookup(schema, {3}, random));
  ensemble.features.push_back(createRandomLookup(schema, {2, 3}, random));
  for (uint32_t output = 0; output < config.outputCount; output++)
    ensemble.baseScores.push_back(random.nextNormal());
  for (uint32_t index = 0; index < config.treeCount; index++) {
    Tree& tree = ensemble.trees.emplace_back(createRandomTree(model, config, random));
    tree.firstOutput = config.isMultiOutput ? 0 : index % config.outputCount;
    tree.round = config.isMultiOutput ? index : index / config.outputCount;
  }
  return model;
}

inline Table createRandomTable(const Schema& schema, size_t rowCount, Random& random) {
  Table table{rowCount, {}};
  for (const ColumnSpec& column : schema) {
    std::vector<double> values(rowCount);
    for (double& value : values) {
      value = column.kind == ColumnKind::Date ? drawTimestamp(random) : drawNumber(random);
      if (random.nextBelow(40) == 0) value *= INFINITY;
      if (column.kind == ColumnKind::Category)
        value = column.categories.empty() ? NAN : 1.0 * random.nextBelow(column.categories.size());
      if (random.nextBelow(10) == 0) value = NAN;
    }
    table.columns.push_back(Column::fromValues(std::move(values)));
  }
  return table;
}

}  // namespace tabboost::testing
