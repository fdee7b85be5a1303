// The JavaScript and Python exports: a runtime file with the model embedded as JSON. Strings from the user's
// data appear only inside that JSON.

#include "formats/data_spec_json.h"
#include "formats/export/cell_encoding.h"
#include "formats/export/embedding.h"
#include "formats/export/export.h"
#include "formats/export/export_metadata.h"
#include "formats/transform_json.h"

namespace tabboost {
namespace {

constexpr std::string_view kJavaScriptRuntime =
#include "embedded/model_mjs.h"
    ;
constexpr std::string_view kPythonRuntime =
#include "embedded/model_py.h"
    ;
constexpr std::string_view kScriptPlaceholder = "__MODEL_DATA__";

// The runtime files document this layout.
OrderedJson serializeScriptTree(const Tree& tree) {
  OrderedJson::array_t nodes;
  nodes.reserve(5 * tree.nodes.size());
  for (const Node& node : tree.nodes) {
    nodes.emplace_back(node.featureIndex);
    nodes.push_back(node.isCategorical() ? OrderedJson(tree.categorySets[node.categorySetIndex])
                                         : toJsonNumber(node.threshold));
    nodes.emplace_back(node.missingLeft ? 1 : 0);
    nodes.emplace_back(node.left);
    nodes.emplace_back(node.right);
  }
  return OrderedJson::array(
      {tree.firstOutput, tree.outputCount, std::move(nodes), toJsonNumbers(tree.leafValues)});
}

std::string serializeScriptModel(const Model& model) {
  const TreeEnsemble& ensemble = model.getTreeEnsemble();
  const std::string& offsetColumn = model.outputStage.offsetColumn;
  const auto decision = ExportMetadata(model).decision;
  OrderedJson object;
  object["task"] = getTaskName(model.dataSpec.task);
  object["link"] = getLinkName(model.outputStage.link);
  object["classes"] = serializeClasses(model.dataSpec);
  object["decision"] = decision ? OrderedJson{{"positiveClassIndex", decision->positiveClassIndex},
                                              {"threshold", decision->threshold}}
                                : OrderedJson();
  object["offset"] = offsetColumn.empty() ? OrderedJson() : serializeCellEncoding({offsetColumn});
  object["baseScores"] = toJsonNumbers(ensemble.baseScores);
  object["columns"] = serializeCellEncodings(model.dataSpec.schema);
  OrderedJson& transforms = object["transforms"] = OrderedJson::array();
  for (const FeatureTransformPtr& transform : ensemble.features)
    transforms.push_back(serializeTransformJson(*transform));
  object["trees"] = OrderedJson::array();
  return insertTreeJson(dumpEmbeddableJson(object), ensemble.trees.size(),
                        [&](size_t index) { return serializeScriptTree(ensemble.trees[index]); });
}

}  // namespace

std::string exportJavaScript(const Model& model) {
  return fillRuntimeTemplate(kJavaScriptRuntime, kScriptPlaceholder, serializeScriptModel(model));
}

std::string exportPython(const Model& model) {
  return fillRuntimeTemplate(kPythonRuntime, kScriptPlaceholder, serializeScriptModel(model));
}

}  // namespace tabboost
