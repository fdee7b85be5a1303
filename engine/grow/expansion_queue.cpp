#include "grow/expansion_queue.h"

#include <algorithm>

namespace tabboost {
namespace {

// Each comparator returns true if `a` is expanded after `b`.

// Leaf-wise growth (XGBoost's lossguide): the highest gain first, then the highest index.
bool compareBestFirst(const ExpansionQueue::Key& a, const ExpansionQueue::Key& b) {
  return a.gain < b.gain || (a.gain == b.gain && a.index < b.index);
}

// Level-wise growth (XGBoost's depthwise): the oldest leaf first.
bool compareBreadthFirst(const ExpansionQueue::Key& a, const ExpansionQueue::Key& b) {
  return a.timestamp > b.timestamp;
}

// Without maxLeaves every policy makes the same splits. The newest leaf goes first: its rows are in the
// cache, and few histograms are live at once.
bool compareDepthFirst(const ExpansionQueue::Key& a, const ExpansionQueue::Key& b) {
  return a.timestamp < b.timestamp;
}

auto selectComparator(const GrowSettings& settings) {
  if (settings.maxLeaves == SIZE_MAX) return &compareDepthFirst;
  return settings.growth == GrowthPolicy::Leafwise ? &compareBestFirst : &compareBreadthFirst;
}

}  // namespace

ExpansionQueue::ExpansionQueue(const GrowSettings& settings)
    : hasLowerPriority_(selectComparator(settings)) {}

void ExpansionQueue::push(uint32_t index, double gain) {
  heap_.push_back({gain, pushCount_++, index});
  std::ranges::push_heap(heap_, hasLowerPriority_);
}

uint32_t ExpansionQueue::pop() {
  std::ranges::pop_heap(heap_, hasLowerPriority_);
  const uint32_t index = heap_.back().index;
  heap_.pop_back();
  return index;
}

void ExpansionQueue::clear() {
  heap_.clear();
  pushCount_ = 0;
}

}  // namespace tabboost
