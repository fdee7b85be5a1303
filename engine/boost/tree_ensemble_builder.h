#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "features/feature.h"
#include "grow/split_info.h"
#include "model/model.h"

namespace tabboost {

// Converts bin thresholds to feature values. Node::featureIndex indexes `features`; leaf values are left
// empty.
Tree toModelTree(const TreeStructure& structure, const Features& features);

// Merges trees from different feature lists into one ensemble, with deduplicated feature transforms.
class TreeEnsembleBuilder {
 public:
  // If `initEnsemble` is not null, its trees come first, and the rounds of added trees continue after its
  // last.
  TreeEnsembleBuilder(const TreeEnsemble* initEnsemble, size_t outputCount);

  // In each method, `weight` multiplies the scores or leaf values.
  void addBaseScores(std::span<const double> scores, double weight);
  void addTree(Tree tree, const Features& features, double weight);
  // Adds the base scores and all trees of `ensemble`, interleaved by round with the others.
  void addEnsemble(const TreeEnsemble& ensemble, double weight);
  TreeEnsemble buildEnsemble();

 private:
  void addScaledTree(Tree tree, double weight);
  uint32_t findOrAddFeature(const FeatureTransformPtr& transform);

  TreeEnsemble ensemble_;
  uint32_t firstRound_ = 0;
  std::map<std::shared_ptr<const FeatureTransform>, uint32_t> indexByTransform_;
  std::multimap<std::vector<uint32_t>, uint32_t> indicesByColumns_;
};

}  // namespace tabboost
