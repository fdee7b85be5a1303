#include "transform/registry.h"

#include <stdexcept>

#include "base/binary_io.h"
#include "transform/category_lookup.h"
#include "transform/date_parts.h"
#include "transform/identity.h"
#include "transform/zero_as_missing.h"

namespace tabboost {
namespace {

// Derived features follow this order, which breaks ties between splits: append new types at the end.
std::vector<const TransformType*>& getRegistry() {
  static std::vector<const TransformType*> registry{
      &kIdentityTransform, &kYearTransform,           &kMonthTransform,         &kWeekdayTransform,
      &kHourTransform,     &kCategoryLookupTransform, &kZeroAsMissingTransform,
  };
  return registry;
}

}  // namespace

std::span<const TransformType* const> getTransformTypes() { return getRegistry(); }

void registerTransformType(const TransformType& type) {
  for (const TransformType* registered : getRegistry()) {
    if (registered->id == type.id || registered->name == type.name) {
      throw std::invalid_argument(concat("Transform '", type.name, "' (id ", type.id, ") conflicts with '",
                                         registered->name, "' (id ", registered->id, ")."));
    }
  }
  getRegistry().push_back(&type);
}

const TransformType* findTransformType(std::string_view name) {
  for (const TransformType* type : getRegistry()) {
    if (type->name == name) return type;
  }
  return nullptr;
}

std::vector<FeatureTransformPtr> deriveFeatures(const ColumnSpec& columnSpec, uint32_t column) {
  std::vector<FeatureTransformPtr> features;
  for (const TransformType* type : getRegistry()) {
    if (type->isDerivedFrom != nullptr && type->isDerivedFrom(columnSpec))
      features.push_back(createStatelessTransform(*type, {column}));
  }
  return features;
}

void serializeTransform(const FeatureTransform& transform, BinaryWriter& writer) {
  writer.writeValue(transform.getType().id);
  writer.writeVector(transform.getColumns());
  transform.serializeState(writer);
}

FeatureTransformPtr deserializeTransform(BinaryReader& reader) {
  const auto id = reader.readValue<uint8_t>();
  for (const TransformType* type : getRegistry()) {
    if (type->id == id) return type->deserialize(*type, reader.readVector<uint32_t>(), reader);
  }
  throwInvalidModel("unknown transform id ", id);
}

}  // namespace tabboost
