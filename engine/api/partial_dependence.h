#pragma once

#include <cstdint>
#include <vector>

#include "api/loaded_model.h"
#include "api/stepped_computation.h"
#include "explain/feature_perturber.h"

namespace tabboost::api {

struct PartialDependenceOptions {
  size_t column = 0;
  // The grid is the column's distinct values or, if there are more than this, its quantiles or its most
  // frequent categories.
  uint32_t maxGridSize = UINT32_MAX;
  // A larger table is subsampled.
  uint32_t maxRows = UINT32_MAX;
  uint32_t seed = 0;
};

struct PartialDependenceCurve {
  // Ascending values or category codes.
  std::vector<double> grid;
  // [grid point][output], after the link function.
  std::vector<std::vector<double>> meanPredictions;
};

// The mean prediction when one column is set to each value of a grid. Each step evaluates one grid point.
class PartialDependence final : public SteppedComputation {
 public:
  // `model` must outlive it. `offsets` is empty or has one value for each row.
  PartialDependence(LoadedModel& model, const Table& table, const std::vector<double>& offsets,
                    const PartialDependenceOptions& options);

  bool step() override;

  // Complete after the last step.
  const PartialDependenceCurve& getCurve() const { return curve_; }

 private:
  size_t column_;
  FeaturePerturber perturber_;
  PartialDependenceCurve curve_;
};

}  // namespace tabboost::api
