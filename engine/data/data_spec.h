#pragma once

#include <string>
#include <vector>

#include "data/schema.h"
#include "data/task.h"

namespace tabboost {

// Describes a dataset's feature columns and targets, independently of its rows.
struct DataSpec {
  Schema schema;
  Task task = Task::Regression;
  // The sorted class labels, each as JSON: "\"Adelie\"", "7" or "true".
  std::vector<std::string> classes;
  std::vector<std::string> targetNames;
};

}  // namespace tabboost
