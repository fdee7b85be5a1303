#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Runs single steps of a boosting iteration: gradients, line search and row sampling.
// The caller must pass per-row arrays that are finite, non-empty and of equal length.
namespace tabboost::api {

struct LossQuery {
  std::string loss = "squared";
  std::vector<double> targets;
  // Raw scores. If unset, every row has the base score.
  std::optional<std::vector<double>> scores;
  std::optional<double> quantile;
  std::optional<double> huberDelta;
  std::optional<double> tweediePower;
};

struct LossInspection {
  double baseScore = 0;
  std::string metricName;
  double metricValue = 0;
  std::vector<float> gradients;
  std::vector<float> hessians;
};

LossInspection inspectLoss(const LossQuery& query);

// Each vector has one element per leaf, before shrinkage.
struct LineSearchInspection {
  // The mean negative gradient.
  std::vector<double> meanResiduals;
  // The step size by which LineSearch::Tree multiplies `meanResiduals`.
  double treeStepSize = 0;
  // The values that LineSearch::Leaf converges to.
  std::vector<double> optimalLeafValues;
};

// `leafIndices` has one element per row.
LineSearchInspection inspectLineSearch(const LossQuery& query, const std::vector<uint32_t>& leafIndices);

enum class InspectedSampler : uint8_t { Uniform, Goss, Importance };
inline constexpr std::array<std::string_view, 3> kInspectedSamplerNames{"uniform", "goss", "importance"};

struct SampleQuery {
  std::vector<double> gradients;
  std::vector<double> hessians;
  InspectedSampler sampler = InspectedSampler::Goss;
  double sampleRate = 0;
  double gossTop = 0;
  double gossRest = 0;
  uint32_t seed = 0;
};

struct SampleInspection {
  // Ascending.
  std::vector<uint32_t> rows;
  // The multiplier of each sampled row's gradient pair.
  std::vector<float> weights;
};

SampleInspection inspectSample(const SampleQuery& query);

}  // namespace tabboost::api
