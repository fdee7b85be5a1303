#include <cmath>

#include "formats/float32.h"
#include "formats/import/imported_model_builder.h"
#include "formats/import/importers.h"

namespace tabboost {
namespace {

// XGBoost stores numeric parameters as strings. Returns 0 if the parameter is absent.
uint32_t parseXgboostCount(const Json& params, const char* name) {
  return params.contains(name) ? parseJsonIndex(Json::parse(params[name].get<std::string>()), INT32_MAX, name)
                               : 0;
}

void parseXgboostObjective(const Json& objective, ImportedModelBuilder& builder) {
  static const std::map<std::string, std::string> kLossNames{{"reg:squarederror", "squared"},
                                                             {"reg:linear", "squared"},
                                                             {"reg:absoluteerror", "absolute"},
                                                             {"reg:pseudohubererror", "huber"},
                                                             {"reg:quantileerror", "quantile"},
                                                             {"count:poisson", "poisson"},
                                                             {"reg:gamma", "gamma"},
                                                             {"reg:tweedie", "tweedie"},
                                                             {"binary:logistic", "logistic"},
                                                             {"multi:softprob", "softmax"},
                                                             {"multi:softmax", "softmax"},
                                                             {"rank:ndcg", "lambdarank"},
                                                             {"rank:map", "lambdarank"},
                                                             {"rank:pairwise", "lambdarank"},
                                                             {"reg:squaredlogerror", ""},
                                                             {"binary:logitraw", ""}};
  const std::string name = objective.at("name");
  if (kLossNames.contains(name)) {
    builder.setLoss(kLossNames.at(name));
    if (name == "reg:quantileerror") builder.model.outputStage.link = Link::Sorted;
  } else if (name == "reg:logistic") {
    builder.model.outputStage.link = Link::Sigmoid;
  } else if (name == "survival:cox" || name == "survival:aft") {
    builder.model.outputStage.link = Link::Exp;
  } else {
    throwError(ErrorCode::Unsupported, "XGBoost's objective ", quoteForMessage(name), " cannot be imported.");
  }
}

// base_score is on the scale of predictions, so the link is inverted. For softmax it is already a raw score.
void parseXgboostBaseScores(const Json& params, Model& model) {
  const std::string text = params.at("base_score");
  checkModel(text.find_first_of("[{", 1) == std::string::npos,
             "\"base_score\" is not a number or a flat array");
  const Json scores = Json::parse(text.starts_with('[') ? text : "[" + text + "]");
  auto& baseScores = model.getTreeEnsemble().baseScores;
  checkModel(scores.size() == 1 || scores.size() == baseScores.size(), "\"base_score\" has ", scores.size(),
             " values for ", baseScores.size(), " outputs");
  for (size_t output = 0; output < baseScores.size(); output++) {
    double& score = baseScores[output] = narrowToFloat32(scores[output % scores.size()]);
    if (model.outputStage.link == Link::Sigmoid) score = std::log(score) - std::log1p(-score);
    if (model.outputStage.link == Link::Exp) score = std::log(score);
  }
}

// Since XGBoost 3.1 a model stores its DataFrame's categories: integers, or UTF-8 bytes with string offsets.
void parseXgboostCategoryNames(const Json& encodings, ImportedModelBuilder& builder) {
  checkModel(encodings.is_array() && encodings.size() <= builder.model.dataSpec.schema.size(),
             "\"enc\" is not an array with at most one element for each feature");
  for (uint32_t feature = 0; feature < encodings.size(); feature++) {
    const Json& values = encodings[feature].at("values");
    if (values.empty()) continue;
    if (!encodings[feature].contains("offsets")) {
      for (const Json& value : values) builder.addCategoryName(feature, value);
      continue;
    }
    std::string bytes;
    for (const Json& value : values)
      bytes += static_cast<char>(value.is_number_integer() ? value.get<int64_t>() : 0);
    std::vector<uint32_t> offsets;
    for (const Json& offset : encodings[feature]["offsets"])
      offsets.push_back(parseJsonIndex(offset, bytes.size() + 1, "offsets"));
    checkModel(std::ranges::is_sorted(offsets), "the category name offsets of feature ", feature,
               " are not sorted");
    auto& names = builder.categoryNames[feature];
    for (size_t end = 1; end < offsets.size(); end++)
      names.push_back(bytes.substr(offsets[end - 1], offsets[end] - offsets[end - 1]));
  }
}

class XgboostTreeParser {
 public:
  XgboostTreeParser(const Json& treeObject, size_t featureCount)
      : treeObject_(treeObject),
        featureCount_(featureCount),
        isVisited_(treeObject.at("left_children").size()) {
    tree_.outputCount = std::max(parseXgboostCount(treeObject.at("tree_param"), "size_leaf_vector"), 1U);
    if (!treeObject.contains("categories_nodes")) return;
    size_t totalCategoryCount = 0;
    for (size_t setIndex = 0; setIndex < treeObject["categories_nodes"].size(); setIndex++) {
      const Json& categories = treeObject.at("categories");
      const size_t start = getIndex("categories_segments", setIndex, categories.size() + 1);
      const size_t size = getIndex("categories_sizes", setIndex, categories.size() - totalCategoryCount + 1);
      totalCategoryCount += size;
      auto& codes = categorySetsByNode_[getIndex("categories_nodes", setIndex, isVisited_.size())];
      for (size_t index = start; index < start + size; index++)
        codes.push_back(parseJsonIndex(categories.at(index), INT32_MAX - 1, "categories"));
    }
  }

