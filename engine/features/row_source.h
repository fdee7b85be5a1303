#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/table.h"
#include "transform/feature_transform.h"

namespace tabboost {

// A learner's rows: selected rows of the training table, followed by selected rows of the validation table.
struct RowSource {
  struct Part {
    const Table* table = nullptr;
    std::span<const uint32_t> rows;
  };
  std::array<Part, 2> parts;

  size_t getTrainRowCount() const { return parts[0].rows.size(); }
  size_t getRowCount() const { return getTrainRowCount() + parts[1].rows.size(); }

  std::vector<double> readFeature(const FeatureTransform& transform) const {
    std::vector<double> values;
    values.reserve(getRowCount());
    for (const Part& part : parts) {
      if (part.rows.empty()) continue;
      std::vector<double> tableValues(part.table->rowCount);
      transform.apply(*part.table, 0, tableValues);
      for (const uint32_t row : part.rows) values.push_back(tableValues[row]);
    }
    return values;
  }
};

}  // namespace tabboost
