#include "model/model.h"

#include "base/model_error.h"

namespace tabboost {

ModelSummary Model::getSummary() const {
  return std::visit([](const ModelBodyType auto& typedBody) { return typedBody.getSummary(); }, body);
}

std::unique_ptr<RawPredictor> Model::createRawPredictor() const {
  return std::visit([](const auto& typedBody) { return typedBody.createPredictor(); }, body);
}

void Model::validateBody(const InputColumns& inputColumns) const {
  std::visit([&](const auto& typedBody) { typedBody.validate(inputColumns); }, body);
}

void Model::markUsedColumns(std::vector<bool>& isColumnUsed) const {
  std::visit([&](const auto& typedBody) { typedBody.markUsedColumns(isColumnUsed); }, body);
}

void Model::serializeBody(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const {
  std::visit([&](const auto& typedBody) { typedBody.serialize(writer, stackLayers); }, body);
}

const TreeEnsemble& requireTreeEnsemble(const Model& model, const char* operation) {
  if (!model.isTreeEnsemble()) {
    throwError(ErrorCode::Unsupported, "A stacked model is not a single tree ensemble, so it cannot ",
               operation,
               ". Train without the option 'stack', and with effort: 'default', for a model that can.");
  }
  return model.getTreeEnsemble();
}

void validateModel(const Model& model) {
  const DataSpec& dataSpec = model.dataSpec;
  model.validateBody({dataSpec.schema, dataSpec.schema.size()});
  const size_t outputCount = model.getOutputCount();
  const size_t classCount = dataSpec.classes.size();
  if (dataSpec.task == Task::Binary) {
    checkModel(classCount == 2 && outputCount == 1,
               "a binary model requires 2 classes and 1 output, but has ", classCount, " and ", outputCount);
  } else if (dataSpec.task == Task::Multiclass) {
    checkModel(classCount == outputCount && outputCount > 1,
               "a multiclass model requires one output for each of 2 or more classes, but has ", outputCount,
               " outputs and ", classCount, " classes");
  }
}

}  // namespace tabboost
