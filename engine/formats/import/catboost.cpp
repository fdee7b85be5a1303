#include "formats/data_spec_json.h"
#include "formats/float32.h"
#include "formats/import/imported_model_builder.h"
#include "formats/import/importers.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

constexpr size_t kMaxObliviousDepth = 24;

void rejectNonNumericFeatures(const Json& featuresInfo) {
  for (const char* memberName : {"categorical_features", "text_features", "embedding_features"}) {
    const Json& features = getJsonMember(featuresInfo, memberName);
    if (features.empty()) continue;
    const auto formatFeature = [](const Json& feature) {
      const std::string name = feature.value("feature_id", "");
      return name.empty() ? feature.at("flat_feature_index").dump() : quoteForMessage(name);
    };
    throwError(ErrorCode::Unsupported,
               "Only numeric features can be imported from CatBoost, because the others depend on its hash "
               "functions. This model has the ",
               memberName, ' ', joinElements(features, ", ", formatFeature).substr(0, 300), '.');
  }
}

void parseCatBoostLoss(const Json& modelInfo, ImportedModelBuilder& builder) {
  static const std::map<std::string, std::string> kLossNames{{"RMSE", "squared"},
                                                             {"MultiRMSE", "squared"},
                                                             {"MAE", "absolute"},
                                                             {"Huber", "huber"},
                                                             {"Quantile", "quantile"},
                                                             {"MultiQuantile", "quantile"},
                                                             {"Poisson", "poisson"},
                                                             {"Tweedie", "tweedie"},
                                                             {"Logloss", "logistic"},
                                                             {"CrossEntropy", "logistic"},
                                                             {"MultiLogloss", "logistic"},
                                                             {"MultiCrossEntropy", "logistic"},
                                                             {"MultiClassOneVsAll", "logistic"},
                                                             {"MultiClass", "softmax"},
                                                             {"YetiRank", "lambdarank"},
                                                             {"YetiRankPairwise", "lambdarank"},
                                                             {"LambdaMart", "lambdarank"},
                                                             {"PairLogit", "lambdarank"}};
  const std::string name = modelInfo.value("/params/loss_function/type"_json_pointer, "");
  if (name == "RMSEWithUncertainty")
    throwError(ErrorCode::Unsupported, "CatBoost's loss RMSEWithUncertainty cannot be imported.");
  if (kLossNames.contains(name)) builder.setLoss(kLossNames.at(name));
  if (name == "MultiClassOneVsAll") builder.model.dataSpec.task = Task::Multiclass;
}

// A class that did not occur in training has an entry in class_names but no output.
void parseCatBoostClasses(const Json& modelInfo, DataSpec& dataSpec) {
  if (dataSpec.task != Task::Binary && dataSpec.task != Task::Multiclass) return;
  const Json classParams = modelInfo.value("class_params", Json::object());
  const Json names = classParams.value("class_names", Json::array());
  for (const Json& label : classParams.value("class_to_label", Json::array())) {
    const double index = parseJsonNumber(label, "class_to_label");
    checkModel(names.empty() || (index >= 0 && index < static_cast<double>(names.size())),
               "\"class_to_label\" has the index ", index, ", but there are ", names.size(), " class names");
    dataSpec.classes.push_back(parseClassLabel(names.empty() ? label : names.at(static_cast<size_t>(index))));
  }
}

class CatBoostTreeParser {
 public:
  CatBoostTreeParser(const Json& floatFeatures, size_t outputCount, double leafScale)
      : floatFeatures_(floatFeatures), leafScale_(leafScale) {
    tree_.outputCount = static_cast<uint32_t>(outputCount);
  }

  // splits[d] determines bit d of the leaf index, so the last split is the root.
  Tree parseObliviousTree(const Json& object) && {
    const Json& splits = object.at("splits");
    const Json& leafValues = object.at("leaf_values");
    const size_t depth = splits.size();
    checkModel(depth <= kMaxObliviousDepth && leafValues.size() == uint64_t{tree_.outputCount} << depth,
               "an oblivious tree of depth ", depth, " has ", leafValues.size(), " leaf values");
    const int32_t leafCount = 1 << depth;
    // In heap order the root is 1, and the children of i are 2i and 2i + 1.
    const auto toChildIndex = [leafCount](int32_t heapIndex) {
      return heapIndex < leafCount ? heapIndex - 1 : ~(heapIndex - leafCount);
    };
    for (size_t level = 0; level < depth; level++) {
      Node node = parseSplit(splits.at(depth - 1 - level));
      for (int32_t heapIndex = 1 << level; heapIndex < 2 << level; heapIndex++) {
        node.left = toChildIndex(2 * heapIndex);
        node.right = toChildIndex(2 * heapIndex + 1);
        tree_.nodes.push_back(node);
      }
    }
    appendLeafValues(leafValues);
    const bool hasWeights = object.contains("leaf_weights");
    for (int32_t leaf = 0; leaf < leafCount; leaf++)
      tree_.leafCovers.push_back(hasWeights ? narrowToFloat32(object["leaf_weights"].at(leaf)) : 1.0F);
    return std::move(tree_);
  }

