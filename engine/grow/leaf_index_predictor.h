#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/thread_pool.h"
#include "features/binned_data.h"
#include "grow/split_info.h"

namespace tabboost {

// Computes the leaf index of every row from its bins, including unsampled and validation rows.
class LeafIndexPredictor {
 public:
  void predictLeafIndices(const TreeStructure& tree, const BinnedData& data, ThreadPool& pool);
  // [data.rowCount], from the last predictLeafIndices().
  const uint32_t* getLeafIndices() const { return leafIndices_.data(); }

 private:
  void predictByPartitioning(const TreeStructure& tree, const BinnedData& data, ThreadPool& pool);

  Buffer<uint32_t> leafIndices_;
};

}  // namespace tabboost
