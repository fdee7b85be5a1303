#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/loaded_model.h"
#include "api/stepped_computation.h"
#include "explain/feature_perturber.h"
#include "loss/evaluator.h"

namespace tabboost::api {

struct PermutationImportanceOptions {
  // ModelMetadata::paramsJson, from which the loss's parameters are read.
  std::string paramsJson = "{}";
  // If empty, the metric of the task's default loss.
  std::string metric;
  // A larger table is subsampled, unless it has ranking queries.
  uint32_t maxRows = UINT32_MAX;
  uint32_t repeatCount = 1;
  uint32_t seed = 0;
};

// Measures how much a metric worsens when one column is permuted. Each step scores one permutation.
class PermutationImportance final : public SteppedComputation {
 public:
  // `model` must outlive it.
  PermutationImportance(LoadedModel& model, const Table& table, const MetaInfo& metaInfo,
                        const PermutationImportanceOptions& options);
  PermutationImportance(PermutationImportance&&) = delete;

  bool step() override;

  // After the last step, [column]: the mean over the repeats. It is 0 for a column that the model does not
  // use.
  const std::vector<double>& getImportances() const { return importances_; }

 private:
  // The metric, negated if higher is better.
  double computeCost(const std::vector<double>& rawScores) const;

  PermutationImportanceOptions options_;
  FeaturePerturber perturber_;
  Evaluator evaluator_;
  double unpermutedCost_ = 0;
  std::vector<double> importances_;
  size_t column_ = 0;
  uint32_t repeatIndex_ = 0;
};

}  // namespace tabboost::api