  // A breadth-first traversal from the root, which skips the pruned nodes that remain in XGBoost's arrays.
  Tree parseTree() && {
    visitNode(0);
    for (size_t index = 0; index < splitQueue_.size(); index++) {
      const size_t nodeId = splitQueue_[index];
      Node node{.featureIndex = getIndex("split_indices", nodeId, featureCount_),
                .left = visitNode(getIndex("left_children", nodeId, isVisited_.size())),
                .right = visitNode(getIndex("right_children", nodeId, isVisited_.size())),
                .gain = narrowToFloat32(getElement("loss_changes", nodeId)),
                .missingLeft =
                    getElement("default_left", nodeId) == 1 || getElement("default_left", nodeId) == true};
      if (treeObject_.contains("split_type") && getElement("split_type", nodeId) == 1) {
        // XGBoost sends the set's categories right.
        std::swap(node.left, node.right);
        node.missingLeft = !node.missingLeft;
        node.categorySetIndex = static_cast<int32_t>(tree_.categorySets.size());
        tree_.categorySets.push_back(std::move(categorySetsByNode_[nodeId]));
      } else {
        // XGBoost sends `float32(value) < condition` left.
        const double condition =
            std::clamp<double>(getElement("split_conditions", nodeId), -FLT_MAX, FLT_MAX);
        node.threshold = widenFloat32Threshold(std::nextafter(static_cast<float>(condition), -INFINITY));
      }
      tree_.nodes.push_back(node);
    }
    return std::move(tree_);
  }

 private:
  const Json& getElement(const char* name, size_t index) const { return treeObject_.at(name).at(index); }

  uint32_t getIndex(const char* name, size_t index, size_t limit) const {
    return parseJsonIndex(getElement(name, index), limit, name);
  }

  // Enqueues a split or appends a leaf, and returns its child index in our tree.
  int32_t visitNode(size_t nodeId) {
    checkModel(nodeId < isVisited_.size() && !isVisited_[nodeId], "node ", nodeId,
               " is out of range, is part of a cycle, or has two parents");
    isVisited_[nodeId] = true;
    if (getElement("left_children", nodeId) != -1) {
      splitQueue_.push_back(nodeId);
      return static_cast<int32_t>(splitQueue_.size() - 1);
    }
    if (tree_.outputCount == 1) {
      tree_.leafValues.push_back(narrowToFloat32(getElement("split_conditions", nodeId)));
    } else {
      // Newer files store vector leaves in leaf_weights, and each leaf's index in right_children.
      const bool hasLeafWeights = treeObject_.contains("leaf_weights");
      const Json& weights = treeObject_.at(hasLeafWeights ? "leaf_weights" : "base_weights");
      const size_t leafCount = weights.size() / tree_.outputCount;
      checkModel(tree_.leafCovers.size() < leafCount, "a tree has more leaves than its ", leafCount,
                 " leaf vectors");
      const size_t firstWeight =
          size_t{tree_.outputCount} * (hasLeafWeights ? getIndex("right_children", nodeId, leafCount)
                                                      : parseJsonIndex(nodeId, leafCount, "node id"));
      for (size_t i = 0; i < tree_.outputCount; i++)
        tree_.leafValues.push_back(narrowToFloat32(weights.at(firstWeight + i)));
    }
    tree_.leafCovers.push_back(treeObject_.contains("sum_hessian")
                                   ? std::max(narrowToFloat32(getElement("sum_hessian", nodeId)), 0.0F)
                                   : 1.0F);
    return ~static_cast<int32_t>(tree_.leafCovers.size() - 1);
  }

