#pragma once

#include <optional>
#include <string_view>

namespace tabboost {

// Returns the only option whose name or alias matches `name`, exactly or else with one typo.
std::optional<std::string_view> suggestOption(std::string_view name);

}  // namespace tabboost
