#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "config/choices.h"
#include "config/option.h"
#include "loss/loss.h"

namespace tabboost {

struct StackConfig;

// The options of one call, named as the user names them. option_table.cpp documents each one, in this order.
// The user's values are set first; a preset or the automatic defaults then set the rest.
struct TrainConfig {
  Option<StringList> target;
  Option<StringList> ignore;
  Option<StringList> categorical;
  Option<std::string> weight;
  Option<std::string> offset;
  Option<std::string> group;
  Option<Task> task;

  // Not an enum, since each learner registers its own presets.
  Option<std::string> preset;
  Option<Effort> effort;
  Option<double> timeLimit;
  Option<uint64_t> seed;
  Option<size_t> threads;

  Option<LossType> loss;
  Option<StringList> metrics;
  Option<std::vector<double>> quantiles;
  Option<double> huberDelta;
  Option<double> tweediePower;
  Option<SoftmaxHessian> softmaxHessian;
  // If it is set but holds no map, it is 'balanced'.
  Option<NumberMap> classWeights;
  Option<bool> clipOutliers;

  Option<size_t> rounds;
  Option<double> learningRate;
  Option<double> validation;
  Option<bool> autoGroup;
  Option<size_t> earlyStopping;
  Option<double> minDelta;
  Option<std::string> stopOn;
  Option<BoostingType> boosting;
  Option<double> dropRate;

  Option<GrowthPolicy> growth;
  Option<size_t> maxLeaves;
  Option<size_t> maxDepth;
  Option<size_t> minLeafRows;
  Option<LeafRowCounting> leafRows;
  Option<double> minLeafWeight;
  Option<double> minSplitGain;
  Option<SplitAlgorithm> splits;
  Option<size_t> maxBins;
  Option<bool> tailBins;
  Option<size_t> fineColumns;
  Option<double> splitNoise;
  Option<bool> secondOrder;
  Option<SplitScore> splitScore;
  Option<bool> sharedTrees;
  Option<NumberMap> monotone;
  Option<std::vector<StringList>> interactions;

  Option<double> l1;
  Option<double> l2;
  Option<size_t> leafSteps;
  Option<LineSearch> lineSearch;

  Option<RowSampling> sampling;
  Option<double> sampleRate;
  Option<double> maxSampleRate;
  Option<double> gossTop;
  Option<double> gossRest;
  Option<double> columnsPerTree;
  Option<double> columnsPerLevel;
  Option<double> columnsPerNode;
  Option<ColumnSampling> columnSampling;

  Option<CategoryHandling> categories;
  Option<size_t> minCategoryRows;
  Option<size_t> combinations;
  Option<BinStorage> storage;
  Option<bool> bundling;
  Option<double> conflictRate;

  Option<size_t> folds;
  Option<size_t> bags;
  // Null if unset.
  std::shared_ptr<const StackConfig> stack;
};

struct StackConfig {
  // [layer][member]. A member's options override those that are given beside `stack`.
  std::vector<std::vector<TrainConfig>> layers;
  Combiner combiner = Combiner::Linear;
  // For Combiner::Trees.
  TrainConfig combinerOptions;
  size_t folds = 5;
};

// The name that stands for the host's functions in the option `metrics`.
constexpr std::string_view kCustomMetricName = "custom";

// Returns `base` with every option that is set in `overrides` replaced.
TrainConfig mergeConfigs(TrainConfig base, const TrainConfig& overrides);

// Unsets in `config` every option that is set in `mask`.
void resetOptions(TrainConfig& config, const TrainConfig& mask);

bool hasAnyOption(const TrainConfig& config);

// Whether the host computes the loss or a metric between steps.
bool hasCustomObjective(const TrainConfig& config);

// The option `metrics` without kCustomMetricName.
std::vector<std::string> getBuiltinMetrics(const TrainConfig& config);

// The option `loss`; if it is unset, 'quantile' when `quantiles` is set, and otherwise the task's default.
LossType resolveLossType(const TrainConfig& config, Task task);

// What defines the value of the loss. A learner may add how it approximates the hessian.
LossSettings getLossSettings(const TrainConfig& config, Task task);

}  // namespace tabboost
