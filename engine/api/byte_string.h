#pragma once

#include <string>

namespace tabboost::api {

// Binary data. A binding passes it as bytes, and a std::string as text.
struct ByteString {
  std::string bytes;
};

}  // namespace tabboost::api
