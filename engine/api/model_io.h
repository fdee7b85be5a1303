#pragma once

// tabboost's own model file. api/model_conversion.h has the other formats.

#include <memory>

#include "api/loaded_model.h"
#include "model/model_metadata.h"

namespace tabboost::api {

ByteString saveModel(const LoadedModel& model);

// Accepts any layout of the file's JSON. Throws InvalidModel.
std::unique_ptr<LoadedModel> loadModel(const ByteString& file);

// For a host that has parsed the file's header and details itself, which JavaScript does several times
// faster. The result has no names and no details. Returns null if the file does not have the layout of
// saveModel.
std::unique_ptr<LoadedModel> loadUnnamedModel(const DataShape& shape, const ByteString& file);

ModelMetadata getMetadata(const LoadedModel& model);

}  // namespace tabboost::api
