#include "boost/score_updater.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/simd.h"

namespace tabboost {
namespace {

constexpr size_t kRowsPerLossTask = 2048;
constexpr size_t kRowsPerAddTask = 4096;

TABBOOST_KERNEL void addToScores(const uint32_t* leafIndices, const double* leafValues, size_t leafStride,
                                 size_t count, double* scores) {
#pragma GCC unroll 2
  for (size_t i = 0; i + 1 < count; i += 2) {
    const Float64x2 addends(leafValues[leafIndices[i] * leafStride],
                            leafValues[leafIndices[i + 1] * leafStride]);
    (Float64x2::load_unaligned(scores + i) + addends).store_unaligned(scores + i);
  }
  if (count % 2 != 0) scores[count - 1] += leafValues[leafIndices[count - 1] * leafStride];
}

// `losses` are those of rows [begin, end).
TABBOOST_KERNEL double sumWeightedLosses(const double* losses, const RowWeightRange weights, size_t begin,
                                         size_t end) {
  const size_t first = std::max(begin, weights.firstRow);
  const size_t last = std::min(end, weights.firstRow + weights.values.size());
  if (first >= last) return 0;
  losses += first - begin;
  const std::span<const float> rowWeights = weights.values.subspan(first - weights.firstRow, last - first);
  Float64x2 low(0);
  Float64x2 high(0);
  size_t i = 0;
  for (; i + kLanes <= rowWeights.size(); i += kLanes) {
    const Float32x4 batch = weights.hasUnitWeights ? Float32x4(1) : Float32x4::load_unaligned(&rowWeights[i]);
    low += Float64x2::load_unaligned(losses + i) * widenLow(batch);
    high += Float64x2::load_unaligned(losses + i + 2) * widenHigh(batch);
  }
  double sum = (low + high).get(0) + (low + high).get(1);
  for (; i < rowWeights.size(); i++) sum += losses[i] * rowWeights[i];
  return sum;
}

}  // namespace

// The stride is an odd number of cache lines, which avoids cache-set conflicts between outputs.
ScoreUpdater::ScoreUpdater(size_t rowCount, size_t outputCount)
    : rowCount_(rowCount),
      outputCount_(outputCount),
      stride_(roundUp(rowCount, 32) + 16),
      scores_(multiplyChecked(outputCount, stride_), 0.0),
      gradients_(multiplyChecked(outputCount, stride_), 0.0F),
      hessians_(multiplyChecked(outputCount, stride_), 0.0F) {}

void ScoreUpdater::copyScoresFrom(const ScoreUpdater& source) {
  std::ranges::copy(source.scores_, scores_.data());
}

void ScoreUpdater::addLeafValues(const uint32_t* leafIndices, std::span<const double> leafValues,
                                 size_t firstOutput, size_t treeOutputCount, ThreadPool& pool) {
  pool.parallelForBlocks(rowCount_, kRowsPerAddTask, [&](size_t begin, size_t end, size_t) {
    for (size_t i = 0; i < treeOutputCount; i++)
      addToScores(leafIndices + begin, &leafValues[i], treeOutputCount, end - begin,
                  getScores()[firstOutput + i] + begin);
  });
}

ScoreUpdater::LossSums ScoreUpdater::computeGradients(Loss& loss, RowWeightRange trainWeights,
                                                      RowWeightRange validationWeights, ThreadPool& pool) {
  const ColumnMajorView<const double> scores = std::as_const(*this).getScores();
  loss.prepareIteration(scores, trainWeights.values, pool);
  blockSums_.resize(ceilDiv(rowCount_, kRowsPerLossTask));
  pool.parallelForBlocks(rowCount_, kRowsPerLossTask, [&](size_t begin, size_t end, size_t) {
    std::array<double, kRowsPerLossTask + 16> losses;
    loss.computeGradients(scores, begin, end, getGradients(), getHessians(), losses.data());
    blockSums_[begin / kRowsPerLossTask] = {sumWeightedLosses(losses.data(), trainWeights, begin, end),
                                            sumWeightedLosses(losses.data(), validationWeights, begin, end)};
  });
  LossSums total;
  for (const LossSums& sums : blockSums_) {
    total.train += sums.train;
    total.validation += sums.validation;
  }
  return total;
}

}  // namespace tabboost
