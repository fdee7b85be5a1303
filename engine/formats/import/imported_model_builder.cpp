#include "formats/import/imported_model_builder.h"

#include <numeric>
#include <set>

#include "base/model_error.h"
#include "formats/column_format.h"
#include "formats/import/recipe.h"
#include "transform/identity.h"

namespace tabboost {
namespace {

constexpr size_t kMaxImportedFeatures = size_t{1} << 21;
constexpr size_t kMaxImportedOutputs = size_t{1} << 16;

// How the splits use one categorical feature.
struct CategoryUsage {
  std::set<uint32_t> categoryIds;
  // Whether some split routes an unlisted id differently from a missing value.
  bool needsOtherCategory = false;
};

std::map<uint32_t, CategoryUsage> collectCategoryUsage(const TreeEnsemble& ensemble) {
  std::map<uint32_t, CategoryUsage> usageByFeature;
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.isCategorical()) continue;
      const std::vector<uint32_t>& categoryIds = tree.categorySets[node.categorySetIndex];
      CategoryUsage& usage = usageByFeature[node.featureIndex];
      usage.categoryIds.insert(categoryIds.begin(), categoryIds.end());
      usage.needsOtherCategory |= node.missingLeft;
    }
  }
  return usageByFeature;
}

// Names each category by its id, and returns the id of each code. If the ids are dense, each code equals its
// id, so that an export of the model takes the same matrix as the original.
std::vector<uint32_t> createCategoriesFromIds(const CategoryUsage& usage, ColumnSpec& column) {
  std::vector<uint32_t> categoryIds(usage.categoryIds.begin(), usage.categoryIds.end());
  if (!categoryIds.empty() && categoryIds.back() < 256 + 16 * categoryIds.size()) {
    categoryIds.resize(categoryIds.back() + 1);
    std::iota(categoryIds.begin(), categoryIds.end(), 0U);
  }
  for (const uint32_t id : categoryIds) column.categories.push_back(concat(id));
  if (usage.needsOtherCategory) {
    column.format = storeColumnFormat({.otherCategoryCode = categoryIds.size()});
    column.categories.emplace_back("(other)");
  }
  return categoryIds;
}

void createCategoryColumns(ImportedModelBuilder& builder) {
  Schema& schema = builder.model.dataSpec.schema;
  TreeEnsemble& ensemble = builder.model.getTreeEnsemble();
  for (auto& [feature, names] : builder.categoryNames) {
    schema[feature].kind = ColumnKind::Category;
    schema[feature].categories = std::move(names);
  }
  std::map<uint32_t, std::vector<uint32_t>> idsByFeature;
  for (const auto& [feature, usage] : collectCategoryUsage(ensemble)) {
    if (builder.categoryNames.contains(feature)) continue;
    schema[feature].kind = ColumnKind::Category;
    idsByFeature[feature] = createCategoriesFromIds(usage, schema[feature]);
  }
  for (Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.isCategorical() || !idsByFeature.contains(node.featureIndex)) continue;
      const auto& categoryIds = idsByFeature[node.featureIndex];
      for (uint32_t& category : tree.categorySets[node.categorySetIndex])
        category =
            static_cast<uint32_t>(std::ranges::lower_bound(categoryIds, category) - categoryIds.begin());
    }
  }
}

// A file can list codes beyond a column's last category. No row has them, and validation rejects them.
void removeOutOfRangeCodes(Model& model) {
  TreeEnsemble& ensemble = model.getTreeEnsemble();
  for (Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.isCategorical()) continue;
      const uint32_t column = ensemble.features[node.featureIndex]->getColumns().at(0);
      const size_t categoryCount = model.dataSpec.schema.at(column).categories.size();
      std::erase_if(tree.categorySets[node.categorySetIndex],
                    [categoryCount](uint32_t code) { return code >= categoryCount; });
    }
  }
}

}  // namespace

void ImportedModelBuilder::setFeatures(size_t featureCount, const std::vector<std::string>& names) {
  checkModel(featureCount > 0 && featureCount <= kMaxImportedFeatures, "the feature count is ", featureCount,
             "; expected 1 to ", kMaxImportedFeatures);
  checkModel(names.empty() || names.size() == featureCount, "there are ", names.size(), " feature names for ",
             featureCount, " features");
  for (uint32_t feature = 0; feature < featureCount; feature++) {
    const bool hasName = !names.empty() && !names[feature].empty();
    model.dataSpec.schema.push_back({hasName ? names[feature] : concat("column_", feature + 1)});
    model.getTreeEnsemble().features.push_back(createIdentityTransform(feature));
  }
}

void ImportedModelBuilder::setOutputCount(size_t outputCount) {
  checkModel(outputCount > 0 && outputCount <= kMaxImportedOutputs, "the output count is ", outputCount,
             "; expected 1 to ", kMaxImportedOutputs);
  model.getTreeEnsemble().baseScores.resize(outputCount);
}

void ImportedModelBuilder::setLoss(std::string_view name) {
  lossName = name;
  Link& link = model.outputStage.link;
  Task& task = model.dataSpec.task;
  if (name == "poisson" || name == "gamma" || name == "tweedie") link = Link::Exp;
  if (name == "lambdarank") task = Task::Ranking;
  if (name == "softmax") {
    link = Link::Softmax;
    task = Task::Multiclass;
  }
  if (name == "logistic") {
    link = Link::Sigmoid;
    task = model.getOutputCount() == 1 ? Task::Binary : Task::Multilabel;
  }
}

void ImportedModelBuilder::addCategoryName(uint32_t feature, const Json& name) {
  categoryNames[feature].push_back(name.is_string() ? name.get<std::string>() : name.dump());
}

Model ImportedModelBuilder::buildModel() && {
  DataSpec& dataSpec = model.dataSpec;
  const size_t outputCount = model.getOutputCount();
  if (dataSpec.classes.empty() && dataSpec.task != Task::Regression && dataSpec.task != Task::Ranking) {
    const size_t classCount = dataSpec.task == Task::Multiclass ? outputCount : 2;
    for (size_t label = 0; label < classCount; label++) dataSpec.classes.push_back(concat(label));
  }
  const size_t targetCount = dataSpec.task == Task::Multiclass || lossName == "quantile" ? 1 : outputCount;
  for (size_t target = 1; target <= targetCount; target++)
    dataSpec.targetNames.push_back(targetCount == 1 ? "target" : concat("target_", target));

  notes.insert(notes.begin(), concat("Imported from ", libraryName, '.'));
  OrderedJson details{{"params", OrderedJson::object()}, {"notes", notes}};
  if (!lossName.empty()) details["params"]["loss"] = lossName;
  model.details = dumpJson(details);

  if (recipeText.empty()) {
    createCategoryColumns(*this);
  } else {
    restoreFromRecipe(recipeText, model);
  }
  removeOutOfRangeCodes(model);
  validateModel(model);
  return std::move(model);
}

}  // namespace tabboost
