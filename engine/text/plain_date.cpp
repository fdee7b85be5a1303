#include "text/plain_date.h"

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "base/simd.h"

namespace tabboost {

TABBOOST_KERNEL std::optional<double> parsePlainDate(std::string_view text) {
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return {};
  bool isValid = true;
  const auto parseDigits = [&](size_t start, size_t length) {
    unsigned value = 0;
    for (size_t index = start; index < start + length; ++index) {
      const auto digit = static_cast<uint8_t>(text[index] - '0');
      isValid &= digit < 10;
      value = 10 * value + digit;
    }
    return value;
  };
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(parseDigits(0, 4))),
                                         std::chrono::month(parseDigits(5, 2)),
                                         std::chrono::day(parseDigits(8, 2))};
  std::chrono::milliseconds time{0};
  if (text.size() > 10) {
    if (text.back() == 'Z') text.remove_suffix(1);
    if (text.size() != 19 && (text.size() != 23 || text[19] != '.')) return {};
    const unsigned hours = parseDigits(11, 2);
    const unsigned minutes = parseDigits(14, 2);
    const unsigned seconds = parseDigits(17, 2);
    isValid &= (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && text[16] == ':';
    isValid &= hours < 24 && minutes < 60 && seconds < 60;
    time = std::chrono::milliseconds(((hours * 60 + minutes) * 60 + seconds) * 1000 +
                                     (text.size() == 23 ? parseDigits(20, 3) : 0));
  }
  if (!isValid || text[0] == '0' || !date.ok()) return {};
  return static_cast<double>((std::chrono::sys_days(date) + time).time_since_epoch().count());
}

}  // namespace tabboost
