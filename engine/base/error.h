#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace tabboost {

// Exposed as TabboostError.code, so the names in getErrorCodeName() are public API.
enum class ErrorCode : uint8_t {
  UnknownOption,
  InvalidOption,
  IncompatibleOptions,
  InvalidData,
  InvalidTarget,
  NoFeatures,
  LimitExceeded,
  InvalidModel,
  Unsupported,
};

constexpr std::string_view getErrorCodeName(ErrorCode code) {
  constexpr std::array names{"UNKNOWN_OPTION", "INVALID_OPTION", "INCOMPATIBLE_OPTIONS",
                             "INVALID_DATA",   "INVALID_TARGET", "NO_FEATURES",
                             "LIMIT_EXCEEDED", "INVALID_MODEL",  "UNSUPPORTED"};
  return names[static_cast<size_t>(code)];
}

class Error : public std::runtime_error {
 public:
  Error(ErrorCode errorCode, const std::string& message) : std::runtime_error(message), code(errorCode) {}
  ErrorCode code;
};

// Concatenates strings and numbers. Streams, std::format and to_chars for doubles would each add tens of
// kilobytes of Wasm.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    [[maybe_unused]] std::array<char, 32> digits{};
    if constexpr (std::is_floating_point_v<Part>) {
      std::snprintf(digits.data(), digits.size(), sizeof(Part) == 4 ? "%.7g" : "%.15g",
                    static_cast<double>(part));
      text += digits.data();
    } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] void throwError(ErrorCode code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

}  // namespace tabboost
