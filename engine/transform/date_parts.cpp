#include "transform/date_parts.h"

#include <chrono>
#include <cmath>
#include <limits>

#include "base/simd.h"

namespace tabboost {
namespace {

constexpr double kMsPerDay = 86'400'000;
constexpr double kMsPerHour = 3'600'000;

double countDays(double timestampMs) { return std::floor(timestampMs / kMsPerDay); }

std::chrono::sys_days toSystemDays(double timestampMs) {
  return std::chrono::sys_days{std::chrono::days{static_cast<int>(countDays(timestampMs))}};
}

double extractYear(double timestampMs) {
  return static_cast<int>(std::chrono::year_month_day{toSystemDays(timestampMs)}.year());
}

double extractMonth(double timestampMs) {
  return static_cast<unsigned>(std::chrono::year_month_day{toSystemDays(timestampMs)}.month());
}

double extractWeekday(double timestampMs) {
  return std::chrono::weekday{toSystemDays(timestampMs)}.iso_encoding() - 1;
}

double extractHour(double timestampMs) {
  return std::floor((timestampMs - countDays(timestampMs) * kMsPerDay) / kMsPerHour);
}

template <double (*ExtractPart)(double timestampMs)>
class DatePartTransform final : public FeatureTransform {
 public:
  using FeatureTransform::FeatureTransform;

  TABBOOST_KERNEL void apply(const Table& table, size_t firstRow, std::span<double> values) const override {
    table.columns[getColumns().front()].readRows(firstRow, values);
    for (double& value : values) {
      value =
          std::abs(value) <= kMaxTimestampMs ? ExtractPart(value) : std::numeric_limits<double>::quiet_NaN();
    }
  }

  void validate(const InputColumns& inputColumns) const override {
    validateSingleColumn(inputColumns, ColumnKind::Date);
  }

  // Within one year the month orders rows as the timestamp does, but it extrapolates a trend wrongly.
  bool isSampledWithSourceColumn() const override { return true; }
};

template <double (*ExtractPart)(double timestampMs)>
constexpr TransformType createDatePartType(uint8_t id, std::string_view name) {
  return {.id = id,
          .name = name,
          .displayName = name,
          .deserialize = deserializeStateless<DatePartTransform<ExtractPart>>,
          .isDerivedFrom = [](const ColumnSpec& column) { return column.kind == ColumnKind::Date; }};
}

}  // namespace

constinit const TransformType kYearTransform = createDatePartType<extractYear>(1, "year");
constinit const TransformType kMonthTransform = createDatePartType<extractMonth>(2, "month");
constinit const TransformType kWeekdayTransform = createDatePartType<extractWeekday>(3, "weekday");
constinit const TransformType kHourTransform = createDatePartType<extractHour>(4, "hour");

}  // namespace tabboost
