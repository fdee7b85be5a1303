#include "api/model_io.h"

#include "formats/metadata_json.h"
#include "formats/model_file.h"

namespace tabboost::api {

ByteString saveModel(const LoadedModel& model) { return {tabboost::saveModel(model.getModel())}; }

std::unique_ptr<LoadedModel> loadModel(const ByteString& file) {
  return std::make_unique<LoadedModel>(tabboost::loadModel(file.bytes));
}

std::unique_ptr<LoadedModel> loadUnnamedModel(const DataShape& shape, const ByteString& file) {
  Model model{.dataSpec = createUnnamedDataSpec(shape)};
  return loadTrees(file.bytes, model) ? std::make_unique<LoadedModel>(std::move(model)) : nullptr;
}

ModelMetadata getMetadata(const LoadedModel& model) { return parseMetadata(model.getModel().details); }

}  // namespace tabboost::api
