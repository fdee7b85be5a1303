#include "data/duplicates.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/buffer.h"
#include "base/random.h"
#include "base/simd.h"
#include "base/sort.h"

namespace tabboost {
namespace {

constexpr size_t kColumnsPerBlock = 4;
constexpr size_t kRowsPerBlock = 256;
constexpr size_t kFrequencySampleRows = 4096;
// Equal rows are duplicates if the expected number of random matches is below this.
constexpr double kMaxRandomMatches = 0.5;
// The limit when over 90% of the rows are repeated many times, as in a lookup table with dependent columns.
constexpr double kMaxRandomMatchesIfMostlyRepeated = 1e-4;
// A set of at least this many equal rows with different targets holds repeated observations, not duplicates.
constexpr uint32_t kLargeSetRows = 5;
// The pseudo-count of a fractional value that no other row has.
constexpr double kUniqueValueCount = 0.02;

// Maps NaN to infinity, so that missing values compare equal and sort last.
double canonicalize(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::infinity() : value;
}

// Zero hashes to 0, so that sparse and dense columns give the same row hash.
uint64_t hashCell(size_t column, double value) {
  return value == 0
             ? 0
             : Random::mixBits(std::bit_cast<uint64_t>(canonicalize(value)) + Random::mixBits(column + 1));
}

TABBOOST_KERNEL void hashColumn(const Table& table, size_t column, std::span<const uint32_t> rows,
                                uint64_t* hashes) {
  std::array<double, kRowsPerBlock> values;
  table.columns[column].gatherRows(rows, values.data());
  for (size_t i = 0; i < rows.size(); i++) hashes[rows[i]] += hashCell(column, values[i]);
}

// Sets each candidate's representative to the first candidate with the same hash, and removes candidates
// whose hash is unique.
TABBOOST_KERNEL void removeUniqueRows(std::vector<uint32_t>& candidates, std::span<const uint64_t> hashes,
                                      std::span<uint32_t> representatives) {
  constexpr uint32_t kEmpty = UINT32_MAX;
  std::vector<uint32_t> buckets(std::bit_ceil(candidates.size() * 3 / 2 + 1), kEmpty);
  std::vector<bool> hasDuplicate(hashes.size());
  for (const uint32_t row : candidates) {
    size_t index = static_cast<size_t>(hashes[row]) & (buckets.size() - 1);
    while (buckets[index] != kEmpty && hashes[buckets[index]] != hashes[row])
      index = (index + 1) & (buckets.size() - 1);
    if (buckets[index] == kEmpty) {
      buckets[index] = row;
    } else {
      hasDuplicate[row] = true;
      hasDuplicate[buckets[index]] = true;
    }
    representatives[row] = buckets[index];
  }
  std::erase_if(candidates, [&](uint32_t row) { return !hasDuplicate[row]; });
}

// Returns the rows whose features equal another row's. A few columns distinguish most rows, so the other
// columns are hashed only for the remaining candidates.
std::vector<uint32_t> findEqualRows(const Table& table, std::span<const uint32_t> rows,
                                    std::span<uint32_t> representatives, ThreadPool& pool) {
  std::vector<uint64_t> hashes(table.rowCount);
  std::vector<uint32_t> denseColumns;
  for (uint32_t index = 0; index < table.columns.size(); index++) {
    const Column& column = table.columns[index];
    if (!column.isSparse) denseColumns.push_back(index);
    column.visitValues([&](const auto* typedValues) {
      for (size_t i = 0; i < column.rowIndices.size(); i++)
        hashes[column.rowIndices[i]] += hashCell(index, typedValues[i]);
    });
  }
  // Adjacent columns share a cache line in a row-major matrix, but distant ones are less correlated.
  sortAscending(denseColumns,
                [](uint32_t column) { return Random::mixBits(column / kColumnsPerBlock + 1) >> 32; });
  std::vector<uint32_t> candidates(rows.begin(), rows.end());
  size_t hashedCount = 0;
  do {
    const auto columns = std::span(denseColumns)
                             .subspan(hashedCount, std::min(denseColumns.size() - hashedCount,
                                                            std::max(kColumnsPerBlock, hashedCount)));
    pool.parallelForBlocks(candidates.size(), kRowsPerBlock, [&](size_t begin, size_t end, size_t) {
      for (const uint32_t column : columns)
        hashColumn(table, column, std::span(candidates).subspan(begin, end - begin), hashes.data());
    });
    hashedCount += columns.size();
    removeUniqueRows(candidates, hashes, representatives);
  } while (hashedCount < denseColumns.size() && !candidates.empty());
  return candidates;
}

// For each representative in `sets`, estimates how many of `rows` would equal it if the columns were
// independent. An estimate is not refined once it is below `minEstimate`.
std::vector<float> estimateRandomMatches(const Schema& schema, const Table& table,
                                         std::span<const uint32_t> rows, std::vector<uint32_t> sets,
                                         std::span<const uint32_t> setSizes, double minEstimate) {
  const std::vector<uint32_t> sampledRows = sampleEvenly(rows, kFrequencySampleRows);
  const auto sampleCount = static_cast<double>(sampledRows.size());
  std::vector<float> matches(table.rowCount, static_cast<float>(rows.size()));
  std::vector<double> sample(sampledRows.size());
  for (size_t index = 0; index < table.columns.size() && !sets.empty(); index++) {
    const Column& column = table.columns[index];
    if (column.isSparse) {
      const float density = static_cast<float>(column.rowIndices.size()) / static_cast<float>(table.rowCount);
      for (const uint32_t row : column.rowIndices) matches[row] *= density;
      continue;
    }
    column.gatherRows(sampledRows, sample.data());
    std::ranges::transform(sample, sample.begin(), canonicalize);
    std::ranges::sort(sample);
    std::erase_if(sets, [&](uint32_t representative) {
      double value = 0;
      column.gatherRows({&representative, 1}, &value);
      auto count = static_cast<double>(std::ranges::equal_range(sample, canonicalize(value)).size());
      const bool isFractional = schema[index].kind == ColumnKind::Number && value > std::floor(value);
      if (isFractional && count <= setSizes[representative]) count = kUniqueValueCount;
      matches[representative] *= static_cast<float>((count > 0 ? count : 0.5) / sampleCount);
      return matches[representative] < minEstimate;
    });
  }
  return matches;
}

}  // namespace

std::vector<uint32_t> findDuplicateRows(const Schema& schema, const LabeledDataset& dataset,
                                        std::span<const uint32_t> rows, ThreadPool& pool) {
  const auto& [table, metaInfo] = dataset;
  std::vector<uint32_t> representatives = makeIndexRange(table.rowCount);
  const std::vector<uint32_t> equalRows = findEqualRows(table, rows, representatives, pool);
  if (equalRows.empty()) return {};

  std::vector<uint32_t> setSizes(table.rowCount);
  std::vector<bool> hasMixedTargets(table.rowCount);
  std::vector<uint32_t> sets;
  for (const uint32_t row : equalRows) {
    if (setSizes[representatives[row]]++ == 0) sets.push_back(row);
    if (metaInfo.targets[row] != metaInfo.targets[representatives[row]])
      hasMixedTargets[representatives[row]] = true;
  }
  const bool isMostlyRepeated =
      equalRows.size() > rows.size() / 10 * 9 && equalRows.size() >= kLargeSetRows * sets.size();
  const double limit = isMostlyRepeated ? kMaxRandomMatchesIfMostlyRepeated : kMaxRandomMatches;
  const std::vector<float> matches = estimateRandomMatches(schema, table, rows, sets, setSizes, limit);
  bool hasDuplicates = false;
  for (const uint32_t row : equalRows) {
    const uint32_t representative = representatives[row];
    const bool isDuplicate = matches[representative] < limit &&
                             (setSizes[representative] < kLargeSetRows || !hasMixedTargets[representative]);
    if (!isDuplicate) representatives[row] = row;
    hasDuplicates |= isDuplicate;
  }
  return hasDuplicates ? representatives : std::vector<uint32_t>();
}

}  // namespace tabboost
