#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/model_metadata.h"

namespace tabboost {

// Returns the JSON object of Model::details. NaN and infinities become null.
std::string serializeMetadata(const ModelMetadata& metadata);
// Returns its "leaderboard" array.
std::string serializeLeaderboard(std::span<const TrialRecord> trials);

// Users may store any JSON value under any name in a model's details. So this ignores unknown members, and
// returns the default for one that is absent or has another type. A null number is NaN.
ModelMetadata parseMetadata(std::string_view details);

// Returns NaN unless the member `name` of the JSON object `paramsJson` is a number.
double getNumericParam(std::string_view paramsJson, const char* name);
bool hasParam(std::string_view paramsJson, const char* name);
// Returns the members of both JSON objects. Those of `overridesJson` take precedence.
std::string mergeParams(std::string_view paramsJson, std::string_view overridesJson);

}  // namespace tabboost
