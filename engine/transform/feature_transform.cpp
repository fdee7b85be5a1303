#include "transform/feature_transform.h"

#include "base/binary_io.h"

namespace tabboost {

bool FeatureTransform::hasEqualState(const FeatureTransform& other) const {
  const auto getStateBytes = [](const FeatureTransform& transform) {
    BinaryWriter writer;
    transform.serializeState(writer);
    return std::move(writer).releaseBytes();
  };
  return getStateBytes(*this) == getStateBytes(other);
}

void FeatureTransform::validateSingleColumn(const InputColumns& inputColumns,
                                            std::optional<ColumnKind> kind) const {
  checkModel(columns_.size() == 1, "transform '", type_.name, "' has ", columns_.size(),
             " columns, expected 1");
  const uint32_t column = columns_[0];
  checkModel(column < inputColumns.count, "transform '", type_.name, "' reads column ", column,
             ", which is out of range for ", inputColumns.count, " columns");
  checkModel(!kind || inputColumns.hasKind(column, *kind), "transform '", type_.name, "' reads column ",
             column, ", which has the wrong kind");
}

FeatureTransformPtr createStatelessTransform(const TransformType& type, std::vector<uint32_t> columns) {
  BinaryReader emptyState({});
  return type.deserialize(type, std::move(columns), emptyState);
}

}  // namespace tabboost
