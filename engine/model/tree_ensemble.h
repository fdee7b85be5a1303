#pragma once

#include "model/model_body.h"
#include "model/tree.h"

namespace tabboost {

// An additive tree model: the raw scores are baseScores plus one leaf value from each tree. Bagging and
// blending produce one of these too, with each member's leaf values scaled by its weight.
struct TreeEnsemble {
  static constexpr uint8_t kBodyId = 0;

  std::vector<FeatureTransformPtr> features;
  // [output]
  std::vector<double> baseScores;
  // In ascending order of round.
  std::vector<Tree> trees;
  // True for bootstrap bagging, where each round is one member: the sum of the first n rounds is then
  // scaled by roundCount / n.
  bool isAveraged = false;

  size_t getOutputCount() const { return baseScores.size(); }
  uint32_t getRoundCount() const { return trees.empty() ? 0 : trees.back().round + 1; }

  ModelSummary getSummary() const { return {getOutputCount(), getRoundCount(), trees.size()}; }
  std::unique_ptr<RawPredictor> createPredictor() const;
  void validate(const InputColumns& inputColumns) const;
  void markUsedColumns(std::vector<bool>& isColumnUsed) const;
  void serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const;
  static std::optional<TreeEnsemble> deserialize(ModelRecord& record, BinaryReader& reader);
};

}  // namespace tabboost
