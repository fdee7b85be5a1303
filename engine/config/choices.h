#pragma once

#include <array>
#include <cstdint>

#include "config/option.h"
#include "data/labeled_dataset.h"
#include "features/bin_mapper.h"
#include "grow/settings.h"

// The enums of the choice options, each with the names of its enumerators in declaration order.
namespace tabboost {

template <>
inline constexpr auto kChoiceNames<Task> = kTaskNames;

enum class Effort : uint8_t { Default, Best };
template <>
inline constexpr auto kChoiceNames<Effort> = toChoiceNames("default", "best");

enum class LossType : uint8_t {
  Squared,
  Absolute,
  Huber,
  Quantile,
  Poisson,
  Gamma,
  Tweedie,
  Logistic,
  Softmax,
  LambdaRank,
  // The host computes the gradients. It passes this name in place of the user's function.
  Custom,
  // Squared error on class indicators. Only a preset selects it.
  Brier,
};
template <>
inline constexpr auto kChoiceNames<LossType> =
    toChoiceNames("squared", "absolute", "huber", "quantile", "poisson", "gamma", "tweedie", "logistic",
                  "softmax", "lambdarank", "custom", "shares");

enum class SoftmaxHessian : uint8_t { Exact, Residual };
template <>
inline constexpr auto kChoiceNames<SoftmaxHessian> = toChoiceNames("exact", "residual");

enum class BoostingType : uint8_t { Plain, Ordered, Dart };
template <>
inline constexpr auto kChoiceNames<BoostingType> = toChoiceNames("plain", "ordered", "dart");

template <>
inline constexpr auto kChoiceNames<GrowthPolicy> = toChoiceNames("leafwise", "levelwise", "oblivious");

enum class LeafRowCounting : uint8_t { Counted, Estimated };
template <>
inline constexpr auto kChoiceNames<LeafRowCounting> = toChoiceNames("counted", "estimated");

enum class SplitAlgorithm : uint8_t { Histogram, Exact, Sketch };
template <>
inline constexpr auto kChoiceNames<SplitAlgorithm> = toChoiceNames("histogram", "exact", "sketch");

enum class SplitScore : uint8_t { Gain, Cosine };
template <>
inline constexpr auto kChoiceNames<SplitScore> = toChoiceNames("gain", "cosine");

enum class LineSearch : uint8_t { None, Tree, Leaf };
template <>
inline constexpr auto kChoiceNames<LineSearch> = toChoiceNames("none", "tree", "leaf");

enum class RowSampling : uint8_t { Auto, None, Uniform, Goss, Importance, Bayesian };
template <>
inline constexpr auto kChoiceNames<RowSampling> =
    toChoiceNames("auto", "none", "uniform", "goss", "importance", "bayesian");

enum class ColumnSampling : uint8_t { Uniform, Importance };
template <>
inline constexpr auto kChoiceNames<ColumnSampling> = toChoiceNames("uniform", "importance");

enum class CategoryHandling : uint8_t { Auto, Splits, TargetEncoding };
template <>
inline constexpr auto kChoiceNames<CategoryHandling> = toChoiceNames("auto", "splits", "statistics");

template <>
inline constexpr auto kChoiceNames<BinStorage> = toChoiceNames("auto", "dense", "sparse");

// The final model of a stack: a TreeEnsemble, a LinearModel, or a WeightedEnsemble of the last layer.
enum class Combiner : uint8_t { Trees, Linear, Average, Vote };
template <>
inline constexpr auto kChoiceNames<Combiner> = toChoiceNames("tree", "linear", "average", "vote");

}  // namespace tabboost
