#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "data/labeled_dataset.h"
#include "loss/loss.h"
#include "model/model.h"
#include "model/model_metadata.h"

namespace tabboost {

struct BinCache;

// What the metadata of the model in the option `init` records about its training.
struct InitModelInfo {
  // The member count if it is a k-fold bag, else 0.
  size_t foldCount = 0;
  // 0 if unknown.
  double learningRate = 0;
  // On its held-out rows. Empty if it had none.
  std::vector<MetricValue> validationMetrics;
};

// The training data of one model. A copy shares the datasets, and copies only the row indices.
struct TrainingSet {
  std::shared_ptr<const DataSpec> dataSpec;
  std::shared_ptr<const LabeledDataset> dataset;
  // Ascending indices into `dataset` of rows whose target is not NaN and whose weight is > 0.
  std::vector<uint32_t> rows;
  // The validation set, or null. It may be `dataset` itself, with `validationRows` disjoint from `rows`.
  std::shared_ptr<const LabeledDataset> validation;
  std::vector<uint32_t> validationRows;
  // The model to continue training from, or null. Its schema equals that of `dataSpec`.
  std::shared_ptr<const Model> initModel;
  InitModelInfo initModelInfo;
  // Shares binned columns between learners on the same rows, or null.
  std::shared_ptr<BinCache> binCache;
};

// The inputs and outputs of a loss or metric that the host computes between steps. Rows are in the
// learner's internal order, and each view is [outputCount][row].
struct CustomObjectiveBuffers {
  const MetaInfo* labels = nullptr;
  // Rows [0, trainRowCount) are training rows, and the rest are validation rows.
  size_t trainRowCount = 0;
  size_t outputCount = 0;
  ColumnMajorView<const double> scores;
  // If the loss is 'custom', the host writes these, unweighted, before each step.
  ColumnMajorView<float> gradients;
  ColumnMajorView<float> hessians;
};

// Trains one model incrementally, so that the host can report progress and cancel between steps.
// learner/registry.h describes how a learning algorithm is registered.
class Learner {
 public:
  virtual ~Learner() = default;

  // Runs one unit of work, usually a round. Returns false if no work remains.
  virtual bool step() = 0;
  // Returns the best model so far. May be called once, after zero or more steps.
  virtual Model finish() = 0;

  // One report per completed round. Append-only.
  virtual const std::vector<RoundReport>& getHistory() const = 0;
  // In [0, 1]. With early stopping, training may end before it reaches 1.
  virtual double getProgress() const = 0;
  // After finish(): the number of rounds in the model.
  virtual size_t getBestRound() const = 0;

  // Null unless the options have a custom loss or metric.
  virtual const CustomObjectiveBuffers* getCustomObjectiveBuffers() { return nullptr; }
  // Adds a custom metric to the latest round. If `isStoppingMetric`, early stopping monitors it.
  virtual void recordCustomMetric(const std::string& /*metric*/, double /*trainValue*/,
                                  double /*validationValue*/, bool /*isStoppingMetric*/,
                                  bool /*isHigherBetter*/) {}

  // After finish(): row-major raw scores, without offsets, each from models that did not train on the row,
  // NaN where there is none. They are for TrainingSet::validationRows if the set has any, and otherwise for
  // TrainingSet::rows. Empty if the learner has none; a search requires them.
  virtual std::vector<double> getOutOfFoldScores() const { return {}; }
};

using LearnerFactory = std::function<std::unique_ptr<Learner>(TrainingSet)>;

}  // namespace tabboost
