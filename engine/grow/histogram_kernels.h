// The inner loops of histogram construction. Each `histogram` points to one channel (see grow/histogram.h).

#pragma once

#include <cstdint>
#include <span>

#include "grow/histogram.h"

namespace tabboost {

// Adds gradientPairs[i], for each i in sampleIndices, to that row's bin of each feature in `range`.
// For a sparse group, `range` must cover the whole group, and the most frequent bins are skipped.
void accumulateRows(const BlockRange& range, std::span<const uint32_t> sampleIndices,
                    const PackedGradientPair* gradientPairs, PackedGradientPair* histogram);

// target[i] += source[i] and target[i] -= source[i], for i < count. `count` must be even.
void addEntries(PackedGradientPair* target, const PackedGradientPair* source, size_t count);
void subtractEntries(PackedGradientPair* target, const PackedGradientPair* source, size_t count);

// Sets each feature's most frequent bin to leafSum minus its other bins (LightGBM's FixHistogram).
void fillMostFrequentBins(const FeatureBlock& block, const Features& features, PackedGradientPair leafSum,
                          PackedGradientPair* histogram);

}  // namespace tabboost
