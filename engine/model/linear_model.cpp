#include "model/linear_model.h"

#include <algorithm>

#include "base/buffer.h"
#include "base/model_error.h"
#include "model/serialization.h"

namespace tabboost {
namespace {

class LinearPredictor final : public RawPredictor {
 public:
  explicit LinearPredictor(const LinearModel& model) : model_(model) {}

  std::vector<double> predictRaw(const Table& table, ThreadPool& /*pool*/) override {
    constexpr size_t kMaxBlockRows = 64;
    const size_t outputCount = model_.intercepts.size();
    const size_t columnCount = table.columns.size();
    std::vector<double> scores(multiplyChecked(table.rowCount, outputCount));
    // [column][row]
    Buffer<double> block(multiplyChecked(columnCount, std::min(kMaxBlockRows, table.rowCount)));
    for (size_t firstRow = 0; firstRow < table.rowCount; firstRow += kMaxBlockRows) {
      const size_t rowCount = std::min(kMaxBlockRows, table.rowCount - firstRow);
      for (size_t column = 0; column < columnCount; column++)
        table.columns[column].readRows(firstRow, {&block[column * rowCount], rowCount});
      for (size_t row = 0; row < rowCount; row++) {
        const double* coefficient = model_.coefficients.data();
        for (size_t output = 0; output < outputCount; output++) {
          double sum = model_.intercepts[output];
          for (size_t column = 0; column < columnCount; column++)
            sum += *coefficient++ * block[column * rowCount + row];
          scores[(firstRow + row) * outputCount + output] = sum;
        }
      }
    }
    return scores;
  }

 private:
  const LinearModel& model_;
};

}  // namespace

std::unique_ptr<RawPredictor> LinearModel::createPredictor() const {
  return std::make_unique<LinearPredictor>(*this);
}

void LinearModel::validate(const InputColumns& inputColumns) const {
  checkModel(!intercepts.empty() && areAllFinite(intercepts) && areAllFinite(coefficients),
             "a linear model has no intercept, or a non-finite intercept or coefficient");
  checkModel(coefficients.size() == uint64_t{intercepts.size()} * inputColumns.count, "a linear model has ",
             coefficients.size(), " coefficients for ", intercepts.size(), " outputs and ",
             inputColumns.count, " columns");
}

// A zero coefficient does not make a column unused, because 0 * NaN is NaN.
void LinearModel::markUsedColumns(std::vector<bool>& isColumnUsed) const {
  std::fill_n(isColumnUsed.begin(), std::min(isColumnUsed.size(), coefficients.size() / intercepts.size()),
              true);
}

void LinearModel::serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const {
  if (stackLayers.empty())
    throwError(ErrorCode::Unsupported,
               "Model format version 1 stores a linear model only as a stack's final model.");
  writeModelRecord(writer, {.baseScores = intercepts}, kBodyId, coefficients, stackLayers);
}

std::optional<LinearModel> LinearModel::deserialize(ModelRecord& record, BinaryReader& /*reader*/) {
  if (record.bodyId != kBodyId) return std::nullopt;
  return LinearModel{std::move(record.treeEnsemble.baseScores), std::move(record.weights)};
}

}  // namespace tabboost
