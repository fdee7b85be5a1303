#pragma once

#include "model/model_body.h"

namespace tabboost {

// rawScores = intercepts + coefficients * columns, over every column of the table.
struct LinearModel {
  static constexpr uint8_t kBodyId = 1;

  // [output]
  std::vector<double> intercepts;
  // [output][column]
  std::vector<double> coefficients;

  ModelSummary getSummary() const { return {intercepts.size()}; }
  std::unique_ptr<RawPredictor> createPredictor() const;
  void validate(const InputColumns& inputColumns) const;
  void markUsedColumns(std::vector<bool>& isColumnUsed) const;
  // Throws Unsupported unless this is the final model of a stack: format version 1 holds no other.
  void serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const;
  static std::optional<LinearModel> deserialize(ModelRecord& record, BinaryReader& reader);
};

}  // namespace tabboost
