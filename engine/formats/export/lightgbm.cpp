#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <set>

#include "formats/export/embedding.h"
#include "formats/export/export.h"
#include "formats/export/export_metadata.h"
#include "formats/export/matrix_model.h"
#include "formats/lightgbm_constants.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

// Empty for several outputs with no link: without an objective, LightGBM returns the raw scores.
std::string formatLightGbmObjective(const Model& model) {
  static const std::map<std::string, std::string> kObjectivesByLoss{{"absolute", "regression_l1"},
                                                                    {"huber", "huber"},
                                                                    {"quantile", "quantile"},
                                                                    {"lambdarank", "lambdarank"}};
  const size_t outputCount = model.getOutputCount();
  const Link link = model.outputStage.link;
  const std::string loss = ExportMetadata(model).lossName;
  if (link == Link::Softmax) return concat("objective=multiclass num_class:", outputCount, '\n');
  if (link == Link::Sigmoid) {
    return outputCount == 1 ? "objective=binary sigmoid:1\n"
                            : concat("objective=multiclassova num_class:", outputCount, " sigmoid:1\n");
  }
  if (link == Link::Exp) {
    if (outputCount > 1) {
      throwError(ErrorCode::Unsupported,
                 "LightGBM supports a log link for one target only, and the model has ", outputCount,
                 ". Set 'target' to one column, or export to another format.");
    }
    return concat("objective=", loss == "gamma" || loss == "tweedie" ? loss : "poisson", '\n');
  }
  if (outputCount > 1) return "";
  return concat("objective=", kObjectivesByLoss.contains(loss) ? kObjectivesByLoss.at(loss) : "regression",
                '\n');
}

