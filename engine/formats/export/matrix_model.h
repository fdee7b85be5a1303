#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace tabboost {

// A column of the input matrix of an exported model.
struct MatrixFeature {
  FeatureTransformPtr transform;
  bool isCategorical = false;
  // The distinct thresholds of the numerical splits on this feature, in ascending order.
  std::vector<double> thresholds;
  // If the format cannot distinguish the thresholds, the matrix holds the number of thresholds below the
  // value.
  bool isRankEncoded = false;
};

// A model converted to take a numeric matrix, for LightGBM, XGBoost and ONNX, which have no feature
// transforms. The matrix has the schema's columns, followed by the derived features. A categorical split
// sends its set left, and everything else right, including missing values.
struct MatrixModel {
  enum class Precision : uint8_t { Float64, Float32 };

  MatrixModel(const Model& sourceModel, Precision thresholdPrecision);

  // [round][output], with the base scores added to the leaves of one round. Constant trees fill any gaps.
  std::vector<Tree> createSingleOutputTrees() const;

  // The recipe: ASCII JSON that specifies how to compute the matrix from raw rows. See docs/export.md.
  std::string serializeRecipe() const;

  const Model& model;
  Precision precision;
  std::vector<MatrixFeature> features;
  // With Precision::Float32, every threshold is representable in float32.
  std::vector<Tree> trees;
};

// Throws Unsupported for an offset column or sorted quantiles, which LightGBM and XGBoost cannot express.
void checkOutputStageSupport(const Model& model, std::string_view libraryName);

}  // namespace tabboost
