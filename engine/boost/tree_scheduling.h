// Distributes the trees of one boosting iteration, one per output, over threads.

#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/thread_pool.h"

namespace tabboost {

struct TreeWorkload {
  size_t treeCount = 1;
  // Training rows times features.
  uint64_t valuesPerTree = 0;
  // False if finishing a tree reads the scores of other outputs.
  bool areTreesIndependent = true;
  // Whether a tree must be finished by the worker that grew it, before that worker grows another.
  bool needsSameWorker = false;
};

// Returns how many trees get one thread each, which needs no synchronization. If the last wave would leave at
// least half of the threads idle, its trees are instead grown one at a time, with parallel inner loops.
inline size_t countConcurrentTrees(const TreeWorkload& workload, size_t threadCount) {
  constexpr uint64_t kMaxSerialValues = 1'000'000;
  if (threadCount == 1 || workload.treeCount == 1 || !workload.areTreesIndependent) return 0;
  const size_t lastWaveSize = workload.treeCount % threadCount;
  const bool serializesLastWave =
      workload.valuesPerTree > kMaxSerialValues && 2 * lastWaveSize <= threadCount;
  return workload.treeCount - (serializesLastWave ? lastWaveSize : 0);
}

// Calls growTree(treeIndex, worker) and then finishTree(treeIndex, worker) for each tree.
template <class GrowTree, class FinishTree>
void scheduleTrees(const TreeWorkload& workload, ThreadPool& pool, const GrowTree& growTree,
                   const FinishTree& finishTree) {
  // Finishing is short, so it is a separate task for the threads that have no tree left to grow. No task
  // blocks: whichever of a tree's tasks arrives last finishes the tree.
  const size_t concurrentCount = countConcurrentTrees(workload, pool.getConcurrency());
  const size_t tasksPerTree = workload.needsSameWorker ? 1 : 2;
  std::atomic<size_t> nextTask = 0;
  std::vector<std::atomic<size_t>> arrivalCounts(concurrentCount);
  pool.parallelFor(concurrentCount * tasksPerTree, [&](size_t, size_t worker) {
    const size_t task = nextTask++;
    const size_t treeIndex = task % concurrentCount;
    if (task < concurrentCount) growTree(treeIndex, worker);
    if (++arrivalCounts[treeIndex] == tasksPerTree) finishTree(treeIndex, worker);
  });
  for (size_t treeIndex = concurrentCount; treeIndex < workload.treeCount; treeIndex++) {
    growTree(treeIndex, size_t{0});
    finishTree(treeIndex, size_t{0});
  }
}

}  // namespace tabboost
