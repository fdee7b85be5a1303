#include "grow/column_sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd_random.h"
#include "base/sort.h"

namespace tabboost {
namespace {

size_t getSampledFeatureCount(size_t count, double fraction) {
  return std::min(
      count, std::max<size_t>(1, static_cast<size_t>(std::lround(fraction * static_cast<double>(count)))));
}

}  // namespace

ColumnSampler::ColumnSampler(const Features& features, const GrowSettings& settings)
    : features_(features), settings_(settings) {
  for (uint32_t feature = 1; feature < features.size(); feature++) {
    const FeatureTransform& transform = *features[feature]->transform;
    if (!transform.isSampledWithSourceColumn()) continue;
    // A derived feature always comes after the feature of its source column.
    uint32_t source = feature - 1;
    while (source > 0 && !(features[source]->transform->isIdentity() &&
                           features[source]->transform->getColumns() == transform.getColumns()))
      source--;
    derivedFeatures_.push_back({feature, source});
  }
}

// Within one year, the month orders rows like the timestamp, but extrapolates a trend wrongly in the next
// year. A derived feature is therefore a candidate only together with its source feature, and gets the same
// noise.
void ColumnSampler::pairDerivedFeatures(CandidateFeatures& candidates, Workspace& workspace) const {
  auto& [features, noise] = workspace;
  if (candidates.features.data() != features.data())
    features.assign(candidates.features.begin(), candidates.features.end());
  const size_t count = candidates.features.size();
  const auto findIndex = [&](uint32_t feature) {
    return static_cast<size_t>(std::ranges::find(features, feature) - features.begin());
  };
  for (const auto& [derived, source] : derivedFeatures_) {
    const size_t derivedIndex = findIndex(derived);
    const size_t sourceIndex = findIndex(source);
    if (derivedIndex >= count || sourceIndex == features.size()) continue;
    if (sourceIndex >= count) {
      std::swap(features[derivedIndex], features[sourceIndex]);
    } else if (!candidates.noise.empty()) {
      noise[derivedIndex] = noise[sourceIndex];
    }
  }
  candidates.features = std::span(features).first(count);
}

std::span<const uint32_t> ColumnSampler::sampleTreeFeatures(Random random,
                                                            std::span<const float> gainMovingAverage,
                                                            double noiseStdDev) {
  random_ = random;
  noiseStdDev_ = static_cast<float>(noiseStdDev);
  levelFeatures_.clear();
  const size_t count = getSampledFeatureCount(features_.size(), settings_.columnsPerTree);
  treeFeatures_.clear();
  if (count < features_.size() && !gainMovingAverage.empty()) {
    sampleByGain(count, gainMovingAverage);
  } else {
    for (uint32_t feature = 0; treeFeatures_.size() < count; feature++) {
      const auto remainingCount = static_cast<uint32_t>(features_.size() - feature);
      if (count == features_.size() || random_.nextBelow(remainingCount) < count - treeFeatures_.size())
        treeFeatures_.push_back(feature);
    }
  }
  if (!settings_.interactions.empty()) {
    allowedSets_.assign(1, makeIndexRange(settings_.interactions.size()));
  }
  return treeFeatures_;
}

// Half of the probability mass is uniform, so that every feature is still explored.
void ColumnSampler::sampleByGain(size_t count, std::span<const float> gainMovingAverage) {
  const double total = std::accumulate(gainMovingAverage.begin(), gainMovingAverage.end(), 0.0);
  const double uniformProbability =
      static_cast<double>(count) / static_cast<double>(gainMovingAverage.size());
  const double probabilityPerGain = total > 0 ? 0.5 * static_cast<double>(count) / total : 0;
  for (uint32_t feature = 0; feature < gainMovingAverage.size(); feature++) {
    if (random_.nextUniform() < (total > 0 ? uniformProbability / 2 : uniformProbability) +
                                    probabilityPerGain * gainMovingAverage[feature])
      treeFeatures_.push_back(feature);
  }
  if (treeFeatures_.empty())
    treeFeatures_.push_back(random_.nextBelow(static_cast<uint32_t>(gainMovingAverage.size())));
}

bool ColumnSampler::isInInteractionSet(uint32_t feature, uint32_t setIndex) const {
  return std::ranges::all_of(features_[feature]->transform->getColumns(), [&](uint32_t column) {
    return std::ranges::binary_search(settings_.interactions[setIndex], column);
  });
}

void ColumnSampler::onLeafSplit(uint32_t left, uint32_t feature) {
  if (settings_.interactions.empty()) return;
  // The leaves of an oblivious tree all have the path of leaf 0.
  std::erase_if(allowedSets_[left],
                [&](uint32_t setIndex) { return !isInInteractionSet(feature, setIndex); });
  allowedSets_.push_back(allowedSets_[left]);
}

TABBOOST_KERNEL CandidateFeatures ColumnSampler::sampleLeafFeatures(uint32_t leafIndex, const LeafState& leaf,
                                                                    Workspace& workspace) {
  auto& [leafFeatures, noise] = workspace;
  std::span<const uint32_t> features = treeFeatures_;
  if (settings_.columnsPerLevel < 1) {
    while (levelFeatures_.size() <= leaf.depth) {
      std::vector<uint32_t>& level = levelFeatures_.emplace_back(treeFeatures_);
      const size_t count = getSampledFeatureCount(level.size(), settings_.columnsPerLevel);
      random_.forkStream(levelFeatures_.size()).shufflePrefix(std::span(level), count);
      level.resize(count);
    }
    features = levelFeatures_[leaf.depth];
  }
  // One random stream per path, so that a leaf's sample does not depend on the order of expansion.
  Random random = random_.forkStream(uint64_t{leaf.pathHash + 1} << 32 | leaf.depth);
  CandidateFeatures candidates{features, {}, {}, noiseStdDev_, random};
  if (settings_.columnsPerNode < 1 || !settings_.interactions.empty()) {
    leafFeatures.assign(features.begin(), features.end());
    if (!settings_.interactions.empty()) {
      std::erase_if(leafFeatures, [&](uint32_t feature) {
        return std::ranges::none_of(allowedSets_[leafIndex],
                                    [&](uint32_t setIndex) { return isInInteractionSet(feature, setIndex); });
      });
    }
    const size_t count = getSampledFeatureCount(leafFeatures.size(), settings_.columnsPerNode);
    const bool hasFallback = settings_.method == SplitMethod::Direct;
    random.shufflePrefix(std::span(leafFeatures), hasFallback ? leafFeatures.size() : count);
    candidates.features = std::span(leafFeatures).first(count);
    if (hasFallback) candidates.fallbackFeatures = std::span(leafFeatures).subspan(count);
  }
  if (noiseStdDev_ > 0) {
    noise.reset(candidates.features.size());
    SimdRandom simdRandom(random);
    for (size_t i = 0; i < noise.size(); i += kLanes)
      (simdRandom.nextApproximateNormal() * noiseStdDev_).store_unaligned(&noise[i]);
    candidates.noise = noise;
  }
  if (!derivedFeatures_.empty()) pairDerivedFeatures(candidates, workspace);
  return candidates;
}

void updateGainMovingAverage(std::span<float> gainMovingAverage, const TreeStructure& tree) {
  constexpr float kDecay = 0.9F;
  double totalGain = 0;
  for (const auto& [leaf, split] : tree.splits) totalGain += split.gain;
  // Flushing to 0 avoids denormal numbers.
  for (float& average : gainMovingAverage) average = average > 1e-20F ? average * kDecay : 0;
  for (const auto& [leaf, split] : tree.splits)
    gainMovingAverage[split.feature] += static_cast<float>(split.gain / totalGain);
}

}  // namespace tabboost
