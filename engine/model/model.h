#pragma once

#include <string>
#include <variant>
#include <vector>

#include "data/labeled_dataset.h"
#include "model/linear_model.h"
#include "model/output_stage.h"
#include "model/stacked_model.h"
#include "model/tree_ensemble.h"
#include "model/weighted_ensemble.h"

namespace tabboost {

// Maps columns to raw scores. To add a type of model, satisfy ModelBodyType and list it here.
using ModelBody = std::variant<TreeEnsemble, LinearModel, WeightedEnsemble, StackedModel>;

struct Model {
  // Unused in a member of another model.
  DataSpec dataSpec;
  OutputStage outputStage;
  ModelBody body;
  // A JSON object that the engine only carries: params, history, notes, a decision threshold.
  std::string details = "{}";

  ModelSummary getSummary() const;
  size_t getOutputCount() const { return getSummary().outputCount; }

  bool isTreeEnsemble() const { return std::holds_alternative<TreeEnsemble>(body); }
  // Requires isTreeEnsemble(). For a model that a user supplied, call requireTreeEnsemble.
  const TreeEnsemble& getTreeEnsemble() const { return std::get<TreeEnsemble>(body); }
  TreeEnsemble& getTreeEnsemble() { return std::get<TreeEnsemble>(body); }

  // These dispatch to the body: see ModelBodyType.
  std::unique_ptr<RawPredictor> createRawPredictor() const;
  void validateBody(const InputColumns& inputColumns) const;
  void markUsedColumns(std::vector<bool>& isColumnUsed) const;
  void serializeBody(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const;
};

// Throws Unsupported for another type of model. `operation` completes "so it cannot ...".
const TreeEnsemble& requireTreeEnsemble(const Model& model, const char* operation);

// Throws InvalidModel if the model violates an invariant that the engine relies on. Every loader calls it.
void validateModel(const Model& model);

}  // namespace tabboost
