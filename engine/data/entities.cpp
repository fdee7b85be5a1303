#include "data/entities.h"

#include <algorithm>

#include "base/sort.h"
#include "data/duplicates.h"

namespace tabboost {
namespace {

// A duplicate or identifier link is ignored if it would leave fewer than kMinEntities entities, or one with
// more than kMaxEntityFraction of the rows.
constexpr size_t kMinEntities = 8;
constexpr double kMaxEntityFraction = 0.4;

// Union-find over the rows of a table.
class DisjointSets {
 public:
  explicit DisjointSets(size_t rowCount) : parents_(makeIndexRange(rowCount)) {}

  uint32_t findRoot(uint32_t row) {
    while (parents_[row] != row) row = parents_[row] = parents_[parents_[row]];
    return row;
  }

  // Unites the `rows` that have equal codes.
  void uniteByCode(std::span<const uint32_t> codes, std::span<const uint32_t> rows) {
    constexpr uint32_t kNone = UINT32_MAX;
    std::vector<uint32_t> firstRows(size_t{std::ranges::max(codes)} + 1, kNone);
    for (const uint32_t row : rows) {
      uint32_t& first = firstRows[codes[row]];
      if (first == kNone) first = row;
      const uint32_t root = findRoot(first);
      parents_[findRoot(row)] = root;
    }
  }

  bool canFillFolds(std::span<const uint32_t> rows) {
    std::vector<uint32_t> sizes(parents_.size());
    size_t setCount = 0;
    for (const uint32_t row : rows) setCount += sizes[findRoot(row)]++ == 0 ? 1 : 0;
    return setCount >= kMinEntities &&
           std::ranges::max(sizes) <= kMaxEntityFraction * static_cast<double>(rows.size());
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace

std::vector<uint32_t> findEntities(const DataSpec& dataSpec, const LabeledDataset& dataset,
                                   std::span<const uint32_t> rows, ThreadPool& pool) {
  const MetaInfo& metaInfo = dataset.metaInfo;
  if (dataSpec.task == Task::Ranking || rows.empty()) return {};
  const std::vector<uint32_t> duplicates = findDuplicateRows(dataSpec.schema, dataset, rows, pool);
  if (duplicates.empty() && metaInfo.identifiers.empty()) return metaInfo.groups;

  DisjointSets sets(metaInfo.rowCount);
  if (!metaInfo.groups.empty()) sets.uniteByCode(metaInfo.groups, rows);
  const auto tryUnite = [&](std::span<const uint32_t> codes) {
    DisjointSets united = sets;
    united.uniteByCode(codes, rows);
    if (united.canFillFolds(rows)) sets = std::move(united);
  };
  if (!duplicates.empty()) tryUnite(duplicates);
  for (size_t offset = 0; offset < metaInfo.identifiers.size(); offset += metaInfo.rowCount)
    tryUnite(std::span(metaInfo.identifiers).subspan(offset, metaInfo.rowCount));
  std::vector<uint32_t> entities(metaInfo.rowCount);
  for (uint32_t row = 0; row < metaInfo.rowCount; row++) entities[row] = sets.findRoot(row);
  return entities;
}

}  // namespace tabboost
