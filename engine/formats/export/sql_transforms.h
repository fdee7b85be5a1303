#pragma once

#include <string>

#include "formats/export/sql_query.h"
#include "transform/feature_transform.h"

namespace tabboost {

// Returns the SQL expression for a feature, and joins any table that it needs to the current stage. The
// previous stage has cN for the cell of column N and, if it is categorical, kN for its code or -1.
std::string generateSqlTransform(SqlQueryBuilder& query, const FeatureTransform& transform,
                                 uint32_t featureIndex);

}  // namespace tabboost
