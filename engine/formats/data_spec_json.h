#pragma once

// The members `task`, `targets`, `classes` and `columns`, which the model file and the export recipe share.

#include "data/data_spec.h"
#include "formats/json.h"

namespace tabboost {

void appendDataSpec(const DataSpec& dataSpec, OrderedJson& object);

// Equivalent to appendDataSpec followed by dumpJson, without allocating a DOM node for each column.
std::string dumpWithDataSpec(const DataSpec& dataSpec, OrderedJson object);

// Throws InvalidModel if a member is missing or malformed.
DataSpec parseDataSpec(const Json& object);

// The class labels as a JSON array.
OrderedJson serializeClasses(const DataSpec& dataSpec);

// Converts a label to an element of DataSpec::classes. Throws InvalidModel unless it is a JSON scalar.
std::string parseClassLabel(const Json& label);

}  // namespace tabboost
