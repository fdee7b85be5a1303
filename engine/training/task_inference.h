#pragma once

#include <cstdint>

#include "base/thread_pool.h"
#include "learner/learner.h"

namespace tabboost {

enum class TargetScale : uint8_t { Unknown, Nominal, Ordinal };

// Tests on held-out rows whether the classes of a multiclass set are ordered. For a rating or a count, the
// features predict the class index far better than its parity; for nominal classes, about equally well.
// Returns Unknown if they predict neither.
TargetScale inferTargetScale(const TrainingSet& set, ThreadPool& pool);

}  // namespace tabboost
