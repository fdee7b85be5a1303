#pragma once

#include <string>

#include "model/link.h"

namespace tabboost {

// Everything between a model's raw scores and its predictions, whatever the type of its body.
struct OutputStage {
  Link link = Link::Identity;
  // The column whose values are added to the raw scores (XGBoost's base_margin), or empty.
  std::string offsetColumn;
};

}  // namespace tabboost
