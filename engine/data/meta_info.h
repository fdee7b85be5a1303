#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tabboost {

// Per-row data other than features, like XGBoost's MetaInfo. An empty vector means that the field is not set.
struct MetaInfo {
  size_t rowCount = 0;
  // [targetCount][rowCount]. A class is stored as its index; NaN marks a missing target.
  std::vector<double> targets;
  std::vector<float> weights;
  // Added to every raw score of the row (XGBoost's base_margin, LightGBM's init_score).
  std::vector<double> offsets;
  // The query id for ranking; otherwise the id of a group that a split must keep on one side.
  std::vector<uint32_t> groups;
  // Timestamps for a time series split.
  std::vector<double> times;
  // [identifierColumnCount][rowCount]: the codes of the columns that identify people or records.
  std::vector<uint32_t> identifiers;
  // Rows with the same entity id are not independent, so shuffled splits and target encoding treat them as
  // one unit. findEntities derives the ids from `groups`, `identifiers` and duplicate rows.
  std::vector<uint32_t> entities;

  size_t getTargetCount() const { return rowCount == 0 ? 0 : targets.size() / rowCount; }
  float getWeight(size_t row) const { return weights.empty() ? 1.0F : weights[row]; }
  double getOffset(size_t row) const { return offsets.empty() ? 0 : offsets[row]; }

  // Rows with equal ids are sampled together. Empty if rows are sampled individually.
  const std::vector<uint32_t>& getSamplingUnits() const { return entities.empty() ? groups : entities; }
  // Returns the first of `rows` for each entity, preserving their order.
  std::vector<uint32_t> getFirstRowPerEntity(std::span<const uint32_t> rows) const;

  // The result has no `identifiers`.
  MetaInfo selectRows(std::span<const uint32_t> rows) const;
  // Shifts the group ids of `other`, so that they are distinct from the existing ones.
  void appendRows(const MetaInfo& other);
};

// Returns the ascending indices of the rows whose targets are not NaN and whose weight is > 0.
std::vector<uint32_t> findUsableRows(const MetaInfo& metaInfo);

}  // namespace tabboost
