#include "model/tree_ensemble.h"

#include "base/model_error.h"
#include "model/serialization.h"
#include "model/tree_predictor.h"
#include "model/tree_validation.h"

namespace tabboost {

std::unique_ptr<RawPredictor> TreeEnsemble::createPredictor() const {
  return std::make_unique<TreePredictor>(*this);
}

void TreeEnsemble::validate(const InputColumns& inputColumns) const {
  checkModel(!baseScores.empty() && areAllFinite(baseScores), "baseScores is empty or not finite");
  for (const FeatureTransformPtr& feature : features) feature->validate(inputColumns);
  validateTrees(*this, inputColumns);
}

void TreeEnsemble::markUsedColumns(std::vector<bool>& isColumnUsed) const {
  for (const Tree& tree : trees) {
    for (const Node& node : tree.nodes) {
      for (const uint32_t column : features[node.featureIndex]->getColumns()) {
        if (column < isColumnUsed.size()) isColumnUsed[column] = true;
      }
    }
  }
}

void TreeEnsemble::serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const {
  writeModelRecord(writer, *this, kBodyId, {}, stackLayers);
}

std::optional<TreeEnsemble> TreeEnsemble::deserialize(ModelRecord& record, BinaryReader& /*reader*/) {
  if (record.bodyId != kBodyId) return std::nullopt;
  return std::move(record.treeEnsemble);
}

}  // namespace tabboost
