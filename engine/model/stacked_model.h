#pragma once

#include "model/model_body.h"

namespace tabboost {

// Stacked generalization: layers of models whose outputs are the inputs of a final model.
//
// The first layer reads the table. Each later layer, and then the final model, reads the table's columns
// followed by the previous layer's predictions, one column for each output of each member. A final
// LinearModel instead reads only the last layer's raw scores.
class StackedModel {
 public:
  // Only the body of `finalModel` is used: the enclosing Model has the output stage.
  StackedModel(std::vector<ModelLayer> layers, Model finalModel);

  const std::vector<ModelLayer>& getLayers() const { return layers_; }
  const Model& getFinalModel() const { return *finalModel_; }
  bool isFinalInputRawScores() const;

  ModelSummary getSummary() const;
  std::unique_ptr<RawPredictor> createPredictor() const;
  void validate(const InputColumns& inputColumns) const;
  void markUsedColumns(std::vector<bool>& isColumnUsed) const;
  // Throws Unsupported if this is itself the final model of a stack, which format version 1 cannot hold.
  void serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const;

 private:
  std::vector<ModelLayer> layers_;
  std::shared_ptr<const Model> finalModel_;
};

// Returns the input of the layer after `members`: the table's columns, then each member's predictions.
// `rawScores` is [member][row][output].
Table appendPredictionColumns(Table table, const ModelLayer& members,
                              std::vector<std::vector<double>> rawScores);

}  // namespace tabboost
