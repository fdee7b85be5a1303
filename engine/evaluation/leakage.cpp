#include "evaluation/leakage.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/random.h"
#include "base/sort.h"
#include "evaluation/column_names.h"

namespace tabboost {
namespace {

constexpr size_t kMinCheckedRows = 30;
constexpr size_t kSampleRows = 2000;
// A screening pass over this many rows eliminates nearly every column.
constexpr size_t kScreeningRows = 64;
constexpr double kMaxScreeningDisagreement = 0.5;
constexpr size_t kMaxCheckedColumns = 2000;
// A column leaks if the target disagreement between neighbors, relative to random pairs, is at most this.
constexpr double kMaxClassDisagreement = 0.04;
constexpr double kMaxRankDisagreement = 0.015;

// When rows are sorted by a column that determines the target, neighbors have equal or close targets. This
// detects a copy, a recoding or any smooth function of the target, and informative missing values.
class NeighborTest {
 public:
  // `rows` must be shuffled; otherwise a file sorted by target would flag every column with ties.
  NeighborTest(std::span<const uint32_t> rows, std::span<const double> targets, bool areClasses)
      : rows_(rows), areClasses_(areClasses) {
    for (const uint32_t row : rows) ranks_.push_back(targets[row]);
    std::vector<double> sorted = ranks_;
    std::ranges::sort(sorted);
    for (double& rank : ranks_)
      rank = static_cast<double>(std::ranges::lower_bound(sorted, rank) - sorted.begin());
    baselineDisagreement_ = computeDisagreement(makeIndexRange(rows.size()));
  }

  // From 0, where the column determines the target, to about 1. NaN if the targets are all equal.
  double computeRelativeDisagreement(const Column& column) const {
    std::vector<double> values(rows_.size());
    column.gatherRows(rows_, values.data());
    std::vector<uint32_t> order = makeIndexRange(values.size());
    sortAscending(order, [&](uint32_t index) {
      return std::isnan(values[index]) ? std::numeric_limits<double>::infinity() : values[index];
    });
    return computeDisagreement(order) / baselineDisagreement_;
  }

 private:
  double computeDisagreement(std::span<const uint32_t> order) const {
    double sum = 0;
    for (size_t i = 1; i < order.size(); i++) {
      const double gap = ranks_[order[i]] - ranks_[order[i - 1]];
      sum += areClasses_ ? static_cast<double>(gap != 0) : gap * gap;
    }
    return sum;
  }

  std::span<const uint32_t> rows_;
  bool areClasses_;
  std::vector<double> ranks_;
  double baselineDisagreement_ = 0;
};

// Returns the first rows of `sample`, with at most half for any one target value, so that a rare class is
// included.
std::vector<uint32_t> selectScreeningRows(std::span<const uint32_t> sample, std::span<const double> targets) {
  std::vector<uint32_t> rows;
  for (size_t i = 0; i < sample.size() && rows.size() < kScreeningRows; i++) {
    const auto hasSameTarget = [&](uint32_t row) { return targets[row] == targets[sample[i]]; };
    if (2 * static_cast<size_t>(std::ranges::count_if(rows, hasSameTarget)) < kScreeningRows)
      rows.push_back(sample[i]);
  }
  Random(0).shufflePrefix(std::span(rows), rows.size());
  return rows;
}

bool isFollowUpTime(const ColumnSpec& column, const std::string& target) {
  if (column.kind != ColumnKind::Number) return false;
  if (containsWord(column.name, "futime followup follow fu survival survtime")) return true;
  return containsWord(target,
                      "death died dead deceased event status fustat censor censored cens relapse "
                      "recurrence failure failed") &&
         containsWord(column.name, "time duration days weeks months") &&
         !containsWord(column.name, "age per since last");
}

}  // namespace

std::vector<TargetLeak> findTargetLeaks(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                        std::span<const uint32_t> rows) {
  std::vector<TargetLeak> leaks;
  if (dataset.metaInfo.getTargetCount() != 1 || dataSpec.task == Task::Ranking) return leaks;
  const std::string target = dataSpec.targetNames.empty() ? "" : dataSpec.targetNames[0];
  std::vector<uint32_t> sample = dataset.metaInfo.getFirstRowPerEntity(sampleEvenly(rows, kSampleRows));
  Random(0).shufflePrefix(std::span(sample), sample.size());
  const bool areClasses = dataSpec.task != Task::Regression;
  const std::vector<uint32_t> screeningRows = selectScreeningRows(sample, dataset.metaInfo.targets);
  const NeighborTest screening(screeningRows, dataset.metaInfo.targets, areClasses);
  const NeighborTest test(sample, dataset.metaInfo.targets, areClasses);
  for (uint32_t index = 0; index < std::min(dataSpec.schema.size(), kMaxCheckedColumns); index++) {
    const Column& column = dataset.features.columns[index];
    const std::string& name = dataSpec.schema[index].name;
    if (sample.size() >= kMinCheckedRows &&
        !(screening.computeRelativeDisagreement(column) > kMaxScreeningDisagreement) &&
        test.computeRelativeDisagreement(column) <=
            (areClasses ? kMaxClassDisagreement : kMaxRankDisagreement)) {
      leaks.push_back(
          {index, concat('"', name, "\" alone nearly determines the target \"", target,
                         "\". If it is not known when you predict, the score is too good: list it in "
                         "the option ignore.")});
    } else if (dataSpec.task == Task::Binary && isFollowUpTime(dataSpec.schema[index], target)) {
      leaks.push_back(
          {index, concat('"', name, "\" and \"", target,
                         "\" look like a time and an event. The time is known only once the event has "
                         "happened or follow-up has ended, so the score is too good: list it in the "
                         "option ignore.")});
    }
  }
  return leaks;
}

}  // namespace tabboost
