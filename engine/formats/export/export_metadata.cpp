#include "formats/export/export_metadata.h"

namespace tabboost {

ExportMetadata::ExportMetadata(const Model& model) {
  const Json details = Json::parse(model.details);
  if (const Json& loss = getJsonMember(getJsonMember(details, "params"), "loss"); loss.is_string()) {
    lossName = loss.get<std::string>();
    recipeDetails["params"]["loss"] = loss;
  }
  const Json& savedDecision = getJsonMember(details, "decision");
  const Json& threshold = getJsonMember(savedDecision, "threshold");
  for (const std::string& labelJson : model.dataSpec.classes) {
    const Json label = Json::parse(labelJson);
    if (label == getJsonMember(savedDecision, "positiveClass") && threshold.is_number()) {
      decision = {classLabels.size(), threshold.get<double>()};
      recipeDetails["decision"] = savedDecision;
    }
    classLabels.push_back(label.is_string() ? label.get<std::string>() : labelJson);
  }
}

}  // namespace tabboost
