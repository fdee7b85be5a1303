#include "features/bin_mapper.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "base/random.h"
#include "base/sort.h"
#include "data/table.h"

namespace tabboost {
namespace {

// The error of a bin's row fraction is O(1 / sqrt(sample size)), and matters less for wider bins.
size_t getSampleSize(size_t maxBins) { return maxBins * std::max<size_t>(64, maxBins); }
// A sparse entry takes 8 bytes against 1 for a dense one, and is slower to partition, so sparse storage
// requires a density below 1/64.
constexpr size_t kMinSparseRowsPerEntry = 64;

// Returns the most frequent of up to 64 evenly spaced values, if its frequency is at least 1/4.
template <class T>
std::optional<T> findDominantValue(const T* values, size_t count) {
  std::array<T, 64> samples{};
  const size_t sampleCount = std::min(count, samples.size());
  for (size_t i = 0; i < sampleCount; i++)
    samples[i] = values[i * (count / sampleCount) + i * 7 % (count / sampleCount)];
  std::pair<size_t, T> best{0, 0};
  for (size_t i = 0; i < sampleCount && 2 * best.first <= sampleCount; i++) {
    const auto matchCount =
        static_cast<size_t>(std::count(samples.data(), samples.data() + sampleCount, samples[i]));
    if (matchCount > best.first) best = {matchCount, samples[i]};
  }
  return 4 * best.first >= sampleCount ? std::optional(best.second) : std::nullopt;
}

template <class T>
TABBOOST_KERNEL size_t extractNonDefault(const T* values, size_t count, T defaultValue, uint32_t* rows,
                                         T* entryValues) {
  size_t entryCount = 0;
  for (size_t row = 0; row < count; row += kLanes) {
    uint64_t nonDefaultMask = 0;
    for (size_t i = 0; i < kLanes; i += Batch<T>::size) {
      nonDefaultMask |= toBitmask(Batch<T>::load_unaligned(values + row + i) != Batch<T>(defaultValue)) << i;
    }
    entryCount += storeSelectedIndices(nonDefaultMask, row, rows + entryCount);
  }
  while (entryCount > 0 && rows[entryCount - 1] >= count) entryCount--;
  for (size_t i = 0; i < entryCount; i++) entryValues[i] = values[rows[i]];
  return entryCount;
}

template <class T>
TABBOOST_KERNEL size_t countMissing(const T* values, size_t count) {
  size_t missingCount = 0;
  for (size_t i = 0; i < count; i++) missingCount += std::isnan(values[i]) ? 1 : 0;
  return missingCount;
}

// Maps values to bins with comparisons in type T. Each edge is rounded down to a T.
template <class T>
class BinSearch {
 public:
  explicit BinSearch(std::span<const double> edges) : edgeCount_(edges.size() - 1) {
    edges_.fill(std::numeric_limits<T>::infinity());
    for (size_t i = 0; i < edgeCount_; i++) {
      const auto rounded = static_cast<T>(
          std::clamp<double>(edges[i], std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
      edges_[i] = rounded > edges[i] ? std::nextafter(rounded, -std::numeric_limits<T>::infinity()) : rounded;
    }
  }

  // May write up to 15 bins past `count`.
  void mapValuesToBins(const T* values, size_t count, uint8_t* bins) const {
    constexpr size_t kChunkSize = 1 << 14;
    for (size_t first = 0; first < count; first += kChunkSize) {
      const size_t size = std::min(kChunkSize, count - first);
      if (sizeof(T) == sizeof(float) && edgeCount_ <= 40) {
        searchLinear(values + first, size, bins + first);
      } else {
        searchBinary(values + first, size, bins + first);
      }
    }
  }

 private:
  TABBOOST_KERNEL void searchLinear(const T* values, size_t count, uint8_t* bins) const {
    if constexpr (std::is_same_v<T, float>) {
      for (size_t i = 0; i < count; i += Uint8x16::size) {
        std::array<Float32x4, 4> batch;
        std::array<Int32x4, 4> bin;
        for (size_t k = 0; k < 4; k++) {
          batch[k] = Float32x4::load_unaligned(values + i + k * kLanes);
          bin[k] = Int32x4(1) + toLaneMask(xsimd::isnan(batch[k]));
        }
        for (size_t edge = 0; edge < edgeCount_; edge++) {
          for (size_t k = 0; k < 4; k++) bin[k] -= toLaneMask(batch[k] > Float32x4(edges_[edge]));
        }
        packLowBytes(bin).store_unaligned(bins + i);
      }
    }
  }

  // Interleaves eight branchless binary searches to hide load latency.
  TABBOOST_KERNEL void searchBinary(const T* values, size_t count, uint8_t* bins) const {
    constexpr size_t kInterleavedSearches = 8;
    const auto firstStep = static_cast<uint32_t>(std::bit_floor(edgeCount_));
    for (size_t i = 0; i < count; i += kInterleavedSearches) {
      std::array<uint32_t, kInterleavedSearches> lowerBounds{};
      for (uint32_t step = firstStep; step > 0; step /= 2) {
        const T* pivots = edges_.data() + step - 1;
        for (size_t k = 0; k < kInterleavedSearches; k++)
          lowerBounds[k] += step & -uint32_t{pivots[lowerBounds[k]] < values[i + k]};
      }
      for (size_t k = 0; k < kInterleavedSearches; k++) {
        bins[i + k] = static_cast<uint8_t>(lowerBounds[k] + (std::isnan(values[i + k]) ? 0 : 1));
      }
    }
  }

  std::array<T, kMaxValueBins + 1> edges_{};
  size_t edgeCount_;
};

auto findValue(std::vector<WeightedValue>& distinct, double value) {
  return std::ranges::lower_bound(distinct, clampToFinite(value), {}, &WeightedValue::value);
}

void addValue(std::vector<WeightedValue>& distinct, double value, double weight) {
  const auto position = findValue(distinct, value);
  if (position == distinct.end() || position->value != clampToFinite(value))
    distinct.insert(position, {clampToFinite(value), weight});
}

// For BinType::Ranks and BinType::Categories, where each bin holds one value.
uint32_t findExactBin(const std::vector<double>& values, double value) {
  const auto position = std::ranges::lower_bound(values, clampToFinite(value));
  const bool isFound = position != values.end() && *position == clampToFinite(value);
  return isFound ? static_cast<uint32_t>(position - values.begin()) + 1 : kMissingBin;
}

std::vector<double> selectMostFrequentCategories(std::vector<WeightedValue> distinct, size_t minRows,
                                                 size_t shard) {
  std::erase_if(distinct, [&](const WeightedValue& entry) {
    return minRows > 1 && entry.weight < static_cast<double>(minRows);
  });
  sortDescending(distinct, [](const WeightedValue& entry) { return entry.weight; });
  std::vector<double> codes;
  for (size_t i = shard * kMaxValueBins; i < std::min<size_t>(distinct.size(), (shard + 1) * kMaxValueBins);
       i++) {
    codes.push_back(distinct[i].value);
  }
  std::ranges::sort(codes);
  return codes;
}

}  // namespace

// Dense: one value per row. Sparse (`defaultValue` is set): the values of `rows`; all other rows have the
// default.
template <class T>
struct BinMapper<T>::ColumnEntries {
  const T* values = nullptr;
  size_t count = 0;
  size_t trainEntryCount = 0;
  const uint32_t* rows = nullptr;
  std::optional<T> defaultValue;

