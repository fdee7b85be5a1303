#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace tabboost {

constexpr int kModelFileVersion = 1;

// Writes the native format: one JSON object in the canonical layout of three lines, which hold the header
// (summary and data spec), `details` and `trees`. TypeScript parses the first two lines without the third.
std::string saveModel(const Model& model);

// Accepts any whitespace and member order. Throws InvalidModel unless the model is valid.
Model loadModel(std::string_view file);

// For a caller that has parsed the first two lines itself, and set the shape of `model.dataSpec` from them.
// Returns false if the layout is not canonical or the summary is wrong: those lines are then unreliable.
bool loadTrees(std::string_view file, Model& model);

}  // namespace tabboost
