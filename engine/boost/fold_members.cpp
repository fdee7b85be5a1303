#include "boost/fold_members.h"

namespace tabboost {
namespace {

size_t countTreesPerMember(const TreeEnsemble& ensemble) {
  return ensemble.getOutputCount() / ensemble.trees[0].outputCount;
}

}  // namespace

bool isFoldBag(const TreeEnsemble& ensemble, size_t memberCount) {
  if (memberCount == 0 || ensemble.trees.empty()) return false;
  const size_t treesPerRound = memberCount * countTreesPerMember(ensemble);
  for (size_t index = 0; index < ensemble.trees.size(); index++) {
    if (ensemble.trees[index].round != index / treesPerRound) return false;
  }
  return ensemble.trees.size() % treesPerRound == 0;
}

TreeEnsemble extractFoldMember(const TreeEnsemble& ensemble, size_t member, size_t memberCount) {
  TreeEnsemble extracted{ensemble.features, ensemble.baseScores};
  for (size_t index = 0; index < ensemble.trees.size(); index++) {
    if (index / countTreesPerMember(ensemble) % memberCount != member) continue;
    for (double& value : extracted.trees.emplace_back(ensemble.trees[index]).leafValues)
      value *= static_cast<double>(memberCount);
  }
  return extracted;
}

}  // namespace tabboost
