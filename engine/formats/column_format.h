#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "data/schema.h"

namespace tabboost {

// Parses the JSON text that a model file stores as a column's `reading`. Empty text is the default format.
// Ignores unknown members. Throws InvalidModel if the text is malformed or a member has the wrong type.
ColumnFormat parseColumnFormat(std::string_view text);

// Returns empty text for the default format.
std::string serializeColumnFormat(const ColumnFormat& format);

// Returns a value for ColumnSpec::format.
std::shared_ptr<const StoredColumnFormat> storeColumnFormat(const ColumnFormat& format);

// Interns the formats of one schema, so that each distinct text is parsed and stored once.
class ColumnFormatPool {
 public:
  // Returns a value for ColumnSpec::format.
  std::shared_ptr<const StoredColumnFormat> internFormat(std::string_view text);

 private:
  // Each key is a view of its value's `json`.
  std::unordered_map<std::string_view, std::shared_ptr<const StoredColumnFormat>> formats_;
};

}  // namespace tabboost
