#include "model/predict.h"

#include <algorithm>

namespace tabboost {

std::vector<double> Predictor::predictRaw(const Table& table, ThreadPool& pool, uint32_t roundCount) {
  if (roundCount == kAllRounds) return rawPredictor_->predictRaw(table, pool);
  requireTreeEnsemble(model_, "predict with only some rounds");
  return static_cast<TreePredictor&>(*rawPredictor_).predictFirstRounds(table, roundCount, pool);
}

std::vector<double> Predictor::predict(const Table& table, std::span<const double> offsets,
                                       bool shouldApplyLink, ThreadPool& pool, uint32_t roundCount) {
  constexpr size_t kBlockRows = 4096;
  const size_t outputCount = model_.getOutputCount();
  std::vector<double> scores = predictRaw(table, pool, roundCount);
  pool.parallelForBlocks(table.rowCount, kBlockRows, [&](size_t begin, size_t end, size_t) {
    for (size_t row = begin; row < std::min(end, offsets.size()); row++) {
      for (size_t i = 0; i < outputCount; i++) scores[row * outputCount + i] += offsets[row];
    }
    if (!shouldApplyLink) return;
    applyLink(model_.outputStage.link, outputCount,
              std::span(scores).subspan(begin * outputCount, (end - begin) * outputCount));
  });
  return scores;
}

}  // namespace tabboost
