#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/json.h"
#include "model/model.h"

namespace tabboost {

// The parts of a model's details and class labels that the exporters use.
struct ExportMetadata {
  explicit ExportMetadata(const Model& model);

  // The positive class is predicted if its probability is at least `threshold`.
  struct DecisionThreshold {
    size_t positiveClassIndex;
    double threshold;
  };
  std::optional<DecisionThreshold> decision;
  // Empty if the model does not record its loss.
  std::string lossName;
  // The recipe's `details`: the decision threshold and the loss, as the model's details store them.
  Json recipeDetails = Json::object();
  // Each class label as text, without quotes if it is a string.
  std::vector<std::string> classLabels;
};

}  // namespace tabboost
