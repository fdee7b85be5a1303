#include <fast_float/fast_float.h>

#include <cfloat>
#include <cmath>
#include <set>

#include "base/model_error.h"
#include "formats/import/imported_model_builder.h"
#include "formats/import/importers.h"
#include "formats/lightgbm_constants.h"
#include "formats/text_utils.h"
#include "transform/zero_as_missing.h"

namespace tabboost {
namespace {

// Removes the first token and its separator from `text`, and returns the token.
std::string_view consumeToken(std::string_view& text, char separator) {
  const std::string_view token = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), token.size() + 1));
  return token;
}

template <class T>
std::vector<T> parseNumberList(std::string_view text, char separator = ' ') {
  std::vector<T> numbers;
  while (!text.empty()) {
    const std::string_view token = consumeToken(text, separator);
    const auto [end, error] =
        fast_float::from_chars(token.data(), token.data() + token.size(), numbers.emplace_back());
    checkModel(end == token.data() + token.size() &&
                   (error == std::errc{} || (std::is_floating_point_v<T> && !token.empty())),
               "a list of numbers has a malformed element at index ", numbers.size() - 1);
  }
  return numbers;
}

// The key=value lines of the header, or of one tree.
class LightGbmSection {
 public:
  // Consumes `text` up to, but not including, the first line of the next section.
  explicit LightGbmSection(std::string_view& text) {
    while (!text.starts_with("Tree=") && !text.starts_with("end of trees")) {
      checkModel(!text.empty(), "the file is truncated before \"end of trees\"");
      std::string_view line = stripWhitespace(consumeToken(text, '\n'));
      const std::string_view key = consumeToken(line, '=');
      values_[key] = line;
    }
  }

  bool hasKey(std::string_view key) const { return values_.contains(key); }
  std::string_view getText(std::string_view key) const { return hasKey(key) ? values_.at(key) : ""; }

  template <class T>
  std::vector<T> parseList(std::string_view key, size_t expectedSize) const {
    std::vector<T> numbers = parseNumberList<T>(getText(key));
    if (numbers.size() != expectedSize)
      throwInvalidModel('"', key, "\" has ", numbers.size(), " numbers; expected ", expectedSize);
    return numbers;
  }

  uint32_t parseCount(std::string_view key) const { return parseList<uint32_t>(key, 1)[0]; }

 private:
  std::map<std::string_view, std::string_view> values_;
};

// The remainder of the last line that starts with `prefix`, or an empty view.
std::string_view findLineByPrefix(std::string_view text, std::string_view prefix) {
  const size_t offset = text.rfind(concat('\n', prefix));
  if (offset == std::string_view::npos) return {};
  text.remove_prefix(offset + 1 + prefix.size());
  return stripWhitespace(consumeToken(text, '\n'));
}

class LightGbmParser {
 public:
  explicit LightGbmParser(std::string_view text) : remainingText_(text), header_(remainingText_) {}

  Model parseModel() && {
    parseFeatures();
    builder_.setOutputCount(header_.parseCount("num_tree_per_iteration"));
    double leafScale = parseObjective();
    TreeEnsemble& ensemble = builder_.model.getTreeEnsemble();
    const auto outputCount = static_cast<uint32_t>(ensemble.getOutputCount());
    for (uint32_t index = 0; consumeToken(remainingText_, '\n').starts_with("Tree="); index++) {
      Tree& tree = ensemble.trees.emplace_back(parseTree(LightGbmSection(remainingText_)));
      tree.firstOutput = index % outputCount;
      tree.round = index / outputCount;
    }
    checkModel(ensemble.trees.size() % outputCount == 0, "the tree count (", ensemble.trees.size(),
               ") is not a multiple of \"num_tree_per_iteration\" (", outputCount, ')');
    checkModel(!header_.hasKey("tree_sizes") ||
                   parseNumberList<uint64_t>(header_.getText("tree_sizes")).size() == ensemble.trees.size(),
               "the length of \"tree_sizes\" differs from the tree count (", ensemble.trees.size(), ')');
    ensemble.isAveraged = header_.hasKey("average_output");
    if (ensemble.isAveraged) leafScale /= std::max(ensemble.getRoundCount(), 1U);
    for (Tree& tree : ensemble.trees) {
      for (double& value : tree.leafValues) value *= leafScale;
    }
    // The category names come last, so a truncated file would silently be imported with ids as its
    // categories.
    checkModel(remainingText_.find("\nparameters:") == std::string_view::npos ||
                   remainingText_.find("\nend of parameters") != std::string_view::npos,
               "the file is truncated before \"end of parameters\"");
    builder_.recipeText = findLineByPrefix(remainingText_, "tabboost:");
    if (builder_.recipeText.empty()) parsePandasCategories();
    return std::move(builder_).buildModel();
  }

