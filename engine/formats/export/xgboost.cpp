#include <cfloat>
#include <cmath>
#include <utility>

#include "formats/export/embedding.h"
#include "formats/export/export.h"
#include "formats/export/export_metadata.h"
#include "formats/export/matrix_model.h"
#include "formats/float32.h"

namespace tabboost {
namespace {

// Writes float32 values with the digits that they need, and always with a fraction or an exponent, by which
// XGBoost's parser distinguishes them from integers.
using Float32Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

float clampToFloat32(double value) {
  return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

struct XgboostObjective {
  const char* name;
  // The prediction for a raw score of zero. The model's own base scores are in the leaves.
  const char* baseScore;
  // Every objective requires one group of parameters. Only num_class affects prediction.
  const char* parameterGroup = "reg_loss_param";
  const char* parameterName = "scale_pos_weight";
  std::string parameterValue = "1";
};

XgboostObjective selectXgboostObjective(const Model& model) {
  const std::string loss = ExportMetadata(model).lossName;
  const Link link = model.outputStage.link;
  if (link == Link::Sigmoid) return {"binary:logistic", "5E-1"};
  if (link == Link::Softmax)
    return {"multi:softprob", "0E0", "softmax_multiclass_param", "num_class", concat(model.getOutputCount())};
  if (link != Link::Exp) return {loss == "absolute" ? "reg:absoluteerror" : "reg:squarederror", "0E0"};
  if (loss == "gamma") return {"reg:gamma", "1E0"};
  if (loss == "tweedie")
    return {"reg:tweedie", "1E0", "tweedie_regression_param", "tweedie_variance_power", "1.5"};
  return {"count:poisson", "1E0", "poisson_regression_param", "max_delta_step", "0.7"};
}

// XGBoost numbers splits and leaves in one sequence of node ids.
struct XgboostNode {
  // The child index in our tree: negative for a leaf.
  int32_t sourceIndex;
  int32_t parentId;
  int32_t leftId = -1;
  int32_t rightId = -1;
};

// Breadth-first, because XGBoost requires rightId == leftId + 1. It sends a category set right, so the
// children of a categorical split are swapped.
std::vector<XgboostNode> assignXgboostNodeIds(const Tree& tree) {
  std::vector<XgboostNode> nodes{{tree.getRootIndex(), INT32_MAX}};
  for (int32_t id = 0; std::cmp_less(id, nodes.size()); id++) {
    if (nodes[id].sourceIndex < 0) continue;
    const Node& split = tree.nodes[nodes[id].sourceIndex];
    nodes[id].leftId = static_cast<int32_t>(nodes.size());
    nodes[id].rightId = nodes[id].leftId + 1;
    nodes.push_back({split.isCategorical() ? split.right : split.left, id});
    nodes.push_back({split.isCategorical() ? split.left : split.right, id});
  }
  return nodes;
}

Float32Json::array_t& addJsonArray(Float32Json& object, const char* name) {
  return (object[name] = Float32Json::array()).get_ref<Float32Json::array_t&>();
}

void appendXgboostCategories(const Tree& tree, const std::vector<XgboostNode>& nodes, Float32Json& object) {
  auto& categories = addJsonArray(object, "categories");
  auto& nodeIds = addJsonArray(object, "categories_nodes");
  auto& segmentStarts = addJsonArray(object, "categories_segments");
  auto& segmentSizes = addJsonArray(object, "categories_sizes");
  for (size_t id = 0; id < nodes.size(); id++) {
    if (nodes[id].sourceIndex < 0) continue;
    const Node& split = tree.nodes[nodes[id].sourceIndex];
    if (!split.isCategorical()) continue;
    const auto& codes = tree.categorySets[split.categorySetIndex];
    nodeIds.emplace_back(id);
    segmentStarts.emplace_back(categories.size());
    segmentSizes.emplace_back(codes.size());
    for (const uint32_t code : codes) categories.emplace_back(code);
  }
}

Float32Json serializeXgboostTree(const Tree& tree, size_t treeId, size_t featureCount) {
  const std::vector<XgboostNode> nodes = assignXgboostNodeIds(tree);
  const std::vector<double> covers = tree.computeNodeCovers();
  const std::vector<double> means = tree.computeNodeMeans();
  Float32Json object{{"id", treeId},
                     {"tree_param",
                      {{"num_deleted", "0"},
                       {"num_feature", concat(featureCount)},
                       {"num_nodes", concat(nodes.size())},
                       {"size_leaf_vector", "1"}}}};
  appendXgboostCategories(tree, nodes, object);
  auto& leftChildren = addJsonArray(object, "left_children");
  auto& rightChildren = addJsonArray(object, "right_children");
  auto& parents = addJsonArray(object, "parents");
  auto& splitIndices = addJsonArray(object, "split_indices");
  auto& splitTypes = addJsonArray(object, "split_type");
  auto& defaultLeft = addJsonArray(object, "default_left");
  auto& splitConditions = addJsonArray(object, "split_conditions");
  auto& baseWeights = addJsonArray(object, "base_weights");
  auto& lossChanges = addJsonArray(object, "loss_changes");
  auto& hessianSums = addJsonArray(object, "sum_hessian");
  for (const XgboostNode& node : nodes) {
    const bool isLeaf = node.sourceIndex < 0;
    const Node split = isLeaf ? Node{} : tree.nodes[node.sourceIndex];
    const float weight =
        clampToFloat32(isLeaf ? tree.leafValues[~node.sourceIndex] : means[node.sourceIndex]);
    leftChildren.emplace_back(node.leftId);
    rightChildren.emplace_back(node.rightId);
    parents.emplace_back(node.parentId);
    splitIndices.emplace_back(split.featureIndex);
    splitTypes.emplace_back(split.isCategorical() ? 1 : 0);
    defaultLeft.emplace_back(split.missingLeft || split.isCategorical() ? 1 : 0);
    // XGBoost sends `value < condition` left, and stores a leaf's value as its condition.
    splitConditions.emplace_back(isLeaf ? weight : std::nextafter(roundToFloat32(split.threshold), FLT_MAX));
    baseWeights.emplace_back(weight);
    lossChanges.emplace_back(clampToFloat32(split.gain));
    hessianSums.emplace_back(clampToFloat32(tree.getCover(node.sourceIndex, covers)));
  }
  return object;
}

// Everything but the trees, whose array is last and empty. XGBoost stores numeric parameters as strings.
OrderedJson serializeXgboostLearner(const MatrixModel& matrixModel, const std::vector<Tree>& trees) {
  const size_t outputCount = matrixModel.model.getOutputCount();
  const bool isSoftmax = matrixModel.model.outputStage.link == Link::Softmax;
  const XgboostObjective objective = selectXgboostObjective(matrixModel.model);
  OrderedJson learner;
  learner["attributes"]["tabboost"] = matrixModel.serializeRecipe();
  // With feature names, XGBoost would reject a plain array as input.
  learner["feature_names"] = OrderedJson::array();
  for (const MatrixFeature& feature : matrixModel.features)
    learner["feature_types"].push_back(feature.isCategorical ? "c" : "float");
  learner["learner_model_param"] = {{"base_score", objective.baseScore},
                                    {"boost_from_average", "0"},
                                    {"num_class", concat(isSoftmax ? outputCount : 0)},
                                    {"num_feature", concat(matrixModel.features.size())},
                                    {"num_target", concat(isSoftmax ? 1 : outputCount)}};
  learner["objective"]["name"] = objective.name;
  learner["objective"][objective.parameterGroup][objective.parameterName] = objective.parameterValue;
  learner["gradient_booster"]["name"] = "gbtree";

  OrderedJson& booster = learner["gradient_booster"]["model"];
  booster["gbtree_model_param"] = {{"num_parallel_tree", "1"}, {"num_trees", concat(trees.size())}};
  for (size_t firstTree = 0; firstTree <= trees.size(); firstTree += outputCount)
    booster["iteration_indptr"].push_back(firstTree);
  for (const Tree& tree : trees) booster["tree_info"].push_back(tree.firstOutput);
  booster["trees"] = OrderedJson::array();
  return learner;
}

}  // namespace

std::string exportXgboost(const Model& model) {
  checkOutputStageSupport(model, "XGBoost");
  const MatrixModel matrixModel(model, MatrixModel::Precision::Float32);
  const std::vector<Tree> trees = matrixModel.createSingleOutputTrees();
  const OrderedJson file{{"version", {2, 1, 0}}, {"learner", serializeXgboostLearner(matrixModel, trees)}};
  return insertTreeJson(dumpJson(file) + '\n', trees.size(), [&](size_t index) {
    return serializeXgboostTree(trees[index], index, matrixModel.features.size());
  });
}

}  // namespace tabboost
