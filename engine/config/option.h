#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tabboost {

using StringList = std::vector<std::string>;
using NumberMap = std::map<std::string, double>;
// std::monostate means unset. Integers are stored as double, and choices by name, as in JSON.
using OptionValue = std::variant<std::monostate, bool, double, std::string, StringList, std::vector<double>,
                                 NumberMap, std::vector<StringList>>;

// What the parser accepts for an option.
enum class OptionType : uint8_t {
  Integer,
  Number,
  Boolean,
  Choice,
  Name,
  Column,
  Columns,     // a string or an array of strings
  Names,       // a string or an array of strings
  Numbers,     // a number or an array of numbers
  Map,         // an object of numbers, or one of the choices
  ColumnSets,  // an array of arrays of strings
  Host,        // a function or an object, with a parser of its own or none
};

// The names of an enum's values, in the order of its enumerators. choices.h specializes it.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kChoiceNames{};

template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> toChoiceNames(Names... names) {
  return {names...};
}

template <class Enum>
constexpr std::string_view getChoiceName(Enum value) {
  return kChoiceNames<Enum>[static_cast<size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> findChoice(std::string_view name) {
  const auto found = std::ranges::find(kChoiceNames<Enum>, name);
  if (found == kChoiceNames<Enum>.end()) return std::nullopt;
  return static_cast<Enum>(found - kChoiceNames<Enum>.begin());
}

// The value `false` of a numeric option: disabled, or unlimited.
inline constexpr struct Off {
} kOff;

// The untyped view of an option, for code that iterates over the option table.
class OptionBase {
 public:
  OptionBase() = default;
  // Out of line, since a TrainConfig has some 70 options and each inlined copy adds to the download.
  explicit OptionBase(OptionValue value) noexcept;
  OptionBase(const OptionBase& other);
  OptionBase(OptionBase&& other) noexcept;
  OptionBase& operator=(const OptionBase& other);
  OptionBase& operator=(OptionBase&& other) noexcept;
  ~OptionBase();

  bool isSet() const { return !std::holds_alternative<std::monostate>(value_); }
  // Set, and not to false.
  bool isEnabled() const;
  void reset() { *this = OptionBase(); }
  const OptionValue& getValue() const { return value_; }

 private:
  OptionValue value_;
};

// A member of TrainConfig: unset, `kOff`, or a T.
template <class T>
class Option : public OptionBase {
 public:
  using ValueType = T;

  Option() = default;
  // The constructors are implicit so that a TrainConfig can be written with designated initializers.
  // NOLINTBEGIN(google-explicit-constructor)
  Option(T value) noexcept : OptionBase(toStored(std::move(value))) {}
  Option(const char* text)
    requires std::same_as<T, std::string>
      : OptionBase(std::string(text)) {}
  Option(Off /*off*/) noexcept : OptionBase(false) {}
  // NOLINTEND(google-explicit-constructor)
  // `false` would convert to the number 0. Write kOff.
  template <std::same_as<bool> Bool>
  Option(Bool)
    requires(!std::same_as<T, bool>)
  = delete;

  // Whether the option holds a T.
  bool hasValue() const { return std::holds_alternative<Stored>(getValue()); }
  T getOr(T fallback) const {
    const Stored* stored = std::get_if<Stored>(&getValue());
    return stored != nullptr ? fromStored(*stored) : std::move(fallback);
  }
  T get() const { return getOr(T{}); }

  // Does nothing if the option is set.
  void setDefault(const Option& value) {
    if (!isSet()) *this = value;
  }

  bool operator==(const T& value) const { return hasValue() && get() == value; }

 private:
  static constexpr bool kIsNumber = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
  using Stored = std::conditional_t<std::is_enum_v<T>, std::string, std::conditional_t<kIsNumber, double, T>>;

  static Stored toStored(T value) {
    if constexpr (std::is_enum_v<T>) {
      return std::string(getChoiceName(value));
    } else {
      return static_cast<Stored>(std::move(value));
    }
  }

  static T fromStored(const Stored& stored) {
    if constexpr (std::is_enum_v<T>) {
      return findChoice<T>(stored).value();
    } else {
      return static_cast<T>(stored);
    }
  }
};

}  // namespace tabboost
