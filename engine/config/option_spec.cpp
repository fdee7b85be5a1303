#include "base/error.h"
#include "config/option_table.h"

namespace tabboost {
namespace {

std::string formatBound(double value) {
  return value < 1e16 ? concat(static_cast<int64_t>(value)) : concat(value);
}

std::string describeRange(const OptionRange& range) {
  const std::string lower = concat(range.excludesMin ? "above " : "at least ", formatBound(range.min));
  if (range.max >= OptionRange::kUnbounded) return lower;
  return concat(lower, range.excludesMax ? " and below " : " and at most ", formatBound(range.max));
}

}  // namespace

std::string quoteChoices(std::span<const std::string_view> choices) {
  std::string text;
  for (const std::string_view choice : choices) text += concat(text.empty() ? "'" : ", '", choice, "'");
  return text;
}

StringList OptionSpec::getAliases() const {
  StringList names;
  for (size_t begin = 0; begin < aliases.size(); begin += names.back().size() + 1)
    names.emplace_back(aliases.substr(begin, aliases.find(' ', begin) - begin));
  return names;
}

std::string OptionSpec::describeAllowedValues(PresetNames presets) const {
  using enum OptionType;
  const std::string quotedChoices = quoteChoices(getChoices(presets));
  switch (type) {
    case Integer:
    case Number:
      return concat(type == Integer ? "an integer that is " : "a number that is ", describeRange(range),
                    acceptsFalse ? ", or false" : "");
    case Boolean:
      return "true or false";
    case Choice:
      return "one of " + quotedChoices;
    case Numbers:
      return "one or more numbers, each " + describeRange(range);
    case Map:
      return concat(quotedChoices, quotedChoices.empty() ? "" : " or ", "an object of numbers, each ",
                    describeRange(range));
    case ColumnSets:
      return "a list of lists of column names";
    case Columns:
    case Names:
      return "a name or a list of names";
    default:
      return "a name";
  }
}

}  // namespace tabboost
