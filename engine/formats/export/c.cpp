// The C export: runtime/model.c, with the model's constants and tables in place of its placeholder.

#include "formats/export/cell_encoding.h"
#include "formats/export/embedding.h"
#include "formats/export/export.h"
#include "formats/export/export_metadata.h"
#include "formats/text_utils.h"
#include "transform/category_lookup.h"

namespace tabboost {
namespace {

constexpr std::string_view kCRuntime =
#include "embedded/model_c.h"
    ;

// Octal escapes ensure that no byte can end the literal or form a trigraph.
std::string formatCString(std::string_view text) {
  std::string literal = "\"";
  for (const uint8_t byte : text) {
    if (byte >= ' ' && byte < 127 && byte != '"' && byte != '\\' && byte != '?') {
      literal += static_cast<char>(byte);
    } else {
      literal += concat('\\', byte / 64, byte / 8 % 8, byte % 8);
    }
  }
  return literal + '"';
}

std::string formatCDouble(double value) {
  const std::string text = formatRoundTrip(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// Accumulates the initializer of a C array.
struct CArrayBuilder {
  std::string initializer;
  size_t size = 0;

  template <class... Fields>
  void appendStruct(const Fields&... fields) {
    initializer += "{" + joinElements(std::array{concat(fields)...}, ",") + "},\n";
    size++;
  }

  // Returns the index of the first new element.
  template <class Numbers>
  size_t appendNumbers(const Numbers& numbers) {
    for (const auto number : numbers) {
      initializer += std::is_integral_v<decltype(number)> ? concat(number) : formatCDouble(number);
      initializer += ++size % 16 == 0 ? ",\n" : ",";
    }
    return size - numbers.size();
  }

  std::string formatDefinition(const char* typeAndName, const char* paddingElement) const {
    return concat("\nstatic const ", typeAndName, "[] = {\n", initializer, paddingElement, "};");
  }
};

// The fields are in the order of the structs in runtime/model.c.
std::string formatCTables(const Schema& schema, const TreeEnsemble& ensemble) {
  CArrayBuilder columns, categoryCodes, transforms, trees, nodes, integers, doubles;
  doubles.appendNumbers(ensemble.baseScores);
  for (const ColumnSpec& column : schema) {
    const CellEncoding encoding(column);
    columns.appendStruct(static_cast<int>(column.kind), encoding.ignoresCase ? 1 : 0, encoding.otherCode,
                         categoryCodes.size, encoding.categoryCodes.size(),
                         doubles.appendNumbers(encoding.missingValues), encoding.missingValues.size());
    for (const auto& [text, code] : encoding.categoryCodes)
      categoryCodes.appendStruct(formatCString(text), code);
  }
  const CategoryLookupTransform::LookupTable emptyTable;
  for (const FeatureTransformPtr& transform : ensemble.features) {
    const CategoryLookupTransform* lookup = asCategoryLookup(*transform);
    const auto& table = lookup != nullptr ? lookup->getTable() : emptyTable;
    transforms.appendStruct(static_cast<int>(transform->getType().id), transform->getColumns().size(),
                            integers.appendNumbers(table.keys), doubles.appendNumbers(table.values),
                            table.values.size(), formatCDouble(table.fallback),
                            "{" + joinElements(transform->getColumns(), ",") + "}");
  }
  for (const Tree& tree : ensemble.trees) {
    trees.appendStruct(tree.firstOutput, tree.outputCount, nodes.size, tree.nodes.size(),
                       doubles.appendNumbers(tree.leafValues));
    for (const Node& node : tree.nodes) {
      const auto* codes = node.isCategorical() ? &tree.categorySets[node.categorySetIndex] : nullptr;
      nodes.appendStruct(
          formatCDouble(node.threshold), node.featureIndex, node.missingLeft ? 1 : 0, node.left, node.right,
          codes != nullptr ? concat(integers.appendNumbers(*codes), ',', codes->size()) : "0,-1");
    }
  }
  return concat(columns.formatDefinition("model_column_spec model_column_specs", "{0}"),
                categoryCodes.formatDefinition("model_category_code model_category_codes", "{0}"),
                transforms.formatDefinition("model_transform model_transforms", "{0}"),
                trees.formatDefinition("model_tree model_trees", "{0}"),
                nodes.formatDefinition("model_node model_nodes", "{0,0,0,0,0,0,0}"),
                integers.formatDefinition("int model_integers", "0"),
                doubles.formatDefinition("double model_doubles", "0"));
}

std::string formatCConstants(const Model& model, const Schema& schema) {
  const TreeEnsemble& ensemble = model.getTreeEnsemble();
  const Task task = model.dataSpec.task;
  const bool hasClasses = task == Task::Binary || task == Task::Multiclass;
  std::string text;
  const auto defineMacro = [&text](const char* name, const auto& value) {
    text += concat("#define ", name, ' ', value, '\n');
  };
  defineMacro("MODEL_COLUMNS", schema.size());
  defineMacro("MODEL_OUTPUTS", task == Task::Binary ? 2 : ensemble.getOutputCount());
  defineMacro("MODEL_SCORE_COUNT", ensemble.getOutputCount());
  defineMacro("MODEL_FEATURE_COUNT", ensemble.features.size());
  defineMacro("MODEL_TREE_COUNT", ensemble.trees.size());
  defineMacro("MODEL_LINK", static_cast<int>(model.outputStage.link));
  defineMacro("MODEL_HAS_OFFSET", model.outputStage.offsetColumn.empty() ? 0 : 1);
  defineMacro("MODEL_HAS_CLASSES", hasClasses ? 1 : 0);
  const auto formatName = [](const ColumnSpec& column) { return formatCString(column.name); };
  text += concat("\nconst char *const model_columns[MODEL_COLUMNS] = {",
                 joinElements(schema, ", ", formatName), "};\n");
  if (!hasClasses) return text;

  const ExportMetadata metadata(model);
  text += concat("const char *const model_classes[MODEL_OUTPUTS] = {",
                 joinElements(metadata.classLabels, ", ", formatCString), "};\n");
  defineMacro("MODEL_POSITIVE_CLASS",
              metadata.decision ? concat(metadata.decision->positiveClassIndex) : "(-1)");
  defineMacro("MODEL_THRESHOLD", formatCDouble(metadata.decision ? metadata.decision->threshold : 0));
  return text;
}

}  // namespace

std::string exportC(const Model& model) {
  // The offset is passed as an extra last column.
  Schema schema = model.dataSpec.schema;
  if (!model.outputStage.offsetColumn.empty()) schema.push_back({model.outputStage.offsetColumn});
  return fillRuntimeTemplate(
      kCRuntime, "/* __MODEL_DATA__ */",
      formatCConstants(model, schema) + formatCTables(schema, model.getTreeEnsemble()));
}

}  // namespace tabboost
