#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "transform/feature_transform.h"

namespace tabboost {

// Every registered type, in order of registration. The built-in types come first.
std::span<const TransformType* const> getTransformTypes();

// Adds a type that is not built in, and that must have static storage duration. Not thread-safe.
// Throws std::invalid_argument if its id or name is already registered.
void registerTransformType(const TransformType& type);

// Null if no type has that name.
const TransformType* findTransformType(std::string_view name);

// The stateless features that training derives from a column, besides the column itself.
std::vector<FeatureTransformPtr> deriveFeatures(const ColumnSpec& columnSpec, uint32_t column);

void serializeTransform(const FeatureTransform& transform, BinaryWriter& writer);
// The caller validates the result.
FeatureTransformPtr deserializeTransform(BinaryReader& reader);

}  // namespace tabboost
