#pragma once

// The binary part of the model file: the link function and the body. docs/model-format.md gives the layout.

#include <string>
#include <string_view>

#include "model/model.h"

namespace tabboost {

std::string serializeModel(const Model& model);

// Sets the link and the body of a model that already has its data spec. The caller validates the result.
void deserializeModel(std::string_view bytes, Model& model);

// Format version 1 stores every type of body in these fields. A stack shares one record with its final model.
//
// A body type has `static std::optional<Body> deserialize(ModelRecord&, BinaryReader&)`, which returns
// nothing for another type's `bodyId`. It removes its own members from the end of `layers`, and may read
// further bytes. Any layers that remain make it the final model of a StackedModel.
struct ModelRecord {
  Task task;
  // A body without trees uses only `baseScores`, whose length is its output count.
  TreeEnsemble treeEnsemble;
  // The field `combiner` in the file.
  uint8_t bodyId;
  std::vector<double> weights;
  std::vector<ModelLayer> layers;
};

// The record's `layers` are `stackLayers`, followed by `members` unless that is null.
void writeModelRecord(BinaryWriter& writer, const TreeEnsemble& treeEnsemble, uint8_t bodyId,
                      const std::vector<double>& weights, std::span<const ModelLayer> stackLayers,
                      const ModelLayer* members = nullptr);

}  // namespace tabboost
