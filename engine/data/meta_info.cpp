#include "data/meta_info.h"

#include <algorithm>
#include <cmath>

namespace tabboost {
namespace {

template <class T>
std::vector<T> gatherRows(const std::vector<T>& columns, size_t rowCount, std::span<const uint32_t> rows) {
  std::vector<T> result;
  if (columns.empty()) return result;
  result.resize(columns.size() / rowCount * rows.size());
  T* out = result.data();
  for (size_t offset = 0; offset < columns.size(); offset += rowCount) {
    for (const uint32_t row : rows) *out++ = columns[offset + row];
  }
  return result;
}

template <class T>
void appendWithDefault(T defaultValue, std::vector<T>& destination, size_t destinationRowCount,
                       const std::vector<T>& source, size_t totalRowCount) {
  if (destination.empty() && source.empty()) return;
  destination.resize(destinationRowCount, defaultValue);
  destination.insert(destination.end(), source.begin(), source.end());
  destination.resize(totalRowCount, defaultValue);
}

}  // namespace

MetaInfo MetaInfo::selectRows(std::span<const uint32_t> rows) const {
  return {rows.size(),
          gatherRows(targets, rowCount, rows),
          gatherRows(weights, rowCount, rows),
          gatherRows(offsets, rowCount, rows),
          gatherRows(groups, rowCount, rows),
          gatherRows(times, rowCount, rows),
          {},
          gatherRows(entities, rowCount, rows)};
}

std::vector<uint32_t> MetaInfo::getFirstRowPerEntity(std::span<const uint32_t> rows) const {
  if (entities.empty()) return {rows.begin(), rows.end()};
  std::vector<bool> isSeen(size_t{std::ranges::max(entities)} + 1);
  std::vector<uint32_t> firstRows;
  for (const uint32_t row : rows) {
    if (!isSeen[entities[row]]) firstRows.push_back(row);
    isSeen[entities[row]] = true;
  }
  return firstRows;
}

void MetaInfo::appendRows(const MetaInfo& other) {
  const size_t totalRowCount = rowCount + other.rowCount;
  for (size_t target = other.getTargetCount(); target-- > 0;) {
    const auto column = std::span(other.targets).subspan(target * other.rowCount, other.rowCount);
    targets.insert(targets.begin() + static_cast<ptrdiff_t>((target + 1) * rowCount), column.begin(),
                   column.end());
  }
  std::vector<uint32_t> shiftedGroups = other.groups;
  const uint32_t groupOffset = groups.empty() ? 0 : std::ranges::max(groups) + 1;
  for (uint32_t& group : shiftedGroups) group += groupOffset;
  appendWithDefault(1.0F, weights, rowCount, other.weights, totalRowCount);
  appendWithDefault(0.0, offsets, rowCount, other.offsets, totalRowCount);
  appendWithDefault(groupOffset, groups, rowCount, shiftedGroups, totalRowCount);
  appendWithDefault(0.0, times, rowCount, other.times, totalRowCount);
  appendWithDefault(0U, entities, rowCount, other.entities, totalRowCount);
  rowCount = totalRowCount;
}

std::vector<uint32_t> findUsableRows(const MetaInfo& metaInfo) {
  std::vector<uint32_t> rows(metaInfo.rowCount);
  const std::span targets(metaInfo.targets);
  const std::span weights(metaInfo.weights);
  uint32_t* next = rows.data();
  for (uint32_t row = 0, count = static_cast<uint32_t>(rows.size()); row < count; row++) {
    bool isUsable = weights.empty() || weights[row] > 0;
    for (size_t index = row; index < targets.size(); index += count) isUsable &= !std::isnan(targets[index]);
    if (isUsable) *next++ = row;
  }
  rows.resize(static_cast<size_t>(next - rows.data()));
  return rows;
}

}  // namespace tabboost
