#include "formats/base64.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/model_error.h"
#include "base/simd.h"

namespace tabboost {
namespace {

constexpr std::string_view kBase64Alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr auto kDecodeTable = [] {
  std::array<int8_t, 256> table{};
  table.fill(-1);
  for (size_t digit = 0; digit < kBase64Alphabet.size(); digit++)
    table[kBase64Alphabet[digit]] = static_cast<int8_t>(digit);
  return table;
}();

// A group is 3 bytes, or 4 characters. V8 switches a Wasm function to optimized code only between calls, so
// long inputs are processed in chunks.
constexpr size_t kGroupsPerCall = 4096;

TABBOOST_KERNEL void encodeGroups(const char* bytes, size_t groupCount, char* output) {
  const auto getByte = [&](size_t index) { return uint32_t{static_cast<uint8_t>(bytes[index])}; };
  for (; groupCount > 0; groupCount--, bytes += 3, output += 4) {
    const uint32_t bits = getByte(0) << 16 | getByte(1) << 8 | getByte(2);
    for (size_t i = 0; i < 4; i++) output[i] = kBase64Alphabet[bits >> (18 - 6 * i) & 63];
  }
}

TABBOOST_KERNEL void decodeGroups(const char* text, size_t groupCount, char* output) {
  const auto getDigit = [&](size_t index) {
    return int32_t{kDecodeTable[static_cast<uint8_t>(text[index])]};
  };
  int32_t combinedBits = 0;
  for (; groupCount > 0; groupCount--, text += 4, output += 3) {
    const int32_t bits = getDigit(0) << 18 | getDigit(1) << 12 | getDigit(2) << 6 | getDigit(3);
    combinedBits |= bits;
    for (size_t i = 0; i < 3; i++) output[i] = static_cast<char>(bits >> (16 - 8 * i));
  }
  // An invalid character decodes to -1, which sets the sign bit.
  checkModel(combinedBits >= 0, "\"trees\" contains a character that is not base64");
}

}  // namespace

void appendBase64(std::string& text, std::string_view bytes) {
  const size_t start = text.size();
  const size_t groupCount = bytes.size() / 3;
  text.resize(start + groupCount * 4);
  for (size_t group = 0; group < groupCount; group += kGroupsPerCall) {
    encodeGroups(&bytes[group * 3], std::min(kGroupsPerCall, groupCount - group), &text[start + group * 4]);
  }
  std::array<char, 3> tailBytes{};
  const size_t tailSize = bytes.copy(tailBytes.data(), 2, groupCount * 3);
  if (tailSize == 0) return;
  std::array<char, 4> tailText{};
  encodeGroups(tailBytes.data(), 1, tailText.data());
  text.append(tailText.data(), tailSize + 1).append(3 - tailSize, '=');
}

std::string decodeBase64(std::string_view text) {
  checkModel(!text.empty() && text.size() % 4 == 0, "\"trees\" has length ", text.size(),
             "; expected a positive multiple of 4");
  const size_t padding = text.ends_with("==") ? 2 : static_cast<size_t>(text.ends_with('='));
  const size_t groupCount = text.size() / 4 - 1;
  std::string bytes(groupCount * 3 + 3, '\0');
  for (size_t group = 0; group < groupCount; group += kGroupsPerCall) {
    decodeGroups(&text[group * 4], std::min(kGroupsPerCall, groupCount - group), &bytes[group * 3]);
  }
  std::array<char, 4> tailText{'A', 'A', 'A', 'A'};
  text.copy(tailText.data(), 4 - padding, groupCount * 4);
  decodeGroups(tailText.data(), 1, &bytes[groupCount * 3]);
  bytes.resize(bytes.size() - padding);
  return bytes;
}

}  // namespace tabboost
