#pragma once

#include <memory>
#include <span>

#include "loss/loss.h"

// The factories that makeLoss dispatches to, and helpers shared by the losses.
namespace tabboost {

std::unique_ptr<Loss> makeLogisticLoss(const MetaInfo& metaInfo);
std::unique_ptr<Loss> makeSoftmaxLoss(const MetaInfo& metaInfo, size_t classCount,
                                      const LossSettings& settings);
std::unique_ptr<Loss> makeSquaredLoss(const MetaInfo& metaInfo);
std::unique_ptr<Loss> makeBrierLoss(const MetaInfo& metaInfo, size_t outputCount);
std::unique_ptr<Loss> makeAbsoluteLoss(const MetaInfo& metaInfo);
std::unique_ptr<Loss> makeHuberLoss(const MetaInfo& metaInfo, double delta);
std::unique_ptr<Loss> makeQuantileLoss(const MetaInfo& metaInfo, std::vector<double> quantiles);
std::unique_ptr<Loss> makeTweedieLoss(const MetaInfo& metaInfo, double power, std::string name);
std::unique_ptr<Loss> makeLambdaRankLoss(const MetaInfo& metaInfo);

inline const double* getTargetColumn(const MetaInfo& metaInfo, size_t target) {
  return metaInfo.targets.data() + target * metaInfo.rowCount;
}

// Calls visit(row, weight) for each row whose weight is > 0.
template <class Visit>
void forEachWeightedRow(std::span<const float> weights, const Visit& visit) {
  for (size_t row = 0; row < weights.size(); row++) {
    if (weights[row] > 0) visit(row, static_cast<double>(weights[row]));
  }
}

}  // namespace tabboost
