#include "api/explanation.h"

#include "api/threads.h"
#include "base/error.h"
#include "explain/importance.h"
#include "explain/shap.h"

namespace tabboost::api {
namespace {

const TreeEnsemble& requireShapSupport(const LoadedModel& model) {
  return requireTreeEnsemble(model.getModel(), "give SHAP values");
}

}  // namespace

std::vector<double> computeExpectedValues(const LoadedModel& model) {
  return tabboost::computeExpectedValues(requireShapSupport(model));
}

std::vector<double> computeShapValues(const LoadedModel& model, const Table& table, size_t beginRow,
                                      size_t endRow, const std::vector<double>& offsets) {
  const TreeEnsemble& ensemble = requireShapSupport(model);
  model.validateTable(table);
  if (beginRow > endRow || endRow > table.rowCount) {
    throwError(ErrorCode::InvalidOption, "The row range [", beginRow, ", ", endRow,
               ") is outside the table's ", table.rowCount, " rows.");
  }
  validateOffsets(offsets, endRow - beginRow);
  std::vector<double> values =
      tabboost::computeShapValues(ensemble, table, beginRow, endRow, getThreadPool());
  if (offsets.empty()) return values;

  const size_t outputCount = ensemble.getOutputCount();
  std::vector<double> valuesWithOffsets;
  valuesWithOffsets.reserve(values.size() + offsets.size() * outputCount);
  const double* source = values.data();
  for (const double offset : offsets) {
    for (size_t output = 0; output < outputCount; output++, source += table.columns.size()) {
      valuesWithOffsets.insert(valuesWithOffsets.end(), source, source + table.columns.size());
      valuesWithOffsets.push_back(offset);
    }
  }
  return valuesWithOffsets;
}

std::vector<double> computeSplitImportance(const LoadedModel& model, bool useGain) {
  const TreeEnsemble& ensemble =
      requireTreeEnsemble(model.getModel(), "give any importance but by permutation");
  return tabboost::computeSplitImportance(ensemble, model.getColumnCount(), useGain);
}

RoundContributions computeRoundContributions(const LoadedModel& model, const Table& table) {
  const TreeEnsemble& ensemble = requireTreeEnsemble(model.getModel(), "be decomposed by round");
  const std::vector<uint32_t> leafIndices = model.predictLeaves(table);
  const size_t outputCount = ensemble.getOutputCount();
  std::vector<double> contributions(
      multiplyChecked(ensemble.getRoundCount(), multiplyChecked(table.rowCount, outputCount)));
  for (size_t treeIndex = 0; treeIndex < ensemble.trees.size(); treeIndex++) {
    const Tree& tree = ensemble.trees[treeIndex];
    for (size_t row = 0; row < table.rowCount; row++) {
      const size_t leafIndex = leafIndices[row * ensemble.trees.size() + treeIndex];
      const size_t offset = (tree.round * table.rowCount + row) * outputCount + tree.firstOutput;
      for (size_t output = 0; output < tree.outputCount; output++)
        contributions[offset + output] += tree.leafValues[leafIndex * tree.outputCount + output];
    }
  }
  return {ensemble.baseScores, std::move(contributions)};
}

}  // namespace tabboost::api
