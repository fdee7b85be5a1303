// Field numbers and enumerations are those of onnx.proto.

#include <cfloat>
#include <cmath>
#include <utility>

#include "formats/export/export.h"
#include "formats/export/matrix_model.h"
#include "formats/export/protobuf_message.h"
#include "formats/float32.h"

namespace tabboost {
namespace {

constexpr int kOnnxFloatType = 1;
constexpr int kOnnxInt64Type = 7;
constexpr std::string_view kOnnxMlDomain = "ai.onnx.ml";

// AttributeProto: name (1), i (3), floats (7), ints (8), strings (9), type (20).
ProtobufMessage createOnnxAttribute(std::string_view name, int32_t value) {
  return ProtobufMessage().addString(1, name).addInteger(3, value).addInteger(20, 2);
}
ProtobufMessage createOnnxAttribute(std::string_view name, const std::vector<float>& values) {
  return ProtobufMessage().addString(1, name).addPacked(7, values).addInteger(20, 6);
}
ProtobufMessage createOnnxAttribute(std::string_view name, const std::vector<int32_t>& values) {
  return ProtobufMessage().addString(1, name).addPacked(8, values).addInteger(20, 7);
}
ProtobufMessage createOnnxAttribute(std::string_view name, const std::vector<const char*>& values) {
  ProtobufMessage stringsAttribute = ProtobufMessage().addString(1, name).addInteger(20, 8);
  for (const char* value : values) stringsAttribute.addString(9, value);
  return stringsAttribute;
}

// A ValueInfoProto for a float32 tensor of shape [N, columnCount].
ProtobufMessage createMatrixValueInfo(std::string_view name, size_t columnCount) {
  const ProtobufMessage shape =
      ProtobufMessage()
          .addMessage(1, ProtobufMessage().addString(2, "N"))
          .addMessage(1, ProtobufMessage().addInteger(1, static_cast<int64_t>(columnCount)));
  return ProtobufMessage().addString(1, name).addMessage(
      2,
      ProtobufMessage().addMessage(1, ProtobufMessage().addInteger(1, kOnnxFloatType).addMessage(2, shape)));
}

// GraphProto: node (1), name (2), initializer (5), input (11), output (12).
class OnnxGraphBuilder {
 public:
  using TensorNames = std::initializer_list<std::string_view>;

  // NodeProto: input (1), output (2), name (3), op_type (4), attribute (5), domain (7).
  void addOperator(std::string_view operatorType, TensorNames inputs, TensorNames outputs,
                   const std::vector<ProtobufMessage>& attributes = {}, std::string_view domain = "") {
    ProtobufMessage node;
    for (const auto input : inputs) node.addString(1, input);
    for (const auto output : outputs) node.addString(2, output);
    node.addString(3, *outputs.begin()).addString(4, operatorType).addString(7, domain);
    for (const ProtobufMessage& nodeAttribute : attributes) node.addMessage(5, nodeAttribute);
    proto.addMessage(1, node);
  }

  // TensorProto: dims (1), data_type (2), float_data (4), int64_data (7), name (8).
  void addConstant(std::string_view name, float value) {
    proto.addMessage(5, ProtobufMessage()
                            .addInteger(1, 1)
                            .addInteger(2, kOnnxFloatType)
                            .addPacked(4, std::vector{value})
                            .addString(8, name));
  }
  void addConstant(std::string_view name, int32_t value) {
    proto.addMessage(5, ProtobufMessage()
                            .addInteger(1, 1)
                            .addInteger(2, kOnnxInt64Type)
                            .addPacked(7, std::vector{value})
                            .addString(8, name));
  }

  ProtobufMessage proto;
};

// Accumulates the attributes of a TreeEnsembleRegressor operator.
class OnnxTreeEnsembleBuilder {
 public:
  // ONNX has no set membership test, so a categorical split becomes a chain of BRANCH_EQ nodes with one true
  // branch.
  void addTree(const Tree& tree) {
    // The first ONNX node id of each split, and then of the leaves.
    std::vector<int32_t> firstIds{0};
    for (const Node& node : tree.nodes) {
      firstIds.push_back(
          firstIds.back() +
          (node.isCategorical() ? static_cast<int32_t>(tree.categorySets[node.categorySetIndex].size()) : 1));
    }
    const auto getNodeId = [&](int32_t child) {
      return child < 0 ? firstIds.back() + ~child : firstIds[child];
    };
    for (size_t nodeIndex = 0; nodeIndex < tree.nodes.size(); nodeIndex++) {
      const Node& node = tree.nodes[nodeIndex];
      if (!node.isCategorical()) {
        const float threshold =
            node.threshold == roundToFloat32(DBL_MAX) ? INFINITY : static_cast<float>(node.threshold);
        addNode(firstIds[nodeIndex], "BRANCH_LEQ", node, threshold, getNodeId(node.left),
                getNodeId(node.right));
        continue;
      }
      int32_t id = firstIds[nodeIndex];
      for (const uint32_t code : tree.categorySets[node.categorySetIndex]) {
        addNode(id, "BRANCH_EQ", node, static_cast<float>(code), getNodeId(node.left),
                id + 1 < firstIds[nodeIndex + 1] ? id + 1 : getNodeId(node.right));
        id++;
      }
    }
    for (int32_t leaf = 0; std::cmp_less(leaf, tree.getLeafCount()); leaf++) {
      addNode(getNodeId(~leaf), "LEAF", {}, 0, 0, 0);
      for (uint32_t i = 0; i < tree.outputCount; i++) {
        targetTreeIds_.push_back(treeCount_);
        targetNodeIds_.push_back(getNodeId(~leaf));
        targetIds_.push_back(static_cast<int32_t>(tree.firstOutput + i));
        targetWeights_.push_back(static_cast<float>(tree.leafValues[size_t{tree.outputCount} * leaf + i]));
      }
    }
    treeCount_++;
  }

