#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tabboost {

// Removes leading and trailing whitespace, and a UTF-8 byte order mark.
inline std::string_view stripWhitespace(std::string_view text) {
  constexpr std::string_view kWhitespace = " \t\r\n";
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kWhitespace)));
  return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
}

// Like concat, but a floating-point value gets the shortest representation that round-trips.
template <class Value>
std::string formatRoundTrip(const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
  } else {
    return concat(value);
  }
}

template <class Range, class Formatter>
std::string joinElements(const Range& range, std::string_view separator, const Formatter& formatElement) {
  std::string text;
  bool isFirst = true;
  for (const auto& element : range) {
    if (!isFirst) text += separator;
    isFirst = false;
    text += formatElement(element);
  }
  return text;
}

template <class Range>
std::string joinElements(const Range& range, std::string_view separator) {
  return joinElements(range, separator, [](const auto& element) { return formatRoundTrip(element); });
}

}  // namespace tabboost
