#include "model/weighted_ensemble.h"

#include <algorithm>
#include <numeric>

#include "base/buffer.h"
#include "base/model_error.h"
#include "model/serialization.h"

namespace tabboost {
namespace {

void convertToVote(Task task, std::span<double> probabilities) {
  if (task == Task::Multiclass) {
    const auto argmax = std::ranges::max_element(probabilities);
    std::ranges::fill(probabilities, 0.0);
    *argmax = 1;
  } else {
    for (double& probability : probabilities) probability = probability > 0.5 ? 1 : 0;
  }
}

class WeightedEnsemblePredictor final : public RawPredictor {
 public:
  explicit WeightedEnsemblePredictor(const WeightedEnsemble& ensemble) : ensemble_(ensemble) {
    for (const Model& member : ensemble.members) memberPredictors_.push_back(member.createRawPredictor());
  }

  std::vector<double> predictRaw(const Table& table, ThreadPool& pool) override {
    const size_t outputCount = ensemble_.getSummary().outputCount;
    const double totalWeight = std::accumulate(ensemble_.weights.begin(), ensemble_.weights.end(), 0.0);
    std::vector<double> scores(multiplyChecked(table.rowCount, outputCount));
    for (size_t member = 0; member < memberPredictors_.size(); member++) {
      std::vector<double> predictions = memberPredictors_[member]->predictRaw(table, pool);
      applyLink(ensemble_.members[member].outputStage.link, outputCount, predictions);
      if (ensemble_.method == WeightedEnsemble::Method::Vote) {
        for (size_t offset = 0; offset < predictions.size(); offset += outputCount)
          convertToVote(ensemble_.task, {&predictions[offset], outputCount});
      }
      const double weight = ensemble_.weights[member] / totalWeight;
      for (size_t i = 0; i < scores.size(); i++) scores[i] += weight * predictions[i];
    }
    return scores;
  }

 private:
  const WeightedEnsemble& ensemble_;
  std::vector<std::unique_ptr<RawPredictor>> memberPredictors_;
};

}  // namespace

ModelSummary WeightedEnsemble::getSummary() const {
  return {.outputCount = members.empty() ? 0 : members.front().getOutputCount(), .layerCount = 1};
}

std::unique_ptr<RawPredictor> WeightedEnsemble::createPredictor() const {
  return std::make_unique<WeightedEnsemblePredictor>(*this);
}

void WeightedEnsemble::validate(const InputColumns& inputColumns) const {
  checkModel(!members.empty() && weights.size() == members.size(), "a weighted ensemble has ", weights.size(),
             " weights for ", members.size(), " members");
  checkModel(areAllFinite(weights) && std::ranges::min(weights) >= 0 && std::ranges::max(weights) > 0,
             "the weights of a weighted ensemble must be finite, non-negative and not all zero");
  const size_t outputCount = getSummary().outputCount;
  for (const Model& member : members) {
    member.validateBody(inputColumns);
    checkModel(member.getOutputCount() == outputCount, "a weighted ensemble has members with ", outputCount,
               " and ", member.getOutputCount(), " outputs");
  }
}

void WeightedEnsemble::markUsedColumns(std::vector<bool>& isColumnUsed) const {
  for (const Model& member : members) member.markUsedColumns(isColumnUsed);
}

void WeightedEnsemble::serialize(BinaryWriter& writer, std::span<const ModelLayer> stackLayers) const {
  writeModelRecord(writer, {.baseScores = std::vector<double>(getSummary().outputCount)},
                   method == Method::Vote ? kVoteBodyId : kAverageBodyId, weights, stackLayers, &members);
}

std::optional<WeightedEnsemble> WeightedEnsemble::deserialize(ModelRecord& record, BinaryReader& /*reader*/) {
  if (record.bodyId != kAverageBodyId && record.bodyId != kVoteBodyId) return std::nullopt;
  WeightedEnsemble ensemble{record.bodyId == kVoteBodyId ? Method::Vote : Method::Average, record.task,
                            std::move(record.layers.back()), std::move(record.weights)};
  record.layers.pop_back();
  return ensemble;
}

}  // namespace tabboost