 private:
  void parseFeatures() {
    std::vector<std::string> names;
    for (std::string_view nameList = header_.getText("feature_names"); !nameList.empty();) {
      const std::string_view name = consumeToken(nameList, ' ');
      names.emplace_back(name == concat("Column_", names.size()) ? "" : name);
    }
    checkModel(names.size() == uint64_t{header_.parseCount("max_feature_idx")} + 1,
               "the length of \"feature_names\" (", names.size(), ") is not \"max_feature_idx\" + 1");
    builder_.setFeatures(names.size(), names);
  }

  // Returns the factor by which the objective scales raw scores: its `sigmoid` parameter, or 1.
  double parseObjective() {
    static const std::map<std::string_view, std::string_view> kLossNames{{"regression", "squared"},
                                                                         {"regression_l1", "absolute"},
                                                                         {"huber", "huber"},
                                                                         {"quantile", "quantile"},
                                                                         {"poisson", "poisson"},
                                                                         {"gamma", "gamma"},
                                                                         {"tweedie", "tweedie"},
                                                                         {"binary", "logistic"},
                                                                         {"cross_entropy", "logistic"},
                                                                         {"multiclass", "softmax"},
                                                                         {"multiclassova", "logistic"},
                                                                         {"lambdarank", "lambdarank"},
                                                                         {"rank_xendcg", "lambdarank"},
                                                                         {"fair", ""},
                                                                         {"mape", ""},
                                                                         {"custom", ""},
                                                                         {"", ""}};
    std::string_view tokens = header_.getText("objective");
    const std::string_view name = consumeToken(tokens, ' ');
    if (!kLossNames.contains(name) || tokens.find("sqrt") != std::string_view::npos) {
      throwError(ErrorCode::Unsupported, "LightGBM's objective ",
                 quoteForMessage(header_.getText("objective")), " cannot be imported.");
    }
    builder_.setLoss(kLossNames.at(name));
    if (name == "multiclassova") builder_.model.dataSpec.task = Task::Multiclass;
    while (!tokens.empty()) {
      std::string_view parameter = consumeToken(tokens, ' ');
      if (consumeToken(parameter, ':') == "sigmoid") return parseNumberList<double>(parameter).at(0);
    }
    return 1;
  }

  static std::vector<uint32_t> decodeBitset(std::span<const uint32_t> bitsetWords) {
    std::vector<uint32_t> codes;
    for (size_t bit = 0; bit < bitsetWords.size() * 32; bit++) {
      if ((bitsetWords[bit / 32] >> bit % 32 & 1) != 0) codes.push_back(static_cast<uint32_t>(bit));
    }
    return codes;
  }

  static void parseCategorySets(const LightGbmSection& section, Tree& tree) {
    const size_t setCount = section.parseCount("num_cat");
    if (setCount == 0) return;
    const auto boundaries = section.parseList<uint32_t>("cat_boundaries", setCount + 1);
    checkModel(boundaries.size() > 1 && std::ranges::is_sorted(boundaries),
               "\"cat_boundaries\" is not sorted");
    const auto bitsetWords = section.parseList<uint32_t>("cat_threshold", boundaries.back());
    for (size_t setIndex = 0; setIndex < setCount; setIndex++) {
      tree.categorySets.push_back(
          decodeBitset(std::span(bitsetWords)
                           .subspan(boundaries[setIndex], boundaries[setIndex + 1] - boundaries[setIndex])));
    }
  }

  void parseNumericalSplit(Node& node, double threshold, int32_t decisionType) {
    // LightGBM rounds values of magnitude up to kZeroThreshold to zero before it compares.
    if (threshold >= -kZeroThreshold && threshold < 0) threshold = std::nextafter(-kZeroThreshold, -1.0);
    if (threshold >= 0 && threshold < kZeroThreshold) threshold = kZeroThreshold;
    checkModel(!std::isnan(threshold), "a threshold is NaN");
    node.threshold = std::clamp(threshold, -DBL_MAX, DBL_MAX);
    const auto missingType = static_cast<LightGbmMissingType>(decisionType >> kLightGbmMissingTypeShift & 3);
    node.missingLeft = missingType == LightGbmMissingType::None
                           ? threshold >= 0
                           : (decisionType & kLightGbmDefaultLeftMask) != 0;
    if (missingType != LightGbmMissingType::Zero) return;
    auto& transforms = builder_.model.getTreeEnsemble().features;
    const auto [entry, isInserted] = zeroAsMissingFeatures_.try_emplace(node.featureIndex, transforms.size());
    if (isInserted)
      transforms.push_back(createStatelessTransform(kZeroAsMissingTransform, {node.featureIndex}));
    node.featureIndex = entry->second;
  }