  uint32_t getRow(size_t index) const { return defaultValue ? rows[index] : static_cast<uint32_t>(index); }
};

template <class T>
Feature BinMapper<T>::binDenseColumn(const T* values, bool isCategorical) {
  const std::optional<T> defaultValue = findDominantValue(values, rows_.trainRowCount);
  if (!defaultValue)
    return buildFeature({values, rows_.rowCount, rows_.trainRowCount, nullptr, {}}, isCategorical);
  entryRows_.reset(rows_.rowCount);
  entryValues_.reset(rows_.rowCount);
  const size_t entryCount =
      extractNonDefault(values, rows_.rowCount, *defaultValue, entryRows_.data(), entryValues_.data());
  return binSparseColumn({entryRows_.data(), entryCount}, entryValues_.data(), *defaultValue, isCategorical);
}

template <class T>
Feature BinMapper<T>::binSparseColumn(std::span<const uint32_t> rows, const T* values, T defaultValue,
                                      bool isCategorical) {
  const auto trainEntryCount =
      static_cast<size_t>(std::ranges::lower_bound(rows, rows_.trainRowCount) - rows.begin());
  return buildFeature({values, rows.size(), trainEntryCount, rows.data(), defaultValue}, isCategorical);
}

// Samples only the non-default entries, so that a nearly constant column keeps its rare values.
template <class T>
std::vector<WeightedValue> BinMapper<T>::sampleDistinctValues(const ColumnEntries& entries,
                                                              size_t sampleSize) {
  const size_t sampleCount = std::min(sampleSize, entries.trainEntryCount);
  const double spacing =
      sampleCount == 0 ? 1 : static_cast<double>(entries.trainEntryCount) / static_cast<double>(sampleCount);
  const auto forEachSample = [&](const auto& visit) {
    Random jitter(0);
    for (size_t i = 0; i < sampleCount; i++) {
      const auto index = static_cast<size_t>(spacing * static_cast<double>(i)) +
                         jitter.nextBelow(static_cast<uint32_t>(spacing));
      if (!std::isnan(entries.values[index])) visit(index);
    }
  };
  sample_.reset(sampleCount);
  size_t nonMissingCount = 0;
  forEachSample([&](size_t index) { sample_[nonMissingCount++] = entries.values[index]; });
  std::vector<WeightedValue> distinct =
      countDistinctValues(std::span<const T>(sample_.data(), nonMissingCount));

  auto defaultWeight = static_cast<double>(rows_.trainRowCount - entries.trainEntryCount);
  if (!rows_.weights.empty()) {
    for (WeightedValue& entry : distinct) entry.weight = 0;
    forEachSample([&](size_t index) {
      findValue(distinct, entries.values[index])->weight += rows_.weights[entries.getRow(index)];
    });
    if (defaultWeight > 0) {
      defaultWeight = rows_.totalWeight;
      for (size_t i = 0; i < entries.trainEntryCount; i++) defaultWeight -= rows_.weights[entries.getRow(i)];
    }
  }
  if (entries.defaultValue && entries.trainEntryCount < rows_.trainRowCount) {
    addValue(distinct, *entries.defaultValue, std::max(defaultWeight, 0.0) / spacing);
  }
  // While fewer than maxBins values are known, add those that the sample missed.
  for (size_t i = 0; sampleCount < entries.trainEntryCount && i < entries.trainEntryCount &&
                     distinct.size() < settings_.maxBins;
       i++) {
    const bool isRepeat = i > 0 && entries.values[i] == entries.values[i - 1];
    if (!isRepeat && !std::isnan(entries.values[i])) addValue(distinct, entries.values[i], 0);
  }
  return distinct;
}

template <class T>
Feature BinMapper<T>::buildFeature(const ColumnEntries& entries, bool isCategorical) {
  Feature feature;
  if (isCategorical) {
    feature.binType = BinType::Categories;
    feature.binValues = selectMostFrequentCategories(sampleDistinctValues(entries, SIZE_MAX),
                                                     rows_.weights.empty() ? settings_.minBinRows : 1,
                                                     settings_.categoryShard);
  } else if (settings_.useRankBins) {
    // Every row needs a rank, so validation rows are included.
    feature.binType = BinType::Ranks;
    std::vector<T> nonMissingValues;
    std::copy_if(entries.values, entries.values + entries.count, std::back_inserter(nonMissingValues),
                 [](T value) { return !std::isnan(value); });
    if (entries.defaultValue) nonMissingValues.push_back(*entries.defaultValue);
    for (const WeightedValue& entry : countDistinctValues<T>(nonMissingValues))
      feature.binValues.push_back(entry.value);
  } else {
    const size_t sampleSize = getSampleSize(settings_.maxBins);
    std::vector<WeightedValue> distinct = sampleDistinctValues(entries, sampleSize);
    if (settings_.useTailBins) reweightTails(distinct, settings_.maxBins);
    const bool hasExactCounts = settings_.minBinRows > 1 && entries.trainEntryCount <= sampleSize &&
                                rows_.weights.empty() && !settings_.useTailBins;
    feature.binValues = computeQuantileEdges(distinct, settings_.maxBins,
                                             hasExactCounts ? static_cast<double>(settings_.minBinRows) : 0);
    if (settings_.useTailBins) moveEdgeToZero(feature.binValues, distinct);
  }
  feature.hasMissing = countMissing(entries.values, entries.trainEntryCount) > 0;
  if (isCategorical || feature.canSplit()) storeBins(entries, feature);
  return feature;
}

template <class T>
void BinMapper<T>::storeBins(const ColumnEntries& entries, Feature& feature) {
  uint32_t mostFrequentBin =
      entries.defaultValue ? findExactBin(feature.binValues, *entries.defaultValue) : kMissingBin;
  const auto storeSparse = [&](const auto& getBin) {
    std::vector<uint32_t> rows;
    std::vector<uint32_t> bins;
    rows.reserve(entries.count);
    bins.reserve(entries.count);
    for (size_t i = 0; i < entries.count; i++) {
      const uint32_t bin = getBin(i);
      if (bin == mostFrequentBin) continue;
      rows.push_back(entries.getRow(i));
      bins.push_back(bin);
      feature.nonDefaultRowCount += i < entries.trainEntryCount ? 1 : 0;
    }
    feature.column = BinColumn::makeSparse(std::move(rows), std::move(bins), mostFrequentBin);
  };
  if (feature.binType == BinType::Ranks) {
    storeSparse([&](size_t index) { return findExactBin(feature.binValues, entries.values[index]); });
    return;
  }

  bins_.reset(entries.count);
  if (feature.binType == BinType::Ranges) {
    const BinSearch<T> search(feature.binValues);
    search.mapValuesToBins(entries.values, entries.count, bins_.data());
    mostFrequentBin =
        entries.defaultValue
            ? 1 + static_cast<uint32_t>(
                      std::ranges::lower_bound(feature.binValues, clampToFinite(*entries.defaultValue)) -
                      feature.binValues.begin())
            : kMissingBin;
  } else {
    std::vector<uint8_t> codeToBin(
        feature.binValues.empty() ? 0 : static_cast<size_t>(feature.binValues.back()) + 1);
    for (size_t i = 0; i < feature.binValues.size(); i++) {
      codeToBin[static_cast<size_t>(feature.binValues[i])] = static_cast<uint8_t>(i + 1);
    }
    for (size_t i = 0; i < entries.count; i++) {
      const bool isKnown = entries.values[i] >= 0 && entries.values[i] < static_cast<T>(codeToBin.size());
      bins_[i] = isKnown ? codeToBin[static_cast<size_t>(entries.values[i])] : kMissingBin;
      feature.hasMissing |= bins_[i] == kMissingBin && i < entries.trainEntryCount;
    }
    feature.hasMissing |= entries.defaultValue && mostFrequentBin == kMissingBin;
  }

  if (settings_.storage != BinStorage::Dense && entries.defaultValue &&
      entries.count < rows_.rowCount / kMinSparseRowsPerEntry) {
    storeSparse([&](size_t index) { return uint32_t{bins_[index]}; });
    return;
  }
  const auto defaultCount =
      std::count(bins_.data(), bins_.data() + entries.trainEntryCount, static_cast<uint8_t>(mostFrequentBin));
  feature.nonDefaultRowCount = entries.trainEntryCount - static_cast<size_t>(defaultCount);
  if (!entries.defaultValue) {
    feature.column = BinColumn::makeDense(std::exchange(bins_, {}), mostFrequentBin);
    return;
  }
  Buffer<uint8_t> bytes(rows_.rowCount, static_cast<uint8_t>(mostFrequentBin));
  uint8_t* out = bytes.data();
  const uint8_t* entryBins = bins_.data();
  const uint32_t* rows = entries.rows;
  for (size_t i = 0, count = entries.count; i < count; i++) out[rows[i]] = entryBins[i];
  feature.column = BinColumn::makeDense(std::move(bytes), mostFrequentBin);
}

template class BinMapper<float>;
template class BinMapper<double>;

}  // namespace tabboost
