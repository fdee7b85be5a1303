#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tabboost {

// Type tags record how a cell was written; web/lib/data uses the same values. A tag below kDecimalCommaTag is
// the number of digits after a decimal point, and kDecimalCommaTag + n means n digits after a decimal comma.
constexpr uint8_t kPlainTag = 0;
constexpr uint8_t kDecimalCommaTag = 64;
constexpr uint8_t kTimestampTag = 254;
constexpr uint8_t kTextTag = 255;

struct PlainNumber {
  double value = 0;
  uint8_t typeTag = kTextTag;
};

// The slow path, for a number with an exponent or more than 15 digits.
PlainNumber parseLongNumber(std::string_view text, char decimalSeparator, uint8_t typeTag);

// Parses a number whose text can be restored from its value and type tag: -12, 3.50, 0,25 or 1.5e-7. Anything
// else, such as 007, +5, 1,234.5 or the identifier 12E3, gets kTextTag and is left to the caller.
[[gnu::always_inline]] inline PlainNumber parsePlainNumber(std::string_view text) {
  // Up to this many digits, both the digits and their power of ten are exact doubles.
  constexpr size_t kExactDigits = 15;
  // A branch on the sign would be mispredicted, so the sign selects the divisor instead.
  static constexpr auto kDivisors = [] {
    std::array<std::array<double, kExactDigits + 1>, 2> divisors{{{1}, {-1}}};
    for (auto& powers : divisors) {
      for (size_t power = 1; power <= kExactDigits; ++power) powers[power] = 10 * powers[power - 1];
    }
    return divisors;
  }();
  if (text.empty()) return {};
  const auto negative = static_cast<size_t>(text[0] == '-');
  const char* const first = text.data() + negative;
  const char* const end = text.data() + text.size();
  const char* cursor = first;
  uint64_t digits = 0;
  const auto readDigits = [&]() -> size_t {
    const char* const start = cursor;
    for (; cursor != end && static_cast<uint8_t>(*cursor - '0') < 10; ++cursor)
      digits = digits * 10 + (*cursor - '0');
    return cursor - start;
  };
  const size_t integerDigitCount = readDigits();
  if (integerDigitCount > 1 && *first == '0') return {};

  char decimalSeparator = '.';
  size_t decimalCount = 0;
  if (cursor != end && (*cursor == '.' || *cursor == ',')) {
    decimalSeparator = *cursor++;
    decimalCount = readDigits();
    if (decimalCount == 0 || decimalCount >= kDecimalCommaTag) return {};
  }
  if (integerDigitCount + decimalCount == 0) return {};
  if (cursor != end) {
    const bool hasExponent = (*cursor == 'e' || *cursor == 'E') && cursor + 1 != end;
    const bool isUnambiguous = hasExponent && (decimalCount > 0 || cursor[1] == '-' || cursor[1] == '+');
    return isUnambiguous ? parseLongNumber(text, decimalSeparator, kPlainTag) : PlainNumber{};
  }

  const auto typeTag = static_cast<uint8_t>(decimalCount + (decimalSeparator == ',' ? kDecimalCommaTag : 0));
  if (integerDigitCount + decimalCount > kExactDigits)
    return decimalCount > 0 ? parseLongNumber(text, decimalSeparator, typeTag) : PlainNumber{};
  return {static_cast<double>(static_cast<int64_t>(digits)) / kDivisors[negative][decimalCount], typeTag};
}

}  // namespace tabboost
