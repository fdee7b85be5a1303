#include "explain/importance.h"

namespace tabboost {

std::vector<double> computeSplitImportance(const TreeEnsemble& ensemble, size_t columnCount, bool useGain) {
  std::vector<double> importances(columnCount);
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      const auto& sourceColumns = ensemble.features[node.featureIndex]->getColumns();
      for (const uint32_t column : sourceColumns)
        importances[column] += (useGain ? node.gain : 1.0) / static_cast<double>(sourceColumns.size());
    }
  }
  return importances;
}

}  // namespace tabboost
