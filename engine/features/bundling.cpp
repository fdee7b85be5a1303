#include "features/bundling.h"

#include <algorithm>
#include <bit>

#include "base/sort.h"

namespace tabboost {
namespace {

// Features with a density above 1/8 are rarely mutually exclusive, and gain little when they are.
constexpr size_t kMinCandidateRowsPerEntry = 8;
// With more candidates, the conflict graph costs more than its ordering saves.
constexpr size_t kMaxGraphFeatures = 256;
constexpr size_t kGraphRows = 4096;
constexpr size_t kMaxOpenBundles = 64;
// A bundle with a density below 1/16 would take more memory than its features' sparse columns.
constexpr size_t kMaxBundleRowsPerEntry = 16;

struct OpenBundle {
  std::vector<Feature*> members;
  std::vector<bool> isRowOccupied;
  size_t entryCount = 0;
  size_t conflictCount = 0;
  // Byte 0 means that every member is in its default bin.
  uint32_t nextOffset = 1;
};

// Returns each candidate's weighted degree in the conflict graph, over the first kGraphRows rows.
std::vector<size_t> computeConflictDegrees(std::span<Feature* const> candidates, size_t rowCount) {
  const size_t sampleRowCount = std::min(rowCount, kGraphRows);
  std::vector<uint32_t> nonDefaultCounts(sampleRowCount);
  for (const Feature* feature : candidates) {
    feature->column.forEachNonDefault(0, sampleRowCount,
                                      [&](uint32_t row, uint32_t) { nonDefaultCounts[row]++; });
  }
  std::vector<size_t> degrees;
  for (const Feature* feature : candidates) {
    size_t degree = 0;
    feature->column.forEachNonDefault(0, sampleRowCount,
                                      [&](uint32_t row, uint32_t) { degree += nonDefaultCounts[row] - 1; });
    degrees.push_back(degree);
  }
  return degrees;
}

std::vector<Feature*> selectCandidates(std::span<Feature> features, size_t rowCount) {
  std::vector<Feature*> candidates;
  for (Feature& feature : features) {
    // Even a full bundle of features this sparse would be below the minimum density.
    if (uint64_t{feature.nonDefaultRowCount} * (kMaxValueBins / feature.getBinCount()) <
        rowCount / kMaxBundleRowsPerEntry)
      continue;
    if (feature.nonDefaultRowCount <= rowCount / kMinCandidateRowsPerEntry &&
        feature.getBinCount() < kMaxValueBins / 2) {
      candidates.push_back(&feature);
    }
  }
  std::vector<size_t> priorities(features.size());
  const auto getPriority = [&](const Feature* feature) -> size_t& {
    return priorities[static_cast<size_t>(feature - features.data())];
  };
  const auto degrees = candidates.size() <= kMaxGraphFeatures ? computeConflictDegrees(candidates, rowCount)
                                                              : std::vector<size_t>{};
  for (size_t i = 0; i < candidates.size(); i++) {
    getPriority(candidates[i]) = degrees.empty() ? candidates[i]->nonDefaultRowCount : degrees[i];
  }
  sortDescending(candidates, getPriority);
  return candidates;
}

bool tryAddFeature(OpenBundle& bundle, Feature& feature, std::span<const uint32_t> rows,
                   size_t maxConflictCount) {
  if (bundle.nextOffset + feature.getBinCount() > kMaxValueBins + 1) return false;
  size_t conflictCount = bundle.conflictCount;
  for (const uint32_t row : rows) {
    if (bundle.isRowOccupied[row] && ++conflictCount > maxConflictCount) return false;
  }
  for (const uint32_t row : rows) bundle.isRowOccupied[row] = true;
  bundle.members.push_back(&feature);
  bundle.entryCount += rows.size();
  bundle.conflictCount = conflictCount;
  bundle.nextOffset += feature.getBinCount();
  return true;
}

bool isDenseEnough(const OpenBundle& bundle, size_t rowCount) {
  return bundle.members.size() > 1 && bundle.entryCount >= rowCount / kMaxBundleRowsPerEntry;
}

BundlingReport::Bundle mergeFeatures(const OpenBundle& bundle, std::span<const Feature> features,
                                     size_t rowCount) {
  const auto bytes = std::make_shared<Buffer<uint8_t>>(rowCount, uint8_t{0});
  BundlingReport::Bundle merged{{}, {}, bundle.conflictCount, bytes};
  uint32_t offset = 1;
  for (Feature* feature : bundle.members) {
    feature->column.forEachNonDefault(0, rowCount, [&](uint32_t row, uint32_t bin) {
      if ((*bytes)[row] == 0) (*bytes)[row] = static_cast<uint8_t>(offset + bin);
    });
    feature->column =
        BinColumn::makeBundled(bytes, offset, feature->getBinCount(), feature->column.getMostFrequentBin());
    merged.members.push_back(static_cast<uint32_t>(feature - features.data()));
    merged.offsets.push_back(offset);
    offset += feature->getBinCount();
  }
  return merged;
}

}  // namespace

void bundleFeatures(std::span<Feature> features, size_t rowCount, double conflictRate,
                    BundlingReport* report) {
  const auto maxConflictCount = static_cast<size_t>(conflictRate * static_cast<double>(rowCount));
  BundlingReport result;
  const auto closeBundle = [&](const OpenBundle& bundle) {
    if (isDenseEnough(bundle, rowCount)) result.bundles.push_back(mergeFeatures(bundle, features, rowCount));
  };
  std::vector<OpenBundle> openBundles;
  std::vector<uint32_t> rows;
  for (Feature* feature : selectCandidates(features, rowCount)) {
    result.order.push_back(static_cast<uint32_t>(feature - features.data()));
    rows.clear();
    feature->column.forEachNonDefault(0, rowCount, [&](uint32_t row, uint32_t) { rows.push_back(row); });
    if (std::ranges::any_of(openBundles, [&](OpenBundle& bundle) {
          return tryAddFeature(bundle, *feature, rows, maxConflictCount);
        })) {
      continue;
    }
    if (openBundles.size() == kMaxOpenBundles) {
      closeBundle(openBundles.front());
      openBundles.erase(openBundles.begin());
    }
    openBundles.emplace_back().isRowOccupied.resize(rowCount);
    tryAddFeature(openBundles.back(), *feature, rows, maxConflictCount);
  }
  std::ranges::for_each(openBundles, closeBundle);
  if (report != nullptr) *report = std::move(result);
}

}  // namespace tabboost
