#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "api/byte_string.h"
#include "api/data_spec.h"
#include "api/dataset.h"
#include "model/predict.h"

namespace tabboost::api {

// An immutable model, with the predictor that caches its layout for batch prediction.
class LoadedModel {
 public:
  explicit LoadedModel(Model model) : model_(std::move(model)), predictor_(model_) {}
  LoadedModel(LoadedModel&&) = delete;

  const Model& getModel() const { return model_; }
  Predictor& getPredictor() { return predictor_; }
  size_t getColumnCount() const { return model_.dataSpec.schema.size(); }
  size_t getOutputCount() const { return model_.getOutputCount(); }

  // Throws InvalidData unless `table` has one column for each column of the model's schema.
  void validateTable(const Table& table) const;

  // Returns [row][output]: the raw scores of the first `maxRounds` rounds (by default, all) plus `offsets`,
  // after the link function if `applyLink`. `offsets` is empty or has one value for each row.
  std::vector<double> predict(const Table& table, const std::vector<double>& offsets, bool applyLink,
                              std::optional<uint32_t> maxRounds = {});
  // The same for a host's matrix, in one call.
  std::vector<double> predictMatrix(FeatureMatrix&& matrix, const std::vector<double>& offsets,
                                    bool applyLink);

  // Returns [row][tree]: the index of the leaf that each row reaches.
  std::vector<uint32_t> predictLeaves(const Table& table) const;

 private:
  const Model model_;
  Predictor predictor_;
};

// Loads the "trees" member of a model file, for a host that has parsed the rest: it needs no JSON library.
std::unique_ptr<LoadedModel> loadSerializedTrees(const DataShape& shape, const ByteString& base64Trees);

// Throws InvalidData unless `offsets` is empty or has `rowCount` values.
void validateOffsets(const std::vector<double>& offsets, size_t rowCount);

}  // namespace tabboost::api
