#include "formats/export/matrix_model.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/sort.h"
#include "formats/data_spec_json.h"
#include "formats/export/cell_encoding.h"
#include "formats/export/embedding.h"
#include "formats/export/export_metadata.h"
#include "formats/float32.h"
#include "formats/transform_json.h"
#include "transform/identity.h"
#include "transform/zero_as_missing.h"

namespace tabboost {
namespace {

// Splits on the target encoding of one column become categorical splits, within these limits on file size.
constexpr size_t kMaxCategoriesForSets = 256;
constexpr size_t kMaxTotalSetSize = 1'000'000;
constexpr size_t kMaxRoundsAfterBaseScore = 1000;

bool canFloat32Represent(const std::vector<double>& thresholds) {
  // From this magnitude on, float32 has no fractional bits.
  constexpr double kMinIntegralFloat32 = 0x1p23;
  const auto isCollision = [](double lower, double upper) {
    return roundToFloat32(lower) == roundToFloat32(upper);
  };
  const auto isRepresentable = [](double threshold) {
    const double magnitude = std::abs(threshold);
    return magnitude == DBL_MAX || threshold == roundToFloat32(threshold) ||
           threshold == widenFloat32Threshold(roundToFloat32(threshold)) ||
           (magnitude >= FLT_MIN && magnitude < kMinIntegralFloat32);
  };
  return std::ranges::adjacent_find(thresholds, isCollision) == thresholds.end() &&
         std::ranges::all_of(thresholds, isRepresentable);
}

// LightGBM rounds values of magnitude up to kZeroThreshold to zero before it compares.
bool canLightGbmRepresent(const std::vector<double>& thresholds) {
  return std::ranges::none_of(thresholds, [](double threshold) {
    return threshold != 0 && threshold >= -kZeroThreshold && threshold < kZeroThreshold;
  });
}

// Returns the node's category set, after swapping its children if necessary so that missing values go right.
std::vector<uint32_t> normalizeCategorySplit(Node& node, CategorySplit split, size_t categoryCount) {
  std::vector<uint32_t> codes;
  if (split.missingLeft) {
    std::ranges::set_difference(makeIndexRange(categoryCount), split.leftCategories,
                                std::back_inserter(codes));
    std::swap(node.left, node.right);
  } else {
    codes = std::move(split.leftCategories);
  }
  node.missingLeft = false;
  // The formats do not allow an empty set, so it gets an unused code.
  if (codes.empty()) codes.push_back(static_cast<uint32_t>(categoryCount));
  return codes;
}

// Fills MatrixModel::features, and converts trees to split on them.
class MatrixTreeConverter {
 public:
  explicit MatrixTreeConverter(MatrixModel& matrixModel)
      : matrixModel_(matrixModel),
        schema_(matrixModel.model.dataSpec.schema),
        ensemble_(matrixModel.model.getTreeEnsemble()) {
    for (uint32_t column = 0; column < schema_.size(); column++)
      matrixModel_.features.push_back(
          {createIdentityTransform(column), schema_[column].kind == ColumnKind::Category});
    std::vector<std::vector<double>> thresholds(ensemble_.features.size());
    for (const Tree& tree : ensemble_.trees) {
      for (const Node& node : tree.nodes) {
        if (!node.isCategorical()) thresholds[node.featureIndex].push_back(node.threshold);
      }
    }
    for (size_t feature = 0; feature < thresholds.size(); feature++)
      matrixIndices_.push_back(
          assignMatrixIndex(ensemble_.features[feature], std::move(thresholds[feature])));
  }

  Tree convertTree(const Tree& sourceTree) const {
    Tree tree = sourceTree;
    tree.categorySets.clear();
    for (Node& node : tree.nodes) {
      if (!node.isCategorical() && matrixIndices_[node.featureIndex] != kNoMatrixIndex) {
        node.featureIndex = matrixIndices_[node.featureIndex];
        node.threshold = convertThreshold(matrixModel_.features[node.featureIndex], node.threshold);
        continue;
      }
      const FeatureTransform& transform = *ensemble_.features[node.featureIndex];
      node.featureIndex = transform.getColumns()[0];
      const size_t categoryCount = schema_[node.featureIndex].categories.size();
      CategorySplit split =
          node.isCategorical()
              ? CategorySplit{sourceTree.categorySets[node.categorySetIndex], node.missingLeft}
              : *transform.toCategorySplit(node.threshold, categoryCount);
      node.categorySetIndex = static_cast<int32_t>(tree.categorySets.size());
      tree.categorySets.push_back(normalizeCategorySplit(node, std::move(split), categoryCount));
    }
    return tree;
  }

 private:
  static constexpr uint32_t kNoMatrixIndex = UINT32_MAX;

