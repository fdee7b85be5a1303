#include "boost/tree_ensemble_builder.h"

#include <algorithm>
#include <utility>

#include "base/sort.h"

namespace tabboost {
namespace {

// Infrequent categories, of which there may be thousands, share the missing bin. The category set therefore
// lists the child that does not contain it.
std::vector<uint32_t> getCategoriesOppositeMissing(const SplitInfo& split, const Feature& feature) {
  std::vector<uint32_t> codes;
  for (uint32_t bin = 1; bin < feature.getBinCount(); bin++) {
    if (split.goesRight(bin) != split.goesRight(kMissingBin))
      codes.push_back(static_cast<uint32_t>(feature.binValues[bin - 1]));
  }
  return codes;
}

}  // namespace

Tree toModelTree(const TreeStructure& structure, const Features& features) {
  Tree tree;
  tree.nodes.resize(structure.splits.size());
  // For each leaf, the child pointer that refers to it.
  int32_t root = 0;
  std::vector<int32_t*> childLinks(structure.getLeafCount(), &root);
  for (size_t index = 0; index < structure.splits.size(); index++) {
    const auto& [leaf, split] = structure.splits[index];
    const Feature& feature = *features[split.feature];
    Node& node = tree.nodes[index];
    node.featureIndex = split.feature;
    node.gain = static_cast<float>(std::min<double>(split.gain, std::numeric_limits<float>::max()));
    *childLinks[leaf] = static_cast<int32_t>(index);
    childLinks[leaf] = &node.left;
    childLinks[index + 1] = &node.right;
    if (feature.binType == BinType::Categories) {
      node.categorySetIndex = static_cast<int32_t>(tree.categorySets.size());
      tree.categorySets.push_back(getCategoriesOppositeMissing(split, feature));
      if (!split.goesRight(kMissingBin)) std::swap(childLinks[leaf], childLinks[index + 1]);
    } else {
      node.threshold = split.threshold;
      node.missingLeft = split.missingLeft;
    }
    *childLinks[leaf] = ~static_cast<int32_t>(leaf);
    *childLinks[index + 1] = ~static_cast<int32_t>(index + 1);
  }
  return tree;
}

TreeEnsembleBuilder::TreeEnsembleBuilder(const TreeEnsemble* initEnsemble, size_t outputCount) {
  ensemble_.baseScores.resize(outputCount);
  if (initEnsemble == nullptr) return;
  addEnsemble(*initEnsemble, 1);
  firstRound_ = initEnsemble->trees.empty() ? 0 : initEnsemble->trees.back().round + 1;
}

void TreeEnsembleBuilder::addBaseScores(std::span<const double> scores, double weight) {
  for (size_t output = 0; output < scores.size(); output++)
    ensemble_.baseScores[output] += weight * scores[output];
}

uint32_t TreeEnsembleBuilder::findOrAddFeature(const FeatureTransformPtr& transform) {
  for (auto [entry, end] = indicesByColumns_.equal_range(transform->getColumns()); entry != end; ++entry) {
    if (*ensemble_.features[entry->second] == *transform) return entry->second;
  }
  ensemble_.features.push_back(transform);
  return indicesByColumns_
      .emplace(transform->getColumns(), static_cast<uint32_t>(ensemble_.features.size() - 1))
      ->second;
}

void TreeEnsembleBuilder::addTree(Tree tree, const Features& features, double weight) {
  for (Node& node : tree.nodes) {
    const auto [entry, isNew] = indexByTransform_.try_emplace(features[node.featureIndex]->transform);
    if (isNew) entry->second = findOrAddFeature(entry->first);
    node.featureIndex = entry->second;
  }
  addScaledTree(std::move(tree), weight);
}

void TreeEnsembleBuilder::addEnsemble(const TreeEnsemble& ensemble, double weight) {
  addBaseScores(ensemble.baseScores, weight);
  std::vector<uint32_t> featureIndices;
  for (const FeatureTransformPtr& transform : ensemble.features)
    featureIndices.push_back(findOrAddFeature(transform));
  for (Tree tree : ensemble.trees) {
    for (Node& node : tree.nodes) node.featureIndex = featureIndices[node.featureIndex];
    addScaledTree(std::move(tree), weight);
  }
}

void TreeEnsembleBuilder::addScaledTree(Tree tree, double weight) {
  for (double& value : tree.leafValues) value *= weight;
  tree.round += firstRound_;
  ensemble_.trees.push_back(std::move(tree));
}

TreeEnsemble TreeEnsembleBuilder::buildEnsemble() {
  sortAscending(ensemble_.trees, [](const Tree& tree) { return tree.round; });
  return std::move(ensemble_);
}

}  // namespace tabboost
