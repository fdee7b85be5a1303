#include "api/loaded_model.h"

#include "api/threads.h"
#include "base/error.h"
#include "formats/base64.h"
#include "model/serialization.h"

namespace tabboost::api {

void validateOffsets(const std::vector<double>& offsets, size_t rowCount) {
  if (!offsets.empty() && offsets.size() != rowCount)
    throwError(ErrorCode::InvalidData, "'offsets' has ", offsets.size(), " values for ", rowCount, " rows.");
}

void LoadedModel::validateTable(const Table& table) const {
  if (table.columns.size() != getColumnCount()) {
    throwError(ErrorCode::InvalidData, "The table has ", table.columns.size(), " columns; the model expects ",
               getColumnCount(), ".");
  }
}

std::vector<double> LoadedModel::predict(const Table& table, const std::vector<double>& offsets,
                                         bool applyLink, std::optional<uint32_t> maxRounds) {
  validateTable(table);
  validateOffsets(offsets, table.rowCount);
  return predictor_.predict(table, offsets, applyLink, getThreadPool(), maxRounds.value_or(kAllRounds));
}

std::vector<double> LoadedModel::predictMatrix(FeatureMatrix&& matrix, const std::vector<double>& offsets,
                                               bool applyLink) {
  return predict(createTable(std::move(matrix), getColumnCount()), offsets, applyLink);
}

std::vector<uint32_t> LoadedModel::predictLeaves(const Table& table) const {
  validateTable(table);
  return predictLeafIndices(requireTreeEnsemble(model_, "list its leaves"), table, getThreadPool());
}

std::unique_ptr<LoadedModel> loadSerializedTrees(const DataShape& shape, const ByteString& base64Trees) {
  Model model{.dataSpec = createUnnamedDataSpec(shape)};
  deserializeModel(decodeBase64(base64Trees.bytes), model);
  validateModel(model);
  return std::make_unique<LoadedModel>(std::move(model));
}

}  // namespace tabboost::api
