#pragma once

#include <cstdint>
#include <vector>

#include "features/feature.h"
#include "features/row_major_bin_matrix.h"

namespace tabboost {

// The input of tree growing. Rows [0, trainRowCount) are for training; the rest are only assigned to leaves.
struct BinnedData {
  Features features;
  size_t rowCount = 0;
  size_t trainRowCount = 0;
  // Empty unless splits are found from histograms.
  RowMajorBinMatrix binMatrix;
};

}  // namespace tabboost