  const Json& treeObject_;
  size_t featureCount_;
  std::vector<bool> isVisited_;
  std::map<size_t, std::vector<uint32_t>> categorySetsByNode_;
  std::vector<size_t> splitQueue_;
  Tree tree_;
};

void parseXgboostTrees(const Json& booster, ImportedModelBuilder& builder) {
  if (booster.at("name") == "gblinear") {
    throwError(ErrorCode::Unsupported,
               "A gblinear model has no trees to import. Train with booster='gbtree'.");
  }
  const Json& model = (booster.contains("gbtree") ? booster["gbtree"] : booster).at("model");
  const Json& dartParent = model.contains("weight_drop") ? model : booster;
  if (model.contains("cats")) parseXgboostCategoryNames(model["cats"].at("enc"), builder);

  TreeEnsemble& ensemble = builder.model.getTreeEnsemble();
  const Json& trees = model.at("trees");
  checkModel(trees.size() == parseXgboostCount(model.at("gbtree_model_param"), "num_trees"),
             "\"num_trees\" differs from the tree count (", trees.size(), ')');
  const uint64_t parallelTreeCount =
      std::max(parseXgboostCount(model["gbtree_model_param"], "num_parallel_tree"), 1U);
  for (size_t index = 0; index < trees.size(); index++) {
    Tree& tree =
        ensemble.trees.emplace_back(XgboostTreeParser(trees.at(index), ensemble.features.size()).parseTree());
    tree.firstOutput =
        parseJsonIndex(model.at("tree_info").at(index), ensemble.getOutputCount(), "tree_info");
    tree.round = static_cast<uint32_t>(
        index / (tree.outputCount > 1 ? parallelTreeCount : parallelTreeCount * ensemble.getOutputCount()));
    if (!dartParent.contains("weight_drop") || dartParent["weight_drop"].empty()) continue;
    for (double& value : tree.leafValues) value *= narrowToFloat32(dartParent["weight_drop"].at(index));
  }
}

}  // namespace

Model importXgboost(const Json& file) {
  const Json& learner = file.at("learner");
  const Json& params = learner.at("learner_model_param");
  ImportedModelBuilder builder("XGBoost");
  builder.setFeatures(parseXgboostCount(params, "num_feature"),
                      learner.value("feature_names", std::vector<std::string>{}));
  builder.setOutputCount(
      std::max({parseXgboostCount(params, "num_class"), parseXgboostCount(params, "num_target"), 1U}));
  parseXgboostObjective(learner.at("objective"), builder);
  parseXgboostBaseScores(params, builder.model);
  parseXgboostTrees(learner.at("gradient_booster"), builder);

  const Json attributes = learner.value("attributes", Json::object());
  builder.recipeText = attributes.value("tabboost", "");
  if (const uint32_t bestRoundCount = parseXgboostCount(attributes, "best_iteration") + 1;
      attributes.contains("best_iteration") &&
      bestRoundCount < builder.model.getTreeEnsemble().getRoundCount()) {
    builder.notes.push_back(
        concat("Like Booster.predict, it uses every round. For the best round, which XGBoost's scikit-learn "
               "classes use, predict with rounds: ",
               bestRoundCount, '.'));
  }
  return std::move(builder).buildModel();
}

}  // namespace tabboost
