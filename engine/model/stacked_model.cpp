#include "model/stacked_model.h"

#include "base/model_error.h"
#include "model/model.h"

namespace tabboost {
namespace {

// `scores` is [row][output].
void appendColumns(Table& table, std::vector<double> scores, size_t outputCount) {
  // The columns of a table with no rows still point into this array.
  if (scores.empty()) scores.resize(outputCount);
  const auto owner = std::make_shared<std::vector<double>>(std::move(scores));
  const Table appended =
      Table::fromMatrix(ValueType::Float64, {owner, owner->data()}, table.rowCount, outputCount);
  table.columns.insert(table.columns.end(), appended.columns.begin(), appended.columns.end());
}

Table createRawScoreTable(size_t rowCount, const ModelLayer& members,
                          std::vector<std::vector<double>> rawScores) {
  Table table{rowCount};
  for (size_t member = 0; member < members.size(); member++)
    appendColumns(table, std::move(rawScores[member]), members[member].getOutputCount());
  return table;
}

class StackedPredictor final : public RawPredictor {
 public:
  explicit StackedPredictor(const StackedModel& model)
      : model_(model), finalPredictor_(model.getFinalModel().createRawPredictor()) {
    for (const ModelLayer& layer : model.getLayers()) {
      auto& predictors = layerPredictors_.emplace_back();
      for (const Model& member : layer) predictors.push_back(member.createRawPredictor());
    }
  }

  std::vector<double> predictRaw(const Table& table, ThreadPool& pool) override {
    const std::vector<ModelLayer>& layers = model_.getLayers();
    Table input = table;
    for (size_t layer = 0; layer < layers.size(); layer++) {
      std::vector<std::vector<double>> rawScores;
      for (const auto& predictor : layerPredictors_[layer])
        rawScores.push_back(predictor->predictRaw(input, pool));
      input = layer + 1 == layers.size() && model_.isFinalInputRawScores()
                  ? createRawScoreTable(table.rowCount, layers[layer], std::move(rawScores))
                  : appendPredictionColumns(table, layers[layer], std::move(rawScores));
    }
    return finalPredictor_->predictRaw(input, pool);
  }

 private:
  const StackedModel& model_;
  std::vector<std::vector<std::unique_ptr<RawPredictor>>> layerPredictors_;
  std::unique_ptr<RawPredictor> finalPredictor_;
};

}  // namespace

StackedModel::StackedModel(std::vector<ModelLayer> layers, Model finalModel)
    : layers_(std::move(layers)), finalModel_(std::make_shared<const Model>(std::move(finalModel))) {}

bool StackedModel::isFinalInputRawScores() const {
  return std::holds_alternative<LinearModel>(finalModel_->body);
}

ModelSummary StackedModel::getSummary() const {
  ModelSummary summary = finalModel_->getSummary();
  summary.layerCount += layers_.size();
  return summary;
}

std::unique_ptr<RawPredictor> StackedModel::createPredictor() const {
  return std::make_unique<StackedPredictor>(*this);
}

void StackedModel::validate(const InputColumns& inputColumns) const {
  checkModel(!layers_.empty(), "a stack has no layers");
  size_t predictionCount = 0;
  for (const ModelLayer& layer : layers_) {
    checkModel(!layer.empty(), "a stack has an empty layer");
    const InputColumns layerColumns{inputColumns.schema, inputColumns.count + predictionCount};
    predictionCount = 0;
    for (const Model& member : layer) {
      member.validateBody(layerColumns);
      predictionCount += member.getOutputCount();
    }
  }
  if (isFinalInputRawScores()) {
    finalModel_->validateBody({Schema{}, predictionCount});
  } else {
    finalModel_->validateBody({inputColumns.schema, inputColumns.count + predictionCount});
  }
}

void StackedModel::markUsedColumns(std::vector<bool>& isColumnUsed) const {
  for (const ModelLayer& layer : layers_) {
    for (const Model& member : layer) member.markUsedColumns(isColumnUsed);
  }
  if (!isFinalInputRawScores()) finalModel_->markUsedColumns(isColumnUsed);
}

void StackedModel::serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const {
  if (!stackLayers.empty())
    throwError(ErrorCode::Unsupported,
               "Model format version 1 cannot store a stack as a stack's final model.");
  finalModel_->serializeBody(writer, layers_);
}

Table appendPredictionColumns(Table table, const ModelLayer& members,
                              std::vector<std::vector<double>> rawScores) {
  for (size_t member = 0; member < members.size(); member++) {
    const size_t outputCount = members[member].getOutputCount();
    applyLink(members[member].outputStage.link, outputCount, rawScores[member]);
    appendColumns(table, std::move(rawScores[member]), outputCount);
  }
  return table;
}

}  // namespace tabboost
