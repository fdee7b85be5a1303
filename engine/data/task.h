#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tabboost {

// Multilabel has several 0/1 targets; Regression may have several targets too.
enum class Task : uint8_t { Regression, Binary, Multiclass, Multilabel, Ranking };
constexpr std::array<std::string_view, 5> kTaskNames{"regression", "binary", "multiclass", "multilabel",
                                                     "ranking"};

constexpr std::string_view getTaskName(Task task) { return kTaskNames[static_cast<size_t>(task)]; }
constexpr bool isClassification(Task task) { return task != Task::Regression && task != Task::Ranking; }

}  // namespace tabboost
