#pragma once

#include <string>
#include <string_view>

namespace tabboost {

// Whether a word of `name` is among the space-separated, lower-case `words`. A word ends at any character
// that is not an ASCII letter, and before a capital that follows a lower-case letter.
inline bool containsWord(std::string_view name, std::string_view words) {
  const auto isLower = [](char character) { return character >= 'a' && character <= 'z'; };
  const auto isUpper = [](char character) { return character >= 'A' && character <= 'Z'; };
  const std::string list = ' ' + std::string(words) + ' ';
  std::string word;
  for (size_t i = 0; i <= name.size(); i++) {
    const char character = i < name.size() ? name[i] : ' ';
    const bool continuesWord =
        isLower(character) || (isUpper(character) && (i == 0 || !isLower(name[i - 1])));
    if (!continuesWord) {
      if (!word.empty() && list.find(' ' + word + ' ') != std::string::npos) return true;
      word.clear();
    }
    if (isLower(character) || isUpper(character)) word += static_cast<char>(character | 0x20);
  }
  return false;
}

}  // namespace tabboost
