#pragma once

#include "model/tree_ensemble.h"

namespace tabboost {

class BatchPredictor;

constexpr uint32_t kAllRounds = UINT32_MAX;

// Traverses the trees row by row for a small table. The first large table builds a BatchPredictor, which is
// kept. Both paths add the trees in order, so they give identical results.
class TreePredictor final : public RawPredictor {
 public:
  explicit TreePredictor(const TreeEnsemble& ensemble);
  ~TreePredictor() override;

  std::vector<double> predictRaw(const Table& table, ThreadPool& pool) override {
    return predictFirstRounds(table, kAllRounds, pool);
  }
  std::vector<double> predictFirstRounds(const Table& table, uint32_t roundCount, ThreadPool& pool);

 private:
  const TreeEnsemble& ensemble_;
  std::unique_ptr<BatchPredictor> batchPredictor_;
};

// Returns the leaf index of each row in each tree, as [row][tree].
std::vector<uint32_t> predictLeafIndices(const TreeEnsemble& ensemble, const Table& table, ThreadPool& pool);

}  // namespace tabboost
