#pragma once

#include "data/labeled_dataset.h"
#include "model/model_body.h"

namespace tabboost {

// The weighted mean of its members' predictions (soft voting) or of their one-hot votes (hard voting). Each
// member applies its own link function first.
struct WeightedEnsemble {
  static constexpr uint8_t kAverageBodyId = 2;
  static constexpr uint8_t kVoteBodyId = 3;

  enum class Method : uint8_t { Average, Vote };

  Method method = Method::Average;
  // A multiclass member votes for its argmax. Any other votes for each output above 0.5.
  Task task = Task::Regression;
  // They have equal output counts.
  ModelLayer members;
  // [member]; non-negative, and normalized at prediction time.
  std::vector<double> weights;

  ModelSummary getSummary() const;
  std::unique_ptr<RawPredictor> createPredictor() const;
  void validate(const InputColumns& inputColumns) const;
  void markUsedColumns(std::vector<bool>& isColumnUsed) const;
  void serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const;
  static std::optional<WeightedEnsemble> deserialize(ModelRecord& record, BinaryReader& reader);
};

}  // namespace tabboost
