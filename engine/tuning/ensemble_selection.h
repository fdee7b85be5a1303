#pragma once

#include <span>
#include <string>
#include <vector>

#include "loss/evaluator.h"
#include "tuning/trial.h"

namespace tabboost {

// Every weight is a multiple of 1 / kSelectionSteps.
constexpr size_t kSelectionSteps = 20;

struct EnsembleSelection {
  // Of the weighted mean of the trials, on the held-out rows.
  double score = 0;
  // Row-major raw scores, [held-out rows x outputs].
  std::vector<double> heldOutScores;
};

// Greedy ensemble selection with replacement (Caruana et al., 2004) on the mean of the raw scores. `results`
// is sorted best first; this sets their weights. If `favorsFirstTrial`, trial number 1 gets a minimum weight,
// which falls with the row count, so that the selection cannot overfit few held-out rows.
EnsembleSelection selectEnsemble(std::span<TrialResult> results, const Evaluator& evaluator,
                                 const std::string& metric, bool favorsFirstTrial, ThreadPool& pool);

// Moves the models of the selected trials into one model that predicts their weighted mean.
Model mergeSelectedModels(std::span<TrialResult> results, const DataSpec& dataSpec);

}  // namespace tabboost
