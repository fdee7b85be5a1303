#include "api/partial_dependence.h"

#include "api/threads.h"
#include "base/error.h"

namespace tabboost::api {
namespace {

FeaturePerturber createGridPerturber(LoadedModel& model, const Table& table,
                                     const std::vector<double>& offsets,
                                     const PartialDependenceOptions& options) {
  model.validateTable(table);
  validateOffsets(offsets, table.rowCount);
  if (options.column >= table.columns.size()) {
    throwError(ErrorCode::InvalidOption, "column (", options.column, ") must be less than the column count (",
               table.columns.size(), ").");
  }
  const MetaInfo metaInfo{.rowCount = table.rowCount, .offsets = offsets};
  return {model.getPredictor(), table, metaInfo, options.maxRows, Random(options.seed)};
}

}  // namespace

PartialDependence::PartialDependence(LoadedModel& model, const Table& table,
                                     const std::vector<double>& offsets,
                                     const PartialDependenceOptions& options)
    : column_(options.column), perturber_(createGridPerturber(model, table, offsets, options)) {
  const ColumnKind kind = model.getModel().dataSpec.schema[column_].kind;
  curve_.grid = FeaturePerturber::computeGrid(table, column_, kind, options.maxGridSize);
}

bool PartialDependence::step() {
  const size_t gridIndex = curve_.meanPredictions.size();
  if (gridIndex == curve_.grid.size()) return false;
  curve_.meanPredictions.push_back(perturber_.predictMean(column_, curve_.grid[gridIndex], getThreadPool()));
  return true;
}

}  // namespace tabboost::api
