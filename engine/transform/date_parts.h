#pragma once

#include "transform/feature_transform.h"

namespace tabboost {

// About 28,000 years. The date parts of a timestamp of larger magnitude are missing.
constexpr double kMaxTimestampMs = 9e14;

// Calendar fields of a date column, in UTC. Month is 1 to 12, weekday is 0 for Monday, and hour is 0 to 23.
extern const TransformType kYearTransform;
extern const TransformType kMonthTransform;
extern const TransformType kWeekdayTransform;
extern const TransformType kHourTransform;

}  // namespace tabboost
