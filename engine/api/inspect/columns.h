#pragma once

#include <cstdint>
#include <vector>

// The preprocessing of sparse and categorical columns: exclusive feature bundling and target encoding.
// The caller must pass per-row arrays that are non-empty and of equal length.
namespace tabboost::api {

struct ColumnBundle {
  // Column indices, in the order in which they were added.
  std::vector<uint32_t> members;
  // Bin b of members[i] is stored as offsets[i] + b.
  std::vector<uint32_t> offsets;
  uint32_t conflictCount = 0;
  // One per row; 0 means that every member is in its default bin.
  std::vector<uint8_t> rowBins;
};

struct BundlesInspection {
  // [column][row], before bundling.
  std::vector<std::vector<uint32_t>> rowBins;
  // [column][column]: the number of rows in which both columns are non-default.
  std::vector<std::vector<uint32_t>> conflictGraph;
  // The candidate columns, in the order of greedy assignment.
  std::vector<uint32_t> order;
  std::vector<ColumnBundle> bundles;
};

BundlesInspection inspectBundles(const std::vector<std::vector<double>>& columns, double conflictRate);

struct TargetEncodingQuery {
  // One per row, in [0, categoryCount).
  std::vector<double> categoryCodes;
  uint32_t categoryCount = 0;
  std::vector<double> targets;
  double priorRows = 1;
  uint32_t seed = 0;
};

// Values are in the target's units.
struct TargetEncodingInspection {
  // The target mean, which encodes an unseen category.
  double prior = 0;
  std::vector<uint32_t> permutation;
  // Each row's encoding from the rows before it in `permutation`, as used in training.
  std::vector<double> orderedValues;
  // Each row's encoding from all rows, as used in prediction.
  std::vector<double> finalValues;
};

TargetEncodingInspection inspectTargetEncoding(const TargetEncodingQuery& query);

}  // namespace tabboost::api
