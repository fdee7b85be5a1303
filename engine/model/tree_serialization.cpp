#include "model/tree_serialization.h"

#include <unordered_map>

#include "transform/registry.h"

namespace tabboost {
namespace {

// A node's header is its feature index, shifted left past these flags.
constexpr uint32_t kMissingLeftFlag = 1;
constexpr uint32_t kCategoricalFlag = 2;
constexpr uint32_t kFlagBitCount = 2;

constexpr size_t kMinTransformBytes = 3;
constexpr size_t kMinNodeBytes = 8;
constexpr size_t kMinTreeBytes = 16;

// Thresholds are dictionary encoded: each feature's distinct thresholds are indexed in order of first use.
// The key is the threshold's bit pattern.
using ThresholdIndices = std::vector<std::unordered_map<uint64_t, uint32_t>>;
using ThresholdValues = std::vector<std::vector<double>>;

void writeTree(BinaryWriter& writer, const Tree& tree, ThresholdIndices& thresholdIndices) {
  for (const uint32_t field : {tree.round, tree.firstOutput, tree.outputCount}) writer.writeVarint(field);
  writer.writeVarint(tree.categorySets.size());
  for (const auto& codes : tree.categorySets) writer.writeVector(codes);
  writer.writeVarint(tree.nodes.size());
  for (const Node& node : tree.nodes) {
    writer.writeVarint(node.featureIndex << kFlagBitCount | (node.isCategorical() ? kCategoricalFlag : 0) |
                       (node.missingLeft ? kMissingLeftFlag : 0));
    if (node.isCategorical()) {
      writer.writeVarint(node.categorySetIndex);
    } else {
      auto& indices = thresholdIndices[node.featureIndex];
      const auto [entry, isNew] =
          indices.try_emplace(std::bit_cast<uint64_t>(node.threshold), indices.size());
      writer.writeVarint(entry->second);
      if (isNew) writer.writeValue(node.threshold);
    }
    for (const int32_t child : {node.left, node.right})
      writer.writeVarint(child < 0 ? ~child * 2 + 1 : child * 2);
    writer.writeValue(node.gain);
  }
  writer.writeVector(tree.leafValues);
  writer.writeVector(tree.leafCovers);
}

void readTree(BinaryReader& reader, ThresholdValues& thresholdValues, Tree& tree) {
  for (uint32_t* field : {&tree.round, &tree.firstOutput, &tree.outputCount}) *field = reader.readVarint();
  tree.categorySets.resize(reader.readLength(1));
  for (auto& codes : tree.categorySets) codes = reader.readVector<uint32_t>();
  tree.nodes.resize(reader.readLength(kMinNodeBytes));
  for (Node& node : tree.nodes) {
    const uint32_t header = reader.readVarint();
    const uint32_t index = reader.readVarint();
    node.featureIndex = header >> kFlagBitCount;
    node.missingLeft = (header & kMissingLeftFlag) != 0;
    if (node.featureIndex >= thresholdValues.size())
      throwInvalidModel("feature index ", node.featureIndex, " is out of range");
    if ((header & kCategoricalFlag) != 0) {
      if (index >= tree.categorySets.size())
        throwInvalidModel("category set index ", index, " is out of range");
      node.categorySetIndex = static_cast<int32_t>(index);
    } else {
      auto& thresholds = thresholdValues[node.featureIndex];
      if (index > thresholds.size()) throwInvalidModel("threshold index ", index, " is out of range");
      if (index == thresholds.size()) thresholds.push_back(reader.readValue<double>());
      node.threshold = thresholds[index];
    }
    for (int32_t* child : {&node.left, &node.right}) {
      const uint32_t encoded = reader.readVarint();
      *child = static_cast<int32_t>(encoded % 2 == 0 ? encoded / 2 : ~(encoded / 2));
    }
    node.gain = reader.readValue<float>();
  }
  tree.leafValues = reader.readVector<double>();
  tree.leafCovers = reader.readVector<float>();
}

}  // namespace

void writeTreeEnsemble(BinaryWriter& writer, const TreeEnsemble& ensemble) {
  writer.writeValue(ensemble.isAveraged);
  writer.writeVector(ensemble.baseScores);
  writer.writeVarint(ensemble.features.size());
  for (const FeatureTransformPtr& feature : ensemble.features) serializeTransform(*feature, writer);
  ThresholdIndices thresholdIndices(ensemble.features.size());
  writer.writeVarint(ensemble.trees.size());
  for (const Tree& tree : ensemble.trees) writeTree(writer, tree, thresholdIndices);
}

TreeEnsemble readTreeEnsemble(BinaryReader& reader) {
  TreeEnsemble ensemble;
  ensemble.isAveraged = reader.readEnum(true, "averaged");
  ensemble.baseScores = reader.readVector<double>();
  ensemble.features.resize(reader.readLength(kMinTransformBytes));
  for (FeatureTransformPtr& feature : ensemble.features) feature = deserializeTransform(reader);
  ThresholdValues thresholdValues(ensemble.features.size());
  ensemble.trees.resize(reader.readLength(kMinTreeBytes));
  for (Tree& tree : ensemble.trees) readTree(reader, thresholdValues, tree);
  return ensemble;
}

}  // namespace tabboost
