#pragma once

#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/thread_pool.h"
#include "loss/loss.h"

namespace tabboost {

// The weights of rows [firstRow, firstRow + values.size()). Other rows have weight 0.
struct RowWeightRange {
  std::span<const float> values;
  size_t firstRow = 0;
  // Enables a fast path that does not read `values`.
  bool hasUnitWeights = false;
};

// Holds the raw scores of one model, and the gradients and hessians at those scores. Each is [output][row].
class ScoreUpdater {
 public:
  ScoreUpdater(size_t rowCount, size_t outputCount);

  size_t getRowCount() const { return rowCount_; }
  size_t getOutputCount() const { return outputCount_; }
  ColumnMajorView<double> getScores() { return {scores_.data(), stride_}; }
  ColumnMajorView<const double> getScores() const { return {scores_.data(), stride_}; }
  ColumnMajorView<float> getGradients() { return {gradients_.data(), stride_}; }
  ColumnMajorView<const float> getGradients() const { return {gradients_.data(), stride_}; }
  ColumnMajorView<float> getHessians() { return {hessians_.data(), stride_}; }
  ColumnMajorView<const float> getHessians() const { return {hessians_.data(), stride_}; }

  void copyScoresFrom(const ScoreUpdater& source);
  // scores[firstOutput + i][row] += leafValues[leafIndices[row] * treeOutputCount + i], for i <
  // treeOutputCount.
  void addLeafValues(const uint32_t* leafIndices, std::span<const double> leafValues, size_t firstOutput,
                     size_t treeOutputCount, ThreadPool& pool);

  struct LossSums {
    double train = 0;
    double validation = 0;
  };
  // Computes the unweighted gradients and hessians of all rows, and returns the two weighted sums of the row
  // losses. trainWeights.firstRow must be 0.
  LossSums computeGradients(Loss& loss, RowWeightRange trainWeights, RowWeightRange validationWeights,
                            ThreadPool& pool);

 private:
  size_t rowCount_;
  size_t outputCount_;
  size_t stride_;
  Buffer<double> scores_;
  Buffer<float> gradients_;
  Buffer<float> hessians_;
  std::vector<LossSums> blockSums_;
};

}  // namespace tabboost
