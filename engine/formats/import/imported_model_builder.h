#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json.h"
#include "model/model.h"

namespace tabboost {

// Collects a third-party model as its file stores it, and converts it to a Model. Until `buildModel`, the
// trees' category sets hold the library's category ids, not our codes.
struct ImportedModelBuilder {
  explicit ImportedModelBuilder(const char* library) : libraryName(library) {}

  // Adds a numeric column and an identity transform for each feature. `names` may be empty, and unnamed
  // features become column_1, column_2 and so on.
  void setFeatures(size_t featureCount, const std::vector<std::string>& names);
  void setOutputCount(size_t outputCount);
  // Sets the link and the task from one of our loss names. Requires the output count.
  void setLoss(std::string_view name);
  // Names the feature's next category id. A value that is not a string is named by its JSON text.
  void addCategoryName(uint32_t feature, const Json& name);

  // Converts the categorical features to category columns or, given a recipe, restores the original columns.
  Model buildModel() &&;

  const char* libraryName;
  Model model;
  std::string lossName;
  std::vector<std::string> notes;
  // [feature][category id], for the features whose category names the file stores.
  std::map<uint32_t, std::vector<std::string>> categoryNames;
  // Empty unless the file derives from one of our exports.
  std::string recipeText;
};

}  // namespace tabboost
