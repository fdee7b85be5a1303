#include "text/plain_number.h"

#include <fast_float/fast_float.h>

#include "base/simd.h"

namespace tabboost {

TABBOOST_KERNEL PlainNumber parseLongNumber(std::string_view text, char decimalSeparator, uint8_t typeTag) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const fast_float::parse_options options{fast_float::chars_format::general, decimalSeparator};
  const auto result = fast_float::from_chars_advanced(text.data(), end, value, options);
  return result.ptr == end && result.ec == std::errc{} ? PlainNumber{value, typeTag} : PlainNumber{};
}

}  // namespace tabboost
