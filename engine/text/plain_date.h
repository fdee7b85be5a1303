#pragma once

#include <optional>
#include <string_view>

namespace tabboost {

// Parses YYYY-MM-DD, optionally followed by T or a space and hh:mm:ss[.sss][Z], to milliseconds since the
// Unix epoch. Returns nullopt for any other format, which the caller must parse.
std::optional<double> parsePlainDate(std::string_view text);

}  // namespace tabboost