  std::vector<ProtobufMessage> createAttributes(const std::vector<double>& baseScores) const {
    return {createOnnxAttribute("n_targets", static_cast<int32_t>(baseScores.size())),
            createOnnxAttribute("base_values", std::vector<float>(baseScores.begin(), baseScores.end())),
            createOnnxAttribute("nodes_treeids", nodeTreeIds_),
            createOnnxAttribute("nodes_nodeids", nodeIds_),
            createOnnxAttribute("nodes_modes", modes_),
            createOnnxAttribute("nodes_featureids", featureIds_),
            createOnnxAttribute("nodes_values", thresholds_),
            createOnnxAttribute("nodes_truenodeids", trueNodeIds_),
            createOnnxAttribute("nodes_falsenodeids", falseNodeIds_),
            createOnnxAttribute("nodes_missing_value_tracks_true", missingTracksTrue_),
            createOnnxAttribute("target_treeids", targetTreeIds_),
            createOnnxAttribute("target_nodeids", targetNodeIds_),
            createOnnxAttribute("target_ids", targetIds_),
            createOnnxAttribute("target_weights", targetWeights_)};
  }

 private:
  void addNode(int32_t id, const char* mode, const Node& node, float value, int32_t trueNodeId,
               int32_t falseNodeId) {
    nodeTreeIds_.push_back(treeCount_);
    nodeIds_.push_back(id);
    modes_.push_back(mode);
    featureIds_.push_back(static_cast<int32_t>(node.featureIndex));
    thresholds_.push_back(value);
    trueNodeIds_.push_back(trueNodeId);
    falseNodeIds_.push_back(falseNodeId);
    missingTracksTrue_.push_back(node.missingLeft ? 1 : 0);
  }

  int32_t treeCount_ = 0;
  std::vector<int32_t> nodeTreeIds_, nodeIds_, featureIds_, trueNodeIds_, falseNodeIds_, missingTracksTrue_,
      targetTreeIds_, targetNodeIds_, targetIds_;
  std::vector<const char*> modes_;
  std::vector<float> thresholds_, targetWeights_;
};

void addLinkOperator(OnnxGraphBuilder& graph, const Model& model, std::string_view scoreTensor,
                     std::string_view outputTensor) {
  if (model.outputStage.link == Link::Sorted) {
    graph.addConstant("output_count", static_cast<int32_t>(model.getOutputCount()));
    graph.addOperator("TopK", {scoreTensor, "output_count"}, {outputTensor, "sort_indices"},
                      {createOnnxAttribute("largest", 0)});
    return;
  }
  const char* operatorType = "Identity";
  if (model.outputStage.link == Link::Sigmoid) operatorType = "Sigmoid";
  if (model.outputStage.link == Link::Softmax) operatorType = "Softmax";
  if (model.outputStage.link == Link::Exp) operatorType = "Exp";
  graph.addOperator(operatorType, {scoreTensor}, {outputTensor});
}

}  // namespace

std::string exportOnnx(const Model& model) {
  const MatrixModel matrixModel(model, MatrixModel::Precision::Float32);
  OnnxTreeEnsembleBuilder ensemble;
  for (const Tree& tree : matrixModel.trees) ensemble.addTree(tree);
  if (matrixModel.trees.empty()) ensemble.addTree({.leafValues = {0.0}, .leafCovers = {1.0F}});

  OnnxGraphBuilder graph;
  graph.proto.addString(2, "tabboost")
      .addMessage(11, createMatrixValueInfo("input", matrixModel.features.size()));
  graph.addOperator("TreeEnsembleRegressor", {"input"}, {"tree_sums"},
                    ensemble.createAttributes(model.getTreeEnsemble().baseScores), kOnnxMlDomain);
  std::string_view scoreTensor = "tree_sums";
  if (!model.outputStage.offsetColumn.empty()) {
    graph.proto.addMessage(11, createMatrixValueInfo("offset", 1));
    graph.addOperator("Add", {"tree_sums", "offset"}, {scoreTensor = "raw_scores"});
  }
  const Task task = model.dataSpec.task;
  const std::string_view outputTensor =
      task == Task::Regression || task == Task::Ranking ? "predictions" : "probabilities";
  addLinkOperator(graph, model, scoreTensor, task == Task::Binary ? "positive_probability" : outputTensor);
  if (task == Task::Binary) {
    graph.addConstant("one", 1.0F);
    graph.addOperator("Sub", {"one", "positive_probability"}, {"negative_probability"});
    graph.addOperator("Concat", {"negative_probability", "positive_probability"}, {outputTensor},
                      {createOnnxAttribute("axis", 1)});
  }
  graph.proto.addMessage(
      12, createMatrixValueInfo(outputTensor, task == Task::Binary ? 2 : model.getOutputCount()));

  // ModelProto: ir_version (1), producer_name (2), graph (7), opset_import (8), metadata_props (14).
  ProtobufMessage modelProto;
  modelProto.addInteger(1, 8).addString(2, "tabboost").addMessage(7, graph.proto);
  modelProto.addMessage(8, ProtobufMessage().addString(1, "").addInteger(2, 15))
      .addMessage(8, ProtobufMessage().addString(1, kOnnxMlDomain).addInteger(2, 3));
  modelProto.addMessage(
      14, ProtobufMessage().addString(1, "tabboost").addString(2, matrixModel.serializeRecipe()));
  return std::move(modelProto.bytes);
}

}  // namespace tabboost
