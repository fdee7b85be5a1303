#include "data/folds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "base/buffer.h"
#include "base/sort.h"

namespace tabboost {
namespace {

// The fold index of each row, indexed by position in `rows`.
using FoldIndices = std::vector<uint32_t>;
constexpr uint32_t kTrainOnly = std::numeric_limits<uint32_t>::max();

struct Strata {
  std::vector<uint32_t> rowStrata;
  std::vector<uint32_t> sizes;
  bool areClasses = false;

  bool isSingletonClass(size_t row) const { return areClasses && sizes[rowStrata[row]] == 1; }
};

// A stratum is a class or, for a numeric target, one of up to 32 quantile ranges.
Strata computeStrata(const DataSpec& dataSpec, const MetaInfo& metaInfo, std::span<const uint32_t> rows) {
  Strata strata{.areClasses = dataSpec.task == Task::Binary || dataSpec.task == Task::Multiclass};
  std::vector<double> boundaries;
  if (!strata.areClasses) {
    std::vector<double> sample;
    for (const uint32_t row : sampleEvenly(rows, 2048)) sample.push_back(metaInfo.targets[row]);
    const size_t sampleSize = sample.size();
    std::ranges::sort(sample);
    const size_t rangeCount = std::min<size_t>(sampleSize / 10, 32);
    for (size_t i = 1; i < rangeCount; i++) boundaries.push_back(sample[i * sampleSize / rangeCount]);
  }
  strata.rowStrata.resize(rows.size());
  for (size_t i = 0; i < rows.size(); i++) {
    const double target = metaInfo.targets[rows[i]];
    const auto stratum =
        strata.areClasses
            ? static_cast<uint32_t>(target)
            : static_cast<uint32_t>(std::ranges::lower_bound(boundaries, target) - boundaries.begin());
    if (stratum >= strata.sizes.size()) strata.sizes.resize(stratum + 1);
    strata.sizes[stratum]++;
    strata.rowStrata[i] = stratum;
  }
  return strata;
}

// Returns the rows of each bucket, preserving `order`.
std::vector<std::vector<uint32_t>> groupRowsByBucket(std::span<const uint32_t> order,
                                                     std::span<const uint32_t> rowBuckets) {
  std::vector<std::vector<uint32_t>> buckets;
  for (const uint32_t row : order) {
    if (rowBuckets[row] >= buckets.size()) buckets.resize(rowBuckets[row] + 1);
    buckets[rowBuckets[row]].push_back(row);
  }
  return buckets;
}

// Renumbers groups by first appearance, so that the split does not depend on their codes.
std::vector<uint32_t> renumberGroups(std::span<const uint32_t> codes, std::span<const uint32_t> rows) {
  std::vector<uint32_t> groupIndices(size_t{std::ranges::max(codes)} + 1, kTrainOnly);
  std::vector<uint32_t> groups;
  uint32_t count = 0;
  for (const uint32_t row : rows) {
    uint32_t& groupIndex = groupIndices[codes[row]];
    if (groupIndex == kTrainOnly) groupIndex = count++;
    groups.push_back(groupIndex);
  }
  return groups;
}

// Returns [stratum][fold] row counts; the extra last element counts train-only rows. Remainders go to the
// folds that are furthest below their `fractions` (Sainte-Lague apportionment).
std::vector<std::vector<uint32_t>> computeQuotas(const Strata& strata, std::span<const double> fractions) {
  std::vector<std::vector<uint32_t>> quotas;
  std::vector<double> priorities(fractions.size());
  for (size_t fold = 0; fold < fractions.size(); fold++) priorities[fold] = 0.5 / fractions[fold];
  for (const uint32_t size : strata.sizes) {
    std::vector<uint32_t>& quota = quotas.emplace_back(fractions.size() + 1);
    uint32_t remaining = size;
    const auto allocateRows = [&](size_t fold, uint32_t rows) {
      quota[fold] += rows;
      priorities[fold] += rows / fractions[fold];
      remaining -= rows;
    };
    if (strata.areClasses && size == 1) quota.back() = std::exchange(remaining, 0);
    for (size_t fold = 0; remaining > 0 && fold < fractions.size(); fold++)
      allocateRows(fold, static_cast<uint32_t>(size * fractions[fold]));
    while (remaining > 0)
      allocateRows(static_cast<size_t>(std::ranges::min_element(priorities) - priorities.begin()), 1);
    const auto fullQuota = std::ranges::find(quota, size);
    if (strata.areClasses && size > 1 && fullQuota != quota.end()) {
      --*fullQuota;
      quota.back()++;
    }
  }
  return quotas;
}

// Stratified k-fold: each row samples its fold without replacement from its stratum's remaining quotas.
[[gnu::flatten]] FoldIndices assignStratifiedFolds(const Strata& strata,
                                                   std::span<std::vector<uint32_t>> quotas, Random random) {
  std::vector<uint32_t> remaining = strata.sizes;
  FoldIndices foldIndices(strata.rowStrata.size());
  for (size_t row = 0; row < foldIndices.size(); row++) {
    const std::span quota = quotas[strata.rowStrata[row]];
    uint32_t fold = 0;
    for (uint32_t draw = random.nextBelow(remaining[strata.rowStrata[row]]--); draw >= quota[fold]; fold++)
      draw -= quota[fold];
    quota[fold]--;
    foldIndices[row] = fold + 1 < quota.size() ? fold : kTrainOnly;
  }
  return foldIndices;
}

// Entities are numerous and small, so each is sampled as a single row in the stratum of its first row.
FoldIndices assignEntityFolds(const DataSpec& dataSpec, const MetaInfo& metaInfo,
                              std::span<const uint32_t> rows, std::span<const double> fractions,
                              Random random) {
  const Strata strata = computeStrata(dataSpec, metaInfo, metaInfo.getFirstRowPerEntity(rows));
  std::vector<std::vector<uint32_t>> quotas = computeQuotas(strata, fractions);
  const FoldIndices entityFolds = assignStratifiedFolds(strata, quotas, random);
  FoldIndices foldIndices = renumberGroups(metaInfo.entities, rows);
  for (uint32_t& fold : foldIndices) fold = entityFolds[fold];
  return foldIndices;
}

// Multi-row entities unbalance the folds. Moves single-row entities from folds over quota to folds under
// quota.
void balanceFolds(FoldIndices& foldIndices, const Strata& strata, std::span<const uint32_t> rowEntities,
                  std::span<const double> fractions) {
  std::vector<std::vector<uint32_t>> quotas = computeQuotas(strata, fractions);
  std::vector<std::vector<uint32_t>> counts(quotas.size(), std::vector<uint32_t>(fractions.size()));
  std::vector<uint32_t> entitySizes(foldIndices.size());
  for (size_t row = 0; row < foldIndices.size(); row++) {
    entitySizes[rowEntities[row]]++;
    if (foldIndices[row] != kTrainOnly) counts[strata.rowStrata[row]][foldIndices[row]]++;
  }
  for (size_t row = 0; row < foldIndices.size(); row++) {
    if (entitySizes[rowEntities[row]] > 1 || foldIndices[row] == kTrainOnly) continue;
    const std::vector<uint32_t>& quota = quotas[strata.rowStrata[row]];
    std::vector<uint32_t>& count = counts[strata.rowStrata[row]];
    for (uint32_t fold = 0; fold < fractions.size() && count[foldIndices[row]] > quota[foldIndices[row]];
         fold++) {
      if (count[fold] >= quota[fold]) continue;
      count[std::exchange(foldIndices[row], fold)]--;
      count[fold]++;
    }
  }
}

// Stratified group k-fold: greedily assigns each group, largest first, to the fold with the lowest fraction
// of the group's classes.
FoldIndices assignGroupFolds(const Strata& strata, std::span<const uint32_t> rowGroups,
                             std::span<const double> fractions, Random& random) {
  std::vector<uint32_t> rows = makeIndexRange(rowGroups.size());
  std::vector<std::vector<uint32_t>> groups = groupRowsByBucket(rows, rowGroups);
  random.shufflePrefix(std::span(groups), groups.size());
  // Sizes within a factor of two compare equal, so that the assignment depends on the seed.
  sortDescending(groups, [](const auto& group) { return std::bit_width(group.size()); });

  FoldIndices foldIndices(rows.size(), kTrainOnly);
  const size_t classCount = strata.areClasses ? strata.sizes.size() : 1;
  const auto getClass = [&](uint32_t row) { return strata.areClasses ? strata.rowStrata[row] : 0; };
  std::vector<double> classFractions(multiplyChecked(fractions.size(), classCount));
  std::vector<double> sizes(fractions.size());
  size_t emptyFoldCount = fractions.size();
  std::erase_if(groups, [&](const auto& group) {
    return std::ranges::any_of(group, [&](uint32_t row) { return strata.isSingletonClass(row); });
  });
  for (size_t index = 0; index < groups.size(); index++) {
    const std::vector<uint32_t>& group = groups[index];
    size_t bestFold = 0;
    double minLoad = std::numeric_limits<double>::infinity();
    for (size_t fold = 0; fold < fractions.size(); fold++) {
      if (groups.size() - index <= emptyFoldCount && sizes[fold] > 0) continue;
      double load = sizes[fold] * static_cast<double>(group.size()) / static_cast<double>(rows.size()) * 1e-3;
      for (const uint32_t row : group) load += classFractions[fold * classCount + getClass(row)];
      load = (load + std::pow(group.size(), 2) / static_cast<double>(2 * rows.size())) / fractions[fold];
      if (load < minLoad) std::tie(minLoad, bestFold) = std::pair(load, fold);
    }
    if (sizes[bestFold] == 0) emptyFoldCount--;
    sizes[bestFold] += static_cast<double>(group.size());
    for (const uint32_t row : group) {
      foldIndices[row] = static_cast<uint32_t>(bestFold);
      classFractions[bestFold * classCount + getClass(row)] +=
          1.0 / static_cast<double>(strata.areClasses ? strata.sizes[getClass(row)] : rows.size());
    }
  }
  return foldIndices;
}

// Time series split into consecutive folds. Rows with the same timestamp or group stay in one fold; a NaN
// timestamp sorts first.
FoldIndices assignTimeSeriesFolds(const MetaInfo& metaInfo, std::span<const uint32_t> rows,
                                  std::span<const double> fractions) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> times;
  for (const uint32_t row : rows)
    times.push_back(std::isnan(metaInfo.times[row]) ? -kInfinity : metaInfo.times[row]);
  if (!metaInfo.groups.empty()) {
    const std::vector<uint32_t> groups = renumberGroups(metaInfo.groups, rows);
    std::vector<double> starts(rows.size(), kInfinity);
    for (size_t i = 0; i < rows.size(); i++) starts[groups[i]] = std::min(starts[groups[i]], times[i]);
    for (size_t i = 0; i < rows.size(); i++) times[i] = starts[groups[i]];
  }
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  std::vector<double> boundaries;
  double cumulativeFraction = 0;
  for (const double fraction : fractions.first(fractions.size() - 1)) {
    cumulativeFraction += fraction;
    const auto rank =
        std::min(static_cast<size_t>(std::llround(cumulativeFraction * static_cast<double>(rows.size()))),
                 rows.size() - 1);
    const auto nextTime =
        std::ranges::upper_bound(sorted, boundaries.empty() ? sorted[0] : boundaries.back());
    if (nextTime != sorted.end()) boundaries.push_back(std::max(sorted[rank], *nextTime));
  }
  FoldIndices foldIndices;
  for (const double time : times)
    foldIndices.push_back(
        static_cast<uint32_t>(std::ranges::upper_bound(boundaries, time) - boundaries.begin()));
  return foldIndices;
}

// Returns one split per fold >= `firstValidationFold`, omitting those with no training or no validation rows.
std::vector<RowSplit> makeSplits(const DataSpec& dataSpec, const MetaInfo& metaInfo,
                                 std::span<const uint32_t> rows, std::span<const double> fractions,
                                 uint32_t firstValidationFold, Random random) {
  std::vector<RowSplit> splits;
  if (rows.empty()) return splits;
  const Strata strata = computeStrata(dataSpec, metaInfo, rows);
  const bool isTimeSeries = !metaInfo.times.empty();
  FoldIndices foldIndices;
  if (isTimeSeries) {
    foldIndices = assignTimeSeriesFolds(metaInfo, rows, fractions);
  } else if (!metaInfo.groups.empty()) {
    foldIndices =
        assignGroupFolds(strata, renumberGroups(metaInfo.getSamplingUnits(), rows), fractions, random);
  } else if (!metaInfo.entities.empty()) {
    foldIndices = assignEntityFolds(dataSpec, metaInfo, rows, fractions, random);
    balanceFolds(foldIndices, strata, renumberGroups(metaInfo.entities, rows), fractions);
  } else {
    std::vector<std::vector<uint32_t>> quotas = computeQuotas(strata, fractions);
    foldIndices = assignStratifiedFolds(strata, quotas, random);
  }
  for (uint32_t validationFold = firstValidationFold; validationFold < fractions.size(); validationFold++) {
    RowSplit rowSplit;
    rowSplit.trainRows.resize(rows.size());
    uint32_t* next = rowSplit.trainRows.data();
    for (size_t i = 0; i < rows.size(); i++) {
      if (foldIndices[i] == validationFold && !strata.isSingletonClass(i)) {
        rowSplit.validationRows.push_back(rows[i]);
      } else if (!isTimeSeries || foldIndices[i] <= validationFold) {
        *next++ = rows[i];
      }
    }
    rowSplit.trainRows.resize(static_cast<size_t>(next - rowSplit.trainRows.data()));
    if (!rowSplit.trainRows.empty() && !rowSplit.validationRows.empty())
      splits.push_back(std::move(rowSplit));
  }
  return splits;
}

}  // namespace

RowSplit makeHoldoutSplit(const DataSpec& dataSpec, const MetaInfo& metaInfo, std::span<const uint32_t> rows,
                          double fraction, Random random) {
  // Hold out at least one row, however small `fraction` is.
  fraction = std::max(fraction, 1.0 / static_cast<double>(rows.size() + 1) + 1e-9);
  std::vector<RowSplit> splits =
      makeSplits(dataSpec, metaInfo, rows, std::array{1 - fraction, fraction}, 1, random);
  return splits.empty() ? RowSplit{{rows.begin(), rows.end()}, {}} : std::move(splits[0]);
}

std::vector<RowSplit> makeFolds(const DataSpec& dataSpec, const MetaInfo& metaInfo,
                                std::span<const uint32_t> rows, size_t foldCount, Random random) {
  const uint32_t firstValidationFold = metaInfo.times.empty() ? 0 : 1;
  const std::vector<double> fractions(foldCount + firstValidationFold,
                                      1.0 / static_cast<double>(foldCount + firstValidationFold));
  return makeSplits(dataSpec, metaInfo, rows, fractions, firstValidationFold, random);
}

}  // namespace tabboost
