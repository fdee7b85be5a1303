#include "config/option.h"

namespace tabboost {

OptionBase::OptionBase(OptionValue value) noexcept : value_(std::move(value)) {}
OptionBase::OptionBase(const OptionBase& other) = default;
OptionBase::OptionBase(OptionBase&& other) noexcept = default;
OptionBase& OptionBase::operator=(const OptionBase& other) = default;
OptionBase& OptionBase::operator=(OptionBase&& other) noexcept = default;
OptionBase::~OptionBase() = default;

bool OptionBase::isEnabled() const {
  const bool* flag = std::get_if<bool>(&value_);
  return flag != nullptr ? *flag : isSet();
}

}  // namespace tabboost
