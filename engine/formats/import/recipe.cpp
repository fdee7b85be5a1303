#include "formats/import/recipe.h"

#include "formats/data_spec_json.h"
#include "formats/float32.h"
#include "formats/transform_json.h"

namespace tabboost {
namespace {

// The thresholds that a feature had before export, if the format could not store them exactly.
struct OriginalThresholds {
  std::vector<double> values;
  bool isRankEncoded;

  // Continued training in the other library can add splits, so `threshold` may have no original.
  double restoreThreshold(double threshold) const {
    if (values.empty()) return threshold;
    if (isRankEncoded) {
      if (threshold < 0) return -DBL_MAX;
      return threshold >= static_cast<double>(values.size()) ? DBL_MAX
                                                             : values[static_cast<size_t>(threshold)];
    }
    const float rounded = roundToFloat32(threshold);
    const auto match = std::ranges::lower_bound(values, rounded, {}, roundToFloat32);
    return match != values.end() && roundToFloat32(*match) == rounded ? *match : threshold;
  }
};

}  // namespace

void restoreFromRecipe(std::string_view recipeText, Model& model) {
  const Json recipe = parseJsonText(recipeText, "recipe");
  if (const uint32_t version = parseJsonIndex(recipe.at("version"), UINT32_MAX, "version"); version != 1) {
    throwError(ErrorCode::InvalidModel, "The export's recipe has version ", version,
               ", and this release reads version 1. Open it with a newer tabboost.");
  }
  model.dataSpec = parseDataSpec(recipe);
  if (getJsonMember(recipe, "link") == getLinkName(Link::Probability))
    model.outputStage.link = Link::Probability;
  Json details = Json::parse(model.details);
  details.update(recipe.at("details"));
  model.details = dumpJson(details);

  TreeEnsemble& ensemble = model.getTreeEnsemble();
  const Json::array_t& inputs = parseJsonArray(recipe.at("inputs"), "inputs");
  checkModel(inputs.size() == ensemble.features.size(), "the recipe has ", inputs.size(),
             " inputs, but the model has ", ensemble.features.size(), " features");
  std::vector<OriginalThresholds> originals;
  for (size_t feature = 0; feature < inputs.size(); feature++) {
    const Json& input = inputs[feature];
    ensemble.features[feature] = parseTransformJson(input, model.dataSpec.schema.size());
    originals.push_back({input.value("thresholds", std::vector<double>{}), input.value("ranked", false)});
    checkModel(std::ranges::is_sorted(originals.back().values), "the thresholds of the recipe's input ",
               feature, " are not sorted");
  }
  for (Tree& tree : ensemble.trees) {
    for (Node& node : tree.nodes) {
      if (!node.isCategorical())
        node.threshold = originals[node.featureIndex].restoreThreshold(node.threshold);
    }
  }
}

}  // namespace tabboost
