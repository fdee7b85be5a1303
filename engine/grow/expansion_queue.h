#pragma once

#include <cstdint>
#include <vector>

#include "grow/settings.h"

namespace tabboost {

// A priority queue of splittable leaves, ordered by the growth policy.
class ExpansionQueue {
 public:
  struct Key {
    double gain;
    // The number of earlier pushes.
    uint32_t timestamp;
    uint32_t index;
  };

  explicit ExpansionQueue(const GrowSettings& settings);

  // `index` identifies the leaf to the caller, and breaks ties in gain.
  void push(uint32_t index, double gain);
  // Removes the leaf to expand next, and returns its index.
  uint32_t pop();
  uint32_t top() const { return heap_.front().index; }
  bool empty() const { return heap_.empty(); }
  void clear();

  // Since the last clear().
  size_t getPushCount() const { return pushCount_; }

 private:
  bool (*hasLowerPriority_)(const Key&, const Key&);
  std::vector<Key> heap_;
  uint32_t pushCount_ = 0;
};

}  // namespace tabboost