// LightGBM requires unique names without whitespace or JSON punctuation. The recipe has the original names.
std::vector<std::string> createLightGbmFeatureNames(const MatrixModel& matrixModel) {
  const auto getColumnName = [&](uint32_t column) { return matrixModel.model.dataSpec.schema[column].name; };
  const auto isForbidden = [](uint8_t byte) {
    return byte <= ' ' ||
           std::string_view("\",:=[]{}").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  std::vector<std::string> names;
  std::set<std::string> usedNames;
  for (const MatrixFeature& feature : matrixModel.features) {
    std::string name = joinElements(feature.transform->getColumns(), "*", getColumnName);
    if (!feature.transform->isIdentity()) name += concat('_', feature.transform->getType().name);
    if (feature.isRankEncoded) name += "_rank";
    std::ranges::replace_if(name, isForbidden, '_');
    while (name.empty() || !usedNames.insert(name).second) name += concat('_', names.size());
    names.push_back(name);
  }
  return names;
}

// An element of `feature_infos`: the category codes, or the range of the values.
std::string formatLightGbmFeatureInfo(const MatrixFeature& feature, const Schema& schema) {
  if (feature.isCategorical) {
    const size_t categoryCount = schema[feature.transform->getColumns()[0]].categories.size();
    return joinElements(std::views::iota(-1, static_cast<int32_t>(categoryCount)), ":");
  }
  const std::vector<double>& thresholds = feature.thresholds;
  if (thresholds.empty()) return "none";
  if (feature.isRankEncoded) return concat("[0:", thresholds.size(), ']');
  return concat('[', formatRoundTrip(thresholds.front()), ':', formatRoundTrip(thresholds.back()), ']');
}

bool isIntegerOrBooleanLiteral(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const bool isNonzeroInteger = !digits.empty() && digits.size() < 16 && digits[0] != '0' &&
                                digits.find_first_not_of("0123456789") == std::string_view::npos;
  return isNonzeroInteger || text == "0" || text == "true" || text == "false";
}

// `pandas_categorical`, with which LightGBM converts a DataFrame's category columns to our codes. Null if
// there are no categorical columns.
OrderedJson serializePandasCategories(const Schema& schema) {
  OrderedJson categoryLists;
  for (const ColumnSpec& column : schema) {
    if (column.kind != ColumnKind::Category) continue;
    const bool areAllLiterals = std::ranges::all_of(column.categories, isIntegerOrBooleanLiteral);
    OrderedJson& categories = categoryLists.emplace_back(OrderedJson::array());
    for (const std::string& category : column.categories)
      categories.emplace_back(areAllLiterals ? Json::parse(category) : Json(category));
  }
  return categoryLists;
}

int32_t roundToRowCount(double cover) {
  return static_cast<int32_t>(std::min(std::round(cover), double{INT32_MAX}));
}

// Each set is a bitset of 32-bit words.
void appendLightGbmCategorySets(const Tree& tree, std::string& text) {
  std::vector<size_t> boundaries{0};
  std::vector<uint32_t> words;
  for (const auto& codes : tree.categorySets) {
    words.resize(boundaries.back() + codes.back() / 32 + 1);
    for (const uint32_t code : codes) words[boundaries.back() + code / 32] |= 1U << code % 32;
    boundaries.push_back(words.size());
  }
  text += concat("cat_boundaries=", joinElements(boundaries, " "),
                 "\ncat_threshold=", joinElements(words, " "), '\n');
}

void appendLightGbmTree(const Tree& tree, size_t treeIndex, std::string& text) {
  const auto appendLine = [&text](const char* key, const auto& elements, const auto& projection) {
    const auto formatElement = [&](const auto& element) {
      return formatRoundTrip(std::invoke(projection, element));
    };
    text += concat(key, '=', joinElements(elements, " ", formatElement), '\n');
  };
  const std::vector<double> covers = tree.computeNodeCovers();
  text += concat("Tree=", treeIndex, "\nnum_leaves=", tree.getLeafCount(),
                 "\nnum_cat=", tree.categorySets.size(), '\n');
  appendLine("split_feature", tree.nodes, &Node::featureIndex);
  appendLine("split_gain", tree.nodes, &Node::gain);
  appendLine("threshold", tree.nodes, [](const Node& node) {
    if (node.isCategorical()) return concat(node.categorySetIndex);
    return node.threshold == DBL_MAX ? "inf" : formatRoundTrip(node.threshold);
  });
  appendLine("decision_type", tree.nodes, [](const Node& node) {
    return static_cast<int32_t>(LightGbmMissingType::Nan) << kLightGbmMissingTypeShift |
           (node.missingLeft ? kLightGbmDefaultLeftMask : 0) |
           (node.isCategorical() ? kLightGbmCategoricalMask : 0);
  });
  appendLine("left_child", tree.nodes, &Node::left);
  appendLine("right_child", tree.nodes, &Node::right);
  appendLine("leaf_value", tree.leafValues, std::identity{});
  appendLine("leaf_weight", tree.leafCovers, std::identity{});
  appendLine("leaf_count", tree.leafCovers, roundToRowCount);
  appendLine("internal_value", tree.computeNodeMeans(), std::identity{});
  appendLine("internal_weight", covers, std::identity{});
  appendLine("internal_count", covers, roundToRowCount);
  if (!tree.categorySets.empty()) appendLightGbmCategorySets(tree, text);
  text += "is_linear=0\nshrinkage=1\n\n\n";
}

}  // namespace

std::string exportLightGbm(const Model& model) {
  checkOutputStageSupport(model, "LightGBM");
  const MatrixModel matrixModel(model, MatrixModel::Precision::Float64);
  const Schema& schema = model.dataSpec.schema;
  const size_t outputCount = model.getOutputCount();
  const auto formatInfo = [&](const MatrixFeature& feature) {
    return formatLightGbmFeatureInfo(feature, schema);
  };
  std::string text =
      concat("tree\nversion=v4\nnum_class=", outputCount, "\nnum_tree_per_iteration=", outputCount,
             "\nlabel_index=0\nmax_feature_idx=", matrixModel.features.size() - 1, '\n',
             formatLightGbmObjective(model),
             "feature_names=", joinElements(createLightGbmFeatureNames(matrixModel), " "),
             "\nfeature_infos=", joinElements(matrixModel.features, " ", formatInfo), "\n\n");
  size_t treeIndex = 0;
  for (const Tree& tree : matrixModel.createSingleOutputTrees()) appendLightGbmTree(tree, treeIndex++, text);
  text += concat("end of trees\n\ntabboost:", matrixModel.serializeRecipe(),
                 "\n\npandas_categorical:", dumpEmbeddableJson(serializePandasCategories(schema)), '\n');
  return text;
}

}  // namespace tabboost