  Tree parseNonSymmetricTree(const Json& root) && {
    parseNode(root);
    return std::move(tree_);
  }

 private:
  Node parseSplit(const Json& split) const {
    checkModel(split.at("split_type") == "FloatFeature", "a split's \"split_type\" is not \"FloatFeature\"");
    const uint32_t feature =
        parseJsonIndex(split.at("float_feature_index"), floatFeatures_.size(), "float_feature_index");
    return {.threshold = widenFloat32Threshold(roundToFloat32(split.at("border"))),
            .featureIndex = feature,
            .missingLeft = floatFeatures_.at(feature).value("nan_value_treatment", "") != "AsTrue"};
  }

  void appendLeafValues(const Json& values) {
    for (const double value : values) tree_.leafValues.push_back(leafScale_ * value);
  }

  // Returns the child index of the subtree.
  int32_t parseNode(const Json& object) {
    if (!object.contains("split")) {
      appendLeafValues(object.at("value"));
      tree_.leafCovers.push_back(narrowToFloat32(object.value("weight", 1.0)));
      return ~static_cast<int32_t>(tree_.leafCovers.size() - 1);
    }
    const size_t nodeIndex = tree_.nodes.size();
    tree_.nodes.push_back(parseSplit(object["split"]));
    const int32_t left = parseNode(object.at("left"));
    const int32_t right = parseNode(object.at("right"));
    tree_.nodes[nodeIndex].left = left;
    tree_.nodes[nodeIndex].right = right;
    return static_cast<int32_t>(nodeIndex);
  }

  const Json& floatFeatures_;
  double leafScale_;
  Tree tree_;
};

// CatBoost stores no split gains, so each is estimated as the reduction in variance of the leaf values:
// leftCover * rightCover / cover * (leftMean - rightMean)^2, summed over the outputs.
void estimateSplitGains(Tree& tree) {
  const std::vector<double> covers = tree.computeNodeCovers();
  for (size_t output = 0; output < tree.outputCount; output++) {
    const std::vector<double> means = tree.computeNodeMeans(output);
    const auto getMean = [&](int32_t child) {
      return child < 0 ? tree.leafValues[size_t{tree.outputCount} * ~child + output] : means[child];
    };
    for (size_t nodeIndex = 0; nodeIndex < tree.nodes.size(); nodeIndex++) {
      Node& node = tree.nodes[nodeIndex];
      const double difference = getMean(node.left) - getMean(node.right);
      node.gain += roundToFloat32(tree.getCoverFraction(node.left, nodeIndex, covers) *
                                  tree.getCover(node.right, covers) * difference * difference);
    }
  }
}

}  // namespace

Model importCatBoost(const Json& file) {
  rejectNonNumericFeatures(file.at("features_info"));
  const Json& floatFeatures = file["features_info"].at("float_features");
  std::vector<std::string> names;
  for (const Json& feature : floatFeatures) {
    // CatBoost's default name is the feature's index.
    const std::string name = feature.value("feature_id", "");
    names.push_back(name == concat(names.size()) ? "" : name);
  }
  ImportedModelBuilder builder("CatBoost");
  builder.setFeatures(names.size(), names);
  const Json& biases = file.at("scale_and_bias").at(1);
  builder.setOutputCount(biases.size());
  TreeEnsemble& ensemble = builder.model.getTreeEnsemble();
  std::ranges::transform(biases, ensemble.baseScores.begin(), [](double bias) { return bias; });
  const Json modelInfo = file.value("model_info", Json::object());
  parseCatBoostLoss(modelInfo, builder);
  parseCatBoostClasses(modelInfo, builder.model.dataSpec);

  const bool isOblivious = file.contains("oblivious_trees");
  for (const Json& object : file.at(isOblivious ? "oblivious_trees" : "trees")) {
    CatBoostTreeParser parser(floatFeatures, ensemble.getOutputCount(), file["scale_and_bias"][0]);
    ensemble.trees.push_back(isOblivious ? std::move(parser).parseObliviousTree(object)
                                         : std::move(parser).parseNonSymmetricTree(object));
    ensemble.trees.back().round = static_cast<uint32_t>(ensemble.trees.size() - 1);
  }
  Model model = std::move(builder).buildModel();
  for (Tree& tree : model.getTreeEnsemble().trees) estimateSplitGains(tree);
  validateModel(model);
  return model;
}

}  // namespace tabboost
