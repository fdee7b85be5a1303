#pragma once

#include <string>

namespace tabboost::api {

// Returns the option table as JSON. The option types, form, CLI flags and reference are generated from it.
std::string describeOptions();

// Throws UnknownOption or InvalidOption unless the JSON object `optionsJson` conforms to the option table.
// It needs no data, so a host can call it before it reads any.
void validateOptions(const std::string& optionsJson);

}  // namespace tabboost::api
