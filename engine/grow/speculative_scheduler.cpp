#include "grow/speculative_scheduler.h"

#include <algorithm>

namespace tabboost {

void SpeculativeScheduler::beginTree(const ExpandEntry& root) {
  nodes_.clear();
  commitQueue_.clear();
  speculationQueue_.clear();
  nodesByTreeLeaf_.resize(1);
  popCount_ = 0;
  addNode(root);
  attachLeaf(0, 0);
  commitSplits();
}

// Speculation stops after as many expansions as a full tree needs, which bounds the wasted work.
size_t SpeculativeScheduler::getReadyCount() const {
  const size_t maxExpansions = settings_.maxLeaves - 2;
  return std::min(speculationQueue_.getPushCount(), std::max(maxExpansions, popCount_)) - popCount_;
}

std::optional<SpeculativeScheduler::NodeId> SpeculativeScheduler::pop() {
  if (isTreeComplete()) return {};
  NodeId node = nodesByTreeLeaf_[commitQueue_.top()];
  if (nodes_[node].isPopped && getReadyCount() == 0) return {};
  while (nodes_[node].isPopped) node = speculationQueue_.pop();
  nodes_[node].isPopped = true;
  popCount_++;
  return node;
}

void SpeculativeScheduler::pushChildren(NodeId parent, const ExpandEntry& left, const ExpandEntry& right) {
  nodes_[parent].leftChild = static_cast<NodeId>(nodes_.size());
  addNode(left);
  addNode(right);
  commitSplits();
}

void SpeculativeScheduler::addNode(const ExpandEntry& entry) {
  if (entry.split.gain > 0) speculationQueue_.push(static_cast<NodeId>(nodes_.size()), entry.split.gain);
  nodes_.push_back({entry});
}

void SpeculativeScheduler::attachLeaf(NodeId node, uint32_t treeLeaf) {
  const ExpandEntry& entry = getEntry(node);
  nodesByTreeLeaf_[treeLeaf] = node;
  tree_.leafBounds[treeLeaf] = entry.bounds;
  if (entry.split.gain > 0) commitQueue_.push(treeLeaf, entry.split.gain);
}

void SpeculativeScheduler::commitSplits() {
  while (!isTreeComplete()) {
    const PendingNode& node = nodes_[nodesByTreeLeaf_[commitQueue_.top()]];
    // The last split of a tree needs no expansion, except to compute its children's monotone bounds.
    const bool needsChildren = tree_.getLeafCount() + 1 < settings_.maxLeaves || !settings_.monotone.empty();
    if (needsChildren && node.leftChild == 0) return;
    const uint32_t left = commitQueue_.pop();
    const auto right = static_cast<uint32_t>(tree_.getLeafCount());
    tree_.splits.push_back({left, node.entry.split});
    tree_.leafBounds.emplace_back();
    if (!needsChildren) return;
    nodesByTreeLeaf_.push_back(0);
    attachLeaf(node.leftChild, left);
    attachLeaf(node.leftChild + 1, right);
  }
}

}  // namespace tabboost
