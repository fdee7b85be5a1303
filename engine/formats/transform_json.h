#pragma once

// The JSON form of a feature transform: an element of the recipe's `inputs`, which the JavaScript and Python
// exports embed too. A transform with fitted state adds its members in both functions.

#include "formats/json.h"
#include "transform/feature_transform.h"

namespace tabboost {

OrderedJson serializeTransformJson(const FeatureTransform& transform);

// Throws InvalidModel for an unknown `kind` or a malformed member. The caller validates the result.
FeatureTransformPtr parseTransformJson(const Json& object, size_t columnCount);

}  // namespace tabboost