  Tree parseTree(const LightGbmSection& section) {
    if (section.getText("is_linear") == "1") {
      throwError(ErrorCode::Unsupported,
                 "LightGBM's linear trees cannot be imported. Train with linear_tree=false.");
    }
    Tree tree;
    const size_t leafCount = section.parseCount("num_leaves");
    checkModel(leafCount > 0, "a tree has \"num_leaves\" 0");
    tree.leafValues = section.parseList<double>("leaf_value", leafCount);
    tree.leafCovers = section.getText("leaf_count").empty()
                          ? std::vector(leafCount, 1.0F)
                          : section.parseList<float>("leaf_count", leafCount);
    if (leafCount == 1) return tree;

    parseCategorySets(section, tree);
    std::vector<bool> isSetUsed(tree.categorySets.size());
    const size_t splitCount = leafCount - 1;
    const auto features = section.parseList<uint32_t>("split_feature", splitCount);
    const auto thresholds = section.parseList<double>("threshold", splitCount);
    const auto decisionTypes = section.parseList<int32_t>("decision_type", splitCount);
    const auto leftChildren = section.parseList<int32_t>("left_child", splitCount);
    const auto rightChildren = section.parseList<int32_t>("right_child", splitCount);
    const auto gains = section.hasKey("split_gain") ? section.parseList<float>("split_gain", splitCount)
                                                    : std::vector<float>(splitCount);
    for (size_t nodeIndex = 0; nodeIndex < splitCount; nodeIndex++) {
      checkModel(features[nodeIndex] < builder_.model.dataSpec.schema.size(),
                 "\"split_feature\" has the out-of-range index ", features[nodeIndex]);
      Node& node = tree.nodes.emplace_back(Node{.featureIndex = features[nodeIndex],
                                                .left = leftChildren[nodeIndex],
                                                .right = rightChildren[nodeIndex],
                                                .gain = gains[nodeIndex]});
      if ((decisionTypes[nodeIndex] & kLightGbmCategoricalMask) == 0) {
        parseNumericalSplit(node, thresholds[nodeIndex], decisionTypes[nodeIndex]);
        continue;
      }
      checkModel(thresholds[nodeIndex] >= 0 && thresholds[nodeIndex] < static_cast<double>(isSetUsed.size()),
                 "a split has the out-of-range category set index ", thresholds[nodeIndex]);
      node.categorySetIndex = static_cast<int32_t>(thresholds[nodeIndex]);
      checkModel(!isSetUsed[node.categorySetIndex], "two splits use category set ", node.categorySetIndex);
      isSetUsed[node.categorySetIndex] = true;
    }
    return tree;
  }

  // LightGBM's Python package stores the categories of each pandas category column, but not the column's
  // index.
  void parsePandasCategories() {
    const std::string_view line = findLineByPrefix(remainingText_, "pandas_categorical:");
    if (line.empty() || line == "null" || line == "[]") return;
    const Json categoryLists = parseJsonText(line, "pandas_categorical");

    std::set<uint32_t> features;
    std::string_view declaredFeatures = findLineByPrefix(remainingText_, "[categorical_feature: ");
    if (declaredFeatures.find_first_not_of("0123456789,]") == std::string_view::npos) {
      for (const uint32_t feature : parseNumberList<uint32_t>(consumeToken(declaredFeatures, ']'), ','))
        features.insert(feature);
    }
    std::string_view featureInfos = header_.getText("feature_infos");
    for (uint32_t feature = 0; !featureInfos.empty(); feature++) {
      const std::string_view info = consumeToken(featureInfos, ' ');
      if (info != "none" && !info.starts_with('[')) features.insert(feature);
    }
    if (features.size() != categoryLists.size()) {
      throwError(ErrorCode::Unsupported, "\"pandas_categorical\" lists the categories of ",
                 categoryLists.size(), " columns, but the model has ", features.size(),
                 " categorical features, so they cannot be matched. Make every category column a categorical "
                 "feature, or ",
                 "delete the file's last line and pass category codes.");
    }
    auto categoryList = categoryLists.begin();
    for (const uint32_t feature : features) {
      checkModel(feature < builder_.model.dataSpec.schema.size(), "the categorical feature index ", feature,
                 " is out of range");
      for (const auto& category : *categoryList++) builder_.addCategoryName(feature, category);
    }
  }

  std::string_view remainingText_;
  LightGbmSection header_;
  ImportedModelBuilder builder_{"LightGBM"};
  std::map<uint32_t, uint32_t> zeroAsMissingFeatures_;
};

}  // namespace

Model importLightGbm(std::string_view text) { return LightGbmParser(text).parseModel(); }

}  // namespace tabboost
