#include "model/serialization.h"

#include "base/binary_io.h"
#include "model/tree_serialization.h"

namespace tabboost {
namespace {

constexpr size_t kMaxNestingDepth = 8;
constexpr size_t kMinModelBytes = 16;

void writeModel(BinaryWriter& writer, const Model& model) {
  writer.writeValue(model.outputStage.link);
  model.serializeBody(writer, {});
}

void writeLayer(BinaryWriter& writer, const ModelLayer& layer) {
  writer.writeVarint(layer.size());
  for (const Model& member : layer) writeModel(writer, member);
}

// Offers the record to each alternative of ModelBody from `Index` on.
template <size_t Index = 0>
ModelBody deserializeBody(ModelRecord& record, BinaryReader& reader) {
  if constexpr (Index == std::variant_size_v<ModelBody>) {
    throwInvalidModel("field 'combiner' has unknown value ", record.bodyId);
  } else {
    using Body = std::variant_alternative_t<Index, ModelBody>;
    if constexpr (!std::is_same_v<Body, StackedModel>) {
      if (std::optional<Body> body = Body::deserialize(record, reader)) return std::move(*body);
    }
    return deserializeBody<Index + 1>(record, reader);
  }
}

void readModel(BinaryReader& reader, Task task, size_t depth, Model& model) {
  checkModel(depth <= kMaxNestingDepth, "stacks are nested more than ", kMaxNestingDepth, " levels deep");
  model.outputStage.link = reader.readEnum(Link::Probability, "link");
  ModelRecord record{task, readTreeEnsemble(reader), reader.readValue<uint8_t>(),
                     reader.readVector<double>()};
  record.layers.resize(reader.readLength(kMinModelBytes));
  for (ModelLayer& layer : record.layers) {
    layer.resize(reader.readLength(kMinModelBytes));
    for (Model& member : layer) readModel(reader, task, depth + 1, member);
  }
  // In format version 1, a combiner has no effect without layers.
  if (record.layers.empty() && record.bodyId <= WeightedEnsemble::kVoteBodyId)
    record.bodyId = TreeEnsemble::kBodyId;
  model.body = deserializeBody(record, reader);
  if (!record.layers.empty())
    model.body = StackedModel(std::move(record.layers), {.body = std::move(model.body)});
}

}  // namespace

void writeModelRecord(BinaryWriter& writer, const TreeEnsemble& treeEnsemble, uint8_t bodyId,
                      const std::vector<double>& weights, std::span<const ModelLayer> stackLayers,
                      const ModelLayer* members) {
  writeTreeEnsemble(writer, treeEnsemble);
  writer.writeValue(bodyId);
  writer.writeVector(weights);
  writer.writeVarint(stackLayers.size() + (members != nullptr ? 1 : 0));
  for (const ModelLayer& layer : stackLayers) writeLayer(writer, layer);
  if (members != nullptr) writeLayer(writer, *members);
}

std::string serializeModel(const Model& model) {
  BinaryWriter writer;
  writeModel(writer, model);
  return std::move(writer).releaseBytes();
}

void deserializeModel(std::string_view bytes, Model& model) {
  BinaryReader reader(bytes);
  readModel(reader, model.dataSpec.task, 0, model);
  checkModel(reader.getRemainingSize() == 0, reader.getRemainingSize(), " bytes follow the end of the model");
}

}  // namespace tabboost
