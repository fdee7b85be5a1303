#pragma once

#include <cstdint>
#include <vector>

// The candidate thresholds of exact, histogram and sketch split finding, for one column.
// The caller must pass per-row arrays that are non-empty and of equal length. NaN in `values` is missing.
namespace tabboost::api {

struct SplitsQuery {
  std::vector<double> values;
  std::vector<double> gradients;
  std::vector<double> hessians;
  double l2 = 0;
};

// Each vector has one element per pair of adjacent distinct values.
struct SplitsInspection {
  std::vector<double> thresholds;
  std::vector<double> missingLeftGains;
  std::vector<double> missingRightGains;
  // The maximum of the two.
  std::vector<double> gains;
};

SplitsInspection inspectSplits(const SplitsQuery& query);

struct BinsInspection {
  std::vector<double> thresholds;
  // One per row; 0 is the missing value bin.
  std::vector<uint32_t> rowBins;
};

BinsInspection inspectBins(const std::vector<double>& values, uint32_t maxBins);

struct SketchEntry {
  double value = 0;
  // As in QuantileSketch::Entry.
  double minRank = 0;
  double maxRank = 0;
};

struct SketchInspection {
  std::vector<SketchEntry> entries;
  // One above each entry but the last.
  std::vector<double> thresholds;
  double totalWeight = 0;
};

SketchInspection inspectSketch(const std::vector<double>& values, const std::vector<double>& weights,
                               uint32_t intervalCount);

}  // namespace tabboost::api
