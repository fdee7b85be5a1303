#include "grow/tree_pruning.h"

#include <algorithm>
#include <utility>

namespace tabboost {

void pruneTree(TreeStructure& tree, double pruneGain) {
  // By leaf index: whether a later split of that leaf is kept.
  std::vector<bool> hasKeptSplit(tree.getLeafCount());
  std::vector<bool> isKept(tree.splits.size());
  for (size_t index = tree.splits.size(); index-- > 0;) {
    const auto& [leaf, split] = tree.splits[index];
    isKept[index] = hasKeptSplit[leaf] || hasKeptSplit[index + 1] || split.gain > pruneGain;
    hasKeptSplit[leaf] = isKept[index];
    if (isKept[index]) continue;
    MonotoneBounds& bounds = tree.leafBounds[leaf];
    bounds.lower = std::min(bounds.lower, tree.leafBounds[index + 1].lower);
    bounds.upper = std::max(bounds.upper, tree.leafBounds[index + 1].upper);
  }
  TreeStructure pruned{{}, {tree.leafBounds[0]}};
  std::vector<uint32_t> newLeafIndices(tree.getLeafCount());
  for (size_t index = 0; index < tree.splits.size(); index++) {
    if (!isKept[index]) continue;
    pruned.splits.push_back({newLeafIndices[tree.splits[index].leaf], tree.splits[index].split});
    pruned.leafBounds.push_back(tree.leafBounds[index + 1]);
    newLeafIndices[index + 1] = static_cast<uint32_t>(pruned.splits.size());
  }
  tree = std::move(pruned);
}

}  // namespace tabboost
