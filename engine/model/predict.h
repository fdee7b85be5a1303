#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/model.h"
#include "model/tree_predictor.h"

namespace tabboost {

// Predicts with any model, which must outlive it. A row's result depends neither on the other rows nor on
// the thread count. Results are [row][output].
class Predictor {
 public:
  explicit Predictor(const Model& model) : model_(model), rawPredictor_(model.createRawPredictor()) {}

  const Model& getModel() const { return model_; }

  // Raw scores without offsets. Only a tree ensemble accepts a `roundCount`.
  std::vector<double> predictRaw(const Table& table, ThreadPool& pool, uint32_t roundCount = kAllRounds);

  // Raw scores plus `offsets`, which is empty or has one value per row, and then optionally the link
  // function.
  std::vector<double> predict(const Table& table, std::span<const double> offsets, bool shouldApplyLink,
                              ThreadPool& pool, uint32_t roundCount = kAllRounds);

 private:
  const Model& model_;
  std::unique_ptr<RawPredictor> rawPredictor_;
};

inline std::vector<double> predictRaw(const Model& model, const Table& table, ThreadPool& pool) {
  return Predictor(model).predictRaw(table, pool);
}

}  // namespace tabboost
