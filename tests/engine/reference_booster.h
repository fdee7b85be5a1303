// Second-order gradient boosting from the textbook formulas (Chen and Guestrin 2016), as a test oracle:
// float64, exact greedy splits on raw values, and no code shared with the engine.

#pragma once

#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "boosting_fixture.h"

namespace tabboost::testing {

class ReferenceBooster {
 public:
  struct Hyperparameters {
    double learningRate;
    double l2;
    size_t maxDepth;
  };

  // Uses squared, logistic or softmax loss according to dataset.classCount. The dataset must have weights.
  ReferenceBooster(const BoostingDataset& dataset, Hyperparameters hyperparameters)
      : dataset_(dataset),
        hyperparameters_(hyperparameters),
        allRows_(dataset.targets.size()),
        outputCount_(dataset.classCount > 2 ? dataset.classCount : 1) {
    std::iota(allRows_.begin(), allRows_.end(), size_t{0});
    std::vector<double> baseScores;
    for (size_t output = 0; output < outputCount_; output++) {
      double targetSum = 0;
      double weightSum = 0;
      for (const size_t row : allRows_) {
        targetSum += dataset.weights[row] * getTarget(row, output);
        weightSum += dataset.weights[row];
      }
      const double mean = targetSum / weightSum;
      baseScores.push_back(dataset.classCount == 0   ? mean
                           : dataset.classCount == 2 ? std::log(mean / (1 - mean))
                                                     : std::log(mean));
    }
    scores_.assign(allRows_.size(), baseScores);
  }

  void trainOneIteration() {
    std::vector<std::vector<GradientPair>> gradientPairs(outputCount_);
    for (size_t output = 0; output < outputCount_; output++) {
      for (const size_t row : allRows_) gradientPairs[output].push_back(computeGradientPair(row, output));
    }
    for (size_t output = 0; output < outputCount_; output++)
      growSubtree(allRows_, 0, gradientPairs[output], output);
  }

  double getScore(size_t row, size_t output) const { return scores_[row][output]; }
  size_t getOutputCount() const { return outputCount_; }

 private:
  using RowList = std::vector<size_t>;
  struct GradientPair {
    double gradient = 0;
    double hessian = 0;
  };

  double getTarget(size_t row, size_t output) const {
    if (outputCount_ == 1) return dataset_.targets[row];
    return dataset_.targets[row] == static_cast<double>(output) ? 1 : 0;
  }

  GradientPair computeGradientPair(size_t row, size_t output) const {
    const double weight = dataset_.weights[row];
    const double score = scores_[row][output];
    if (dataset_.classCount == 0) return {weight * (score - getTarget(row, output)), weight};
    double denominator = dataset_.classCount == 2 ? 1 : 0;
    for (const double classScore : scores_[row]) denominator += std::exp(classScore);
    const double probability = std::exp(score) / denominator;
    // Friedman's factor K / (K - 1) for softmax.
    const auto outputCount = static_cast<double>(outputCount_);
    const double hessianFactor = outputCount_ == 1 ? 1 : outputCount / (outputCount - 1);
    return {weight * (probability - getTarget(row, output)),
            weight * hessianFactor * probability * (1 - probability)};
  }

  // Adds each leaf's shrunken value to the scores of its rows.
  void growSubtree(const RowList& rows, size_t depth, const std::vector<GradientPair>& pairs, size_t output) {
    const auto sumPairs = [&](const RowList& subset) {
      GradientPair sum;
      for (const size_t row : subset)
        sum = {sum.gradient + pairs[row].gradient, sum.hessian + pairs[row].hessian};
      return sum;
    };
    const auto computeLeafGain = [&](const RowList& subset) {
      const auto [gradient, hessian] = sumPairs(subset);
      return gradient * gradient / (hessian + hyperparameters_.l2);
    };
    double bestGain = computeLeafGain(rows);
    RowList bestLeft;
    RowList bestRight;
    for (const std::vector<double>& column : dataset_.columns) {
      for (const double threshold : std::set<double>(column.begin(), column.end())) {
        RowList left;
        RowList right;
        for (const size_t row : rows) (column[row] <= threshold ? left : right).push_back(row);
        if (left.empty() || right.empty()) continue;
        const double gain = computeLeafGain(left) + computeLeafGain(right);
        if (gain > bestGain) std::tie(bestGain, bestLeft, bestRight) = std::tie(gain, left, right);
      }
    }
    if (depth < hyperparameters_.maxDepth && !bestLeft.empty()) {
      growSubtree(bestLeft, depth + 1, pairs, output);
      growSubtree(bestRight, depth + 1, pairs, output);
      return;
    }
    const auto [gradient, hessian] = sumPairs(rows);
    for (const size_t row : rows)
      scores_[row][output] -= hyperparameters_.learningRate * gradient / (hessian + hyperparameters_.l2);
  }

  const BoostingDataset& dataset_;
  Hyperparameters hyperparameters_;
  RowList allRows_;
  size_t outputCount_;
  // [row][output]
  std::vector<std::vector<double>> scores_;
};

}  // namespace tabboost::testing