  // Returns the matrix column for the feature's numerical splits, or kNoMatrixIndex if it has none or they
  // become categorical splits.
  uint32_t assignMatrixIndex(const FeatureTransformPtr& transform, std::vector<double> thresholds) {
    const uint32_t column = transform->getColumns()[0];
    const size_t categoryCount = schema_[column].categories.size();
    if (thresholds.empty() ||
        (transform->isSingleCategoryEncoding() && categoryCount <= kMaxCategoriesForSets &&
         thresholds.size() * categoryCount <= kMaxTotalSetSize)) {
      return kNoMatrixIndex;
    }
    std::ranges::sort(thresholds);
    thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
    const bool isRankEncoded =
        isFloat32() ? !canFloat32Represent(thresholds) : !canLightGbmRepresent(thresholds);
    MatrixFeature& columnFeature = matrixModel_.features[column];
    if (transform->isIdentity() && !isRankEncoded && !columnFeature.isCategorical &&
        columnFeature.thresholds.empty()) {
      columnFeature.thresholds = std::move(thresholds);
      return column;
    }
    matrixModel_.features.push_back({transform, false, std::move(thresholds), isRankEncoded});
    return static_cast<uint32_t>(matrixModel_.features.size() - 1);
  }

  double convertThreshold(const MatrixFeature& feature, double threshold) const {
    if (feature.isRankEncoded) {
      const auto rank = std::ranges::lower_bound(feature.thresholds, threshold) - feature.thresholds.begin();
      return static_cast<double>(rank) + 0.5;
    }
    return isFloat32() ? roundToFloat32(threshold) : threshold;
  }

  bool isFloat32() const { return matrixModel_.precision == MatrixModel::Precision::Float32; }

  MatrixModel& matrixModel_;
  const Schema& schema_;
  const TreeEnsemble& ensemble_;
  // [feature of the source model]
  std::vector<uint32_t> matrixIndices_;
};

}  // namespace

MatrixModel::MatrixModel(const Model& sourceModel, Precision thresholdPrecision)
    : model(sourceModel), precision(thresholdPrecision) {
  const MatrixTreeConverter converter(*this);
  for (const Tree& tree : model.getTreeEnsemble().trees) trees.push_back(converter.convertTree(tree));
}

std::vector<Tree> MatrixModel::createSingleOutputTrees() const {
  const size_t outputCount = model.getOutputCount();
  std::vector<size_t> treeCounts(outputCount);
  std::vector<Tree> outputTrees(outputCount);
  for (const Tree& tree : trees) {
    for (uint32_t i = 0; i < tree.outputCount; i++) {
      const size_t round = treeCounts[tree.firstOutput + i]++;
      outputTrees.resize(std::max(outputTrees.size(), (round + 1) * outputCount));
      Tree& outputTree = outputTrees[round * outputCount + tree.firstOutput + i];
      outputTree = {tree.nodes, tree.categorySets, {}, tree.leafCovers};
      for (size_t leaf = 0; leaf < tree.getLeafCount(); leaf++)
        outputTree.leafValues.push_back(tree.leafValues[leaf * tree.outputCount + i]);
    }
  }
  // Adding thousands of small leaf values to a large base score in float32 accumulates rounding error, so a
  // long model adds the base score last.
  const size_t roundCount = outputTrees.size() / outputCount;
  const size_t baseScoreRound =
      precision == Precision::Float32 && roundCount > kMaxRoundsAfterBaseScore ? roundCount - 1 : 0;
  for (size_t index = 0; index < outputTrees.size(); index++) {
    Tree& tree = outputTrees[index];
    if (tree.leafValues.empty()) tree = {.leafValues = {0.0}, .leafCovers = {1.0F}};
    tree.firstOutput = static_cast<uint32_t>(index % outputCount);
    if (index / outputCount != baseScoreRound) continue;
    for (double& value : tree.leafValues) value += model.getTreeEnsemble().baseScores[tree.firstOutput];
  }
  return outputTrees;
}

std::string MatrixModel::serializeRecipe() const {
  OrderedJson recipe;
  recipe["version"] = 1;
  appendDataSpec(model.dataSpec, recipe);
  recipe["link"] = getLinkName(model.outputStage.link);
  recipe["details"] = ExportMetadata(model).recipeDetails;
  recipe["cells"] = serializeCellEncodings(model.dataSpec.schema);
  OrderedJson& inputs = recipe["inputs"] = OrderedJson::array();
  for (const MatrixFeature& feature : features) {
    OrderedJson& input = inputs.emplace_back(serializeTransformJson(*feature.transform));
    if (feature.isRankEncoded) input["ranked"] = true;
    if (feature.isRankEncoded || (precision == Precision::Float32 && !feature.thresholds.empty()))
      input["thresholds"] = toJsonNumbers(feature.thresholds);
  }
  return dumpEmbeddableJson(recipe);
}

void checkOutputStageSupport(const Model& model, std::string_view libraryName) {
  constexpr std::string_view kAlternatives = ", or export to onnx, js, python, c or sql.";
  if (const std::string& column = model.outputStage.offsetColumn; !column.empty()) {
    throwError(ErrorCode::Unsupported, libraryName, "'s format cannot add the offset column ",
               quoteForMessage(column), " to a prediction. Train without 'offset'", kAlternatives);
  }
  if (model.outputStage.link == Link::Sorted && model.getOutputCount() > 1) {
    throwError(ErrorCode::Unsupported, libraryName, "'s format cannot sort the predictions of ",
               model.getOutputCount(), " quantiles. Set 'quantiles' to one value", kAlternatives);
  }
}

}  // namespace tabboost
