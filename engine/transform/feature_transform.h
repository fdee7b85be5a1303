#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/schema.h"
#include "data/table.h"

namespace tabboost {

class BinaryReader;
class BinaryWriter;
class FeatureTransform;

// Transforms are immutable, so training data and models share them.
using FeatureTransformPtr = std::shared_ptr<const FeatureTransform>;

// Describes one type of transform. Each is defined beside its class, and listed in registry.cpp.
struct TransformType {
  // Stored in model files, so it never changes.
  uint8_t id;
  // The identifier in export metadata and generated code.
  std::string_view name;
  // What users see as a tree node's `input`.
  std::string_view displayName;
  // Reads what FeatureTransform::serializeState wrote.
  FeatureTransformPtr (*deserialize)(const TransformType& type, std::vector<uint32_t> columns,
                                     BinaryReader& reader);
  // For a stateless transform: whether training derives this feature from a column. Null means never.
  bool (*isDerivedFrom)(const ColumnSpec& column) = nullptr;

  bool operator==(const TransformType& other) const { return id == other.id; }
};

// The columns that a model reads. In a stack, numeric prediction columns follow those of the schema.
struct InputColumns {
  const Schema& schema;
  size_t count;

  bool hasKind(uint32_t column, ColumnKind kind) const {
    return column < schema.size() && schema[column].kind == kind;
  }
};

// Returns the category code plus one, or 0 for a missing value or an unseen category.
inline uint32_t toCategoryKey(double code) {
  return code >= 0 && code < INT32_MAX ? static_cast<uint32_t>(code) + 1 : 0;
}

struct CategorySplit {
  // Ascending category codes.
  std::vector<uint32_t> leftCategories;
  bool missingLeft = false;
};

// Computes one feature, the number that a tree splits on, from one or more columns of a table.
class FeatureTransform {
 public:
  FeatureTransform(const TransformType& type, std::vector<uint32_t> columns)
      : type_(type), columns_(std::move(columns)) {}
  FeatureTransform(const FeatureTransform&) = delete;
  virtual ~FeatureTransform() = default;

  const TransformType& getType() const { return type_; }
  const std::vector<uint32_t>& getColumns() const { return columns_; }

  // Writes the feature of rows [firstRow, firstRow + values.size()). NaN is a missing value.
  virtual void apply(const Table& table, size_t firstRow, std::span<double> values) const = 0;

  // Throws InvalidModel unless `apply` is safe on every table with these columns.
  virtual void validate(const InputColumns& inputColumns) const = 0;

  // Writes the fitted state, if any. serializeTransform writes the type and the columns.
  virtual void serializeState(BinaryWriter& /*writer*/) const {}

  // Whether the feature is its column, unchanged. Only such a feature has categorical splits and
  // monotone constraints.
  virtual bool isIdentity() const { return false; }

  // Whether column sampling selects this feature only together with the identity feature of its column.
  virtual bool isSampledWithSourceColumn() const { return false; }

  // If the feature is a function of one categorical column: the split on that column's categories that is
  // equivalent to `feature <= threshold`.
  virtual std::optional<CategorySplit> toCategorySplit(double /*threshold*/, size_t /*categoryCount*/) const {
    return std::nullopt;
  }
  bool isSingleCategoryEncoding() const { return toCategorySplit(0, 0).has_value(); }

  bool operator==(const FeatureTransform& other) const {
    return type_ == other.type_ && columns_ == other.columns_ && hasEqualState(other);
  }

 protected:
  // `other` has the same type. The default compares the serialized states.
  virtual bool hasEqualState(const FeatureTransform& other) const;

  // For `validate`: requires exactly one column, in range and, if `kind` is given, of that kind.
  void validateSingleColumn(const InputColumns& inputColumns, std::optional<ColumnKind> kind = {}) const;

 private:
  const TransformType& type_;
  std::vector<uint32_t> columns_;
};

// TransformType::deserialize for a transform with no state.
template <class Transform>
FeatureTransformPtr deserializeStateless(const TransformType& type, std::vector<uint32_t> columns,
                                         BinaryReader& /*reader*/) {
  return std::make_shared<const Transform>(type, std::move(columns));
}

FeatureTransformPtr createStatelessTransform(const TransformType& type, std::vector<uint32_t> columns);

}  // namespace tabboost
