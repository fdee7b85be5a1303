#include "boost/initial_scores.h"

#include <algorithm>

#include "base/error.h"

namespace tabboost {

void checkInitModel(const Model* initModel, const Loss& loss, std::string_view lossName) {
  if (initModel == nullptr) return;
  const Link link = initModel->outputStage.link;
  if (link == loss.getLink() && initModel->getOutputCount() == loss.getOutputCount()) return;
  throwError(ErrorCode::IncompatibleOptions, "The 'init' model (link '", getLinkName(link),
             "', output count ", initModel->getOutputCount(), ") was not trained for the loss '", lossName,
             "' (link '", getLinkName(loss.getLink()), "', output count ", loss.getOutputCount(),
             "). Continue training with the model's original loss.");
}

std::vector<double> initializeScores(const BinnedTrainingData& trainingData, const Loss& loss,
                                     std::span<const float> trainWeights, std::span<const double> initScores,
                                     ScoreUpdater& scoreUpdater) {
  const bool hasInitModel = trainingData.getInitModel() != nullptr;
  const size_t rowCount = scoreUpdater.getRowCount();
  const size_t outputCount = scoreUpdater.getOutputCount();
  std::vector<double> baseScores =
      hasInitModel ? std::vector<double>(outputCount) : loss.computeBaseScores(trainWeights);
  const std::vector<double>& offsets = trainingData.getMetaInfo().offsets;
  for (size_t output = 0; output < outputCount; output++) {
    double* scores = scoreUpdater.getScores()[output];
    std::fill_n(scores, rowCount, baseScores[output]);
    for (size_t row = 0; hasInitModel && row < rowCount; row++)
      scores[row] = initScores[row * outputCount + output];
    for (size_t row = 0; row < offsets.size(); row++) scores[row] += offsets[row];
  }
  return baseScores;
}

}  // namespace tabboost
