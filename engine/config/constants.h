#pragma once

#include <cstddef>

namespace tabboost {

// These two also reach TypeScript, through web/lib/options.generated.ts.
constexpr size_t kDefaultMinCategoryRows = 5;
// A column with more categories is high-cardinality: it is target encoded, and its rare categories are
// pooled. Target encoding of fewer categories only adds noise.
constexpr size_t kMaxLowCardinality = 16;

constexpr size_t kMaxFoldCount = 100;

}  // namespace tabboost
