#pragma once

#include <string_view>

#include "model/model.h"

namespace tabboost {

// The inverse of MatrixModel: given a model over the matrix of one of our exports, restores the original
// columns, classes, feature transforms and thresholds from the recipe that the export embedded.
void restoreFromRecipe(std::string_view recipeText, Model& model);

}  // namespace tabboost
