#include "config/option_suggestion.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "config/option_table.h"

namespace tabboost {
namespace {

// Converts to lower case and removes separators, so that num_leaves equals numLeaves.
std::string normalizeName(std::string_view name) {
  std::string normalized;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter != '_' && letter != '-' && letter != ' ') normalized += static_cast<char>(std::tolower(byte));
  }
  return normalized;
}

bool isEqual(std::string_view first, std::string_view second) { return first == second; }

// Damerau-Levenshtein distance 1, unless the edit involves a digit: l1_leaf_reg is not l2_leaf_reg.
bool isTypo(std::string_view first, std::string_view second) {
  // One edit turns a shorter word into an unrelated one too often.
  constexpr size_t kMinTypoLength = 5;
  if (std::max(first.size(), second.size()) < kMinTypoLength) return false;
  while (!first.empty() && second.starts_with(first.front())) {
    first.remove_prefix(1);
    second.remove_prefix(1);
  }
  while (!first.empty() && second.ends_with(first.back())) {
    first.remove_suffix(1);
    second.remove_suffix(1);
  }
  if (concat(first, second).find_first_of("0123456789") != std::string::npos) return false;
  return (first.size() <= 1 && second.size() <= 1) ||
         (first.size() == 2 && second.size() == 2 && first[0] == second[1] && first[1] == second[0]);
}

}  // namespace

std::optional<std::string_view> suggestOption(std::string_view name) {
  const std::string normalized = normalizeName(name);
  for (const auto isMatch : {isEqual, isTypo}) {
    std::optional<std::string_view> match;
    for (const OptionSpec& spec : getOptionTable()) {
      StringList candidates = spec.getAliases();
      candidates.emplace_back(spec.name);
      for (const std::string& candidate : candidates) {
        if (!isMatch(normalized, normalizeName(candidate))) continue;
        if (match && *match != spec.name) return std::nullopt;
        match = spec.name;
      }
    }
    if (match) return match;
  }
  return std::nullopt;
}

}  // namespace tabboost
