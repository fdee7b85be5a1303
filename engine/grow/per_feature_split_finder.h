#pragma once

#include <vector>

#include "grow/split_enumerator.h"
#include "grow/split_finder.h"

namespace tabboost {

// The base of the split finders that keep no histograms. It accumulates and scans the bins of one feature at
// a time, in parallel over features if the leaf is large enough.
class PerFeatureSplitFinder : public SplitFinder {
 public:
  explicit PerFeatureSplitFinder(const GrowerState& state) : state_(state) {}

  SplitInfo findBestSplit(uint32_t leaf, const CandidateFeatures& candidates, size_t /*worker*/) override {
    ThreadPool& pool = state_.pool;
    const size_t featureCount = candidates.features.size();
    const bool isParallel = uint64_t{state_.getSampleIndices(leaf).size()} * featureCount > 4096;
    const size_t workerCount = isParallel ? pool.getConcurrency() : 1;
    while (workspaces_.size() < workerCount) workspaces_.push_back({SplitEnumerator(state_), {}});
    for (size_t worker = 0; worker < workerCount; worker++) {
      workspaces_[worker].enumerator.beginLeaf(leaf);
      workspaces_[worker].best = {};
    }
    const auto findFeatureSplit = [&](uint32_t feature, size_t worker) {
      accumulateBins(leaf, feature, workspaces_[worker].enumerator, worker);
      return workspaces_[worker].enumerator.findFeatureSplit();
    };
    const size_t featuresPerTask = isParallel ? ceilDiv(featureCount, 8 * workerCount) : featureCount + 1;
    pool.parallelForBlocks(featureCount, featuresPerTask, [&](size_t begin, size_t end, size_t worker) {
      for (size_t index = begin; index < end; index++) {
        const SplitInfo split = findFeatureSplit(candidates.features[index], worker);
        workspaces_[worker].best.update(split, candidates.computeScore(index, split.gain));
      }
    });
    BestSplit& best = workspaces_[0].best;
    for (size_t worker = 1; worker < workerCount; worker++)
      best.update(workspaces_[worker].best.split, workspaces_[worker].best.score);
    for (size_t i = 0; best.split.gain == 0 && i < candidates.fallbackFeatures.size(); i++) {
      best.split = findFeatureSplit(candidates.fallbackFeatures[i], 0);
    }
    return best.split;
  }

 protected:
  // Calls enumerator.beginFeature(), and appends the leaf's non-empty bins of `feature`.
  virtual void accumulateBins(uint32_t leaf, uint32_t feature, SplitEnumerator& enumerator,
                              size_t worker) = 0;
  const GrowerState& getState() const { return state_; }

 private:
  struct alignas(64) Workspace {
    SplitEnumerator enumerator;
    BestSplit best;
  };
  const GrowerState& state_;
  std::vector<Workspace> workspaces_;
};

}  // namespace tabboost
