#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grow/expansion_queue.h"
#include "grow/settings.h"
#include "grow/split_info.h"

namespace tabboost {

// A leaf and its best split. With split.gain == 0 the leaf is final.
struct ExpandEntry {
  // Indexes GrowerState::leaves.
  uint32_t leaf = 0;
  SplitInfo split;
  MonotoneBounds bounds;
};

// Speculative expansion: threads may expand leaves out of order, but splits are committed to the tree
// strictly in ExpansionQueue order, and the others are discarded. The tree therefore does not depend on the
// thread count or on timing. With one thread nothing is speculative. The caller synchronizes access.
class SpeculativeScheduler {
 public:
  using NodeId = uint32_t;

  SpeculativeScheduler(const GrowSettings& settings, TreeStructure& tree)
      : settings_(settings), tree_(tree), commitQueue_(settings), speculationQueue_(settings) {}

  // The tree must consist of one leaf.
  void beginTree(const ExpandEntry& root);
  bool isTreeComplete() const { return commitQueue_.empty() || tree_.getLeafCount() >= settings_.maxLeaves; }
  // The number of leaves that could be expanded concurrently now.
  size_t getReadyCount() const;

  // Returns the node to commit next or, if that is already being expanded, the node of highest priority among
  // the rest. The caller expands it and then calls pushChildren().
  std::optional<NodeId> pop();
  const ExpandEntry& getEntry(NodeId node) const { return nodes_[node].entry; }
  void pushChildren(NodeId parent, const ExpandEntry& left, const ExpandEntry& right);

 private:
  struct PendingNode {
    ExpandEntry entry;
    bool isPopped = false;
    // 0 until pushChildren(). The right child is leftChild + 1.
    NodeId leftChild = 0;
  };

  void addNode(const ExpandEntry& entry);
  void attachLeaf(NodeId node, uint32_t treeLeaf);
  void commitSplits();

  const GrowSettings& settings_;
  TreeStructure& tree_;
  // Every node so far, committed or speculative.
  std::vector<PendingNode> nodes_;
  // [tree_.getLeafCount()]
  std::vector<NodeId> nodesByTreeLeaf_;
  // The indices of the tree's leaves that have a split.
  ExpansionQueue commitQueue_;
  // The IDs of the nodes that have a split. Popped nodes are removed lazily.
  ExpansionQueue speculationQueue_;
  size_t popCount_ = 0;
};

}  // namespace tabboost
