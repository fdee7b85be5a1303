#include <cfloat>
#include <set>

#include "formats/export/cell_encoding.h"
#include "formats/export/export.h"
#include "formats/export/export_metadata.h"
#include "formats/export/sql_query.h"
#include "formats/export/sql_transforms.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

// SQLite's limit is 2,000 columns in a table.
constexpr size_t kMaxSqlColumns = 1990;

void appendBalancedReduction(std::span<const std::string> terms, const char* opening, const char* separator,
                             std::string& text) {
  if (terms.size() == 1) {
    text += terms[0];
    return;
  }
  text += opening;
  appendBalancedReduction(terms.first(terms.size() / 2), opening, separator, text);
  text += separator;
  appendBalancedReduction(terms.subspan(terms.size() / 2), opening, separator, text);
  text += ')';
}

// Combines the terms pairwise, as in ((a + b) + (c + d)), because SQLite limits the depth of an expression.
std::string formatBalancedReduction(const std::vector<std::string>& terms, const char* opening,
                                    const char* separator) {
  std::string text;
  appendBalancedReduction(terms, opening, separator, text);
  return text;
}

// The expression gives a number, a timestamp in milliseconds, or a category's normalized text.
std::string generateCellParser(const ColumnSpec& column) {
  const CellEncoding encoding(column);
  const std::string cell = "p." + quoteSql(column.name, '"');
  if (column.kind == ColumnKind::Category) {
    const std::string text = concat("trim(", cell, ", char(9, 10, 13, 32))");
    return encoding.ignoresCase ? concat("lower(", text, ')') : text;
  }
  const bool isDate = column.kind == ColumnKind::Date;
  const std::string text = concat("trim(", cell, ')');
  // A SELECT cannot raise an error directly, but an invalid JSON path does, and its message includes the
  // path.
  const std::string raiseError =
      concat("json_extract('{}', 'cannot parse as a ", isDate ? "date" : "number", ": ' || ", cell, ')');
  const std::string parsedText =
      isDate ? concat("coalesce(round((julianday(", text, ") - 2440587.5) * 86400000), ", raiseError, ')')
             : concat("CASE WHEN ", text, " GLOB '*[^-+.0-9eE]*' THEN ", raiseError, " ELSE CAST(", text,
                      " AS REAL) END");
  std::string value = concat("CASE WHEN typeof(", cell, ") <> 'text' THEN CAST(", cell, " AS REAL) WHEN ",
                             cell, " GLOB '*[0-9]*' THEN ", parsedText, " WHEN lower(", text,
                             ") IN ('true', 'false') THEN lower(", text, ") = 'true' END");
  for (const double missingValue : encoding.missingValues)
    value = concat("nullif(", value, ", ", formatSqlDouble(missingValue), ')');
  return value;
}

// Adds kN, the code of categorical column N, which is -1 for a missing value.
void addCategoryCodeColumn(SqlQueryBuilder& query, const CellEncoding& encoding, uint32_t column) {
  // VALUES requires at least one row.
  std::vector<std::string> rows{"(NULL,NULL)"};
  std::set<std::string_view> addedKeys;
  for (const auto& [text, code] : encoding.categoryCodes) {
    const std::string_view key = stripWhitespace(text);
    if (addedKeys.insert(key).second) rows.push_back(concat('(', quoteSql(key, '\''), ',', code, ')'));
  }
  const std::string alias = concat("codes", column);
  const std::string defaultCode =
      encoding.otherCode < 0
          ? "-1"
          : concat("CASE WHEN p.c", column, " GLOB '*[0-9]*' THEN ", encoding.otherCode, " ELSE -1 END");
  query.joinValues(alias, rows, concat(alias, ".column1 = p.c", column));
  query.addColumn(concat('k', column), concat("coalesce(", alias, ".column2, ", defaultCode, ')'));
}

// Adds cN and kN for the given columns, and score_offset. Returns the number of cN and kN columns.
size_t addCellStages(SqlQueryBuilder& query, const Model& model, const std::set<uint32_t>& columns) {
  const Schema& schema = model.dataSpec.schema;
  const std::string& offsetColumn = model.outputStage.offsetColumn;
  for (const uint32_t column : columns)
    query.addColumn(concat('c', column), generateCellParser(schema[column]));
  query.addColumn("score_offset", offsetColumn.empty() ? "0" : generateCellParser({offsetColumn}));
  query.finishStage("p.tabboost_row");
  size_t sqlColumnCount = columns.size();
  for (const uint32_t column : columns) {
    if (schema[column].kind != ColumnKind::Category) continue;
    addCategoryCodeColumn(query, CellEncoding(schema[column]), column);
    sqlColumnCount++;
  }
  query.finishStage("p.*");
  return sqlColumnCount;
}

// Returns the SQL column name of each feature, which is empty if no split uses the feature.
std::vector<std::string> addFeatureStages(SqlQueryBuilder& query, const Model& model) {
  const TreeEnsemble& ensemble = model.getTreeEnsemble();
  std::set<uint32_t> usedFeatures;
  for (const Tree& tree : ensemble.trees) {
    for (const Node& node : tree.nodes) usedFeatures.insert(node.featureIndex);
  }
  std::set<uint32_t> usedColumns;
  for (const uint32_t feature : usedFeatures) {
    const std::vector<uint32_t>& columns = ensemble.features[feature]->getColumns();
    usedColumns.insert(columns.begin(), columns.end());
  }
  size_t sqlColumnCount = addCellStages(query, model, usedColumns);

  std::vector<std::string> featureNames(ensemble.features.size());
  for (const uint32_t feature : usedFeatures) {
    const FeatureTransform& transform = *ensemble.features[feature];
    const uint32_t column = transform.getColumns()[0];
    if (transform.isIdentity() && model.dataSpec.schema[column].kind != ColumnKind::Category) {
      featureNames[feature] = concat('c', column);
      continue;
    }
    featureNames[feature] = concat('f', feature);
    query.addColumn(featureNames[feature], generateSqlTransform(query, transform, feature));
    sqlColumnCount++;
  }
  query.finishStage("p.*");
  sqlColumnCount = std::max(sqlColumnCount, 2 * ensemble.getOutputCount());
  if (sqlColumnCount > kMaxSqlColumns) {
    throwError(ErrorCode::Unsupported, "The SQL query would need ", sqlColumnCount,
               " columns, and SQLite allows ", kMaxSqlColumns, ". Exclude some features with 'ignore'.");
  }
  return featureNames;
}

// Writes a tree as a CASE expression.
class SqlTreeWriter {
 public:
  SqlTreeWriter(const Tree& tree, const std::vector<std::string>& featureNames)
      : tree_(tree), featureNames_(featureNames), leafCounts_(tree.nodes.size()) {
    for (size_t index = leafCounts_.size(); index-- > 0;)
      leafCounts_[index] = getLeafCount(tree.nodes[index].left) + getLeafCount(tree.nodes[index].right);
  }

  // Only the smaller child is nested, and the larger continues the same CASE, so the depth is O(log
  // leafCount).
  void appendSubtree(int32_t childIndex, size_t output, std::string& text) const {
    const bool isLeaf = childIndex < 0;
    if (!isLeaf) text += "CASE";
    while (childIndex >= 0) {
      const Node& node = tree_.nodes[childIndex];
      const bool isLeftSmaller = getLeafCount(node.left) <= getLeafCount(node.right);
      text += concat(" WHEN ", formatCondition(node, isLeftSmaller), " THEN ");
      appendSubtree(isLeftSmaller ? node.left : node.right, output, text);
      childIndex = isLeftSmaller ? node.right : node.left;
    }
    const std::string value =
        formatRoundTrip(tree_.leafValues[size_t{tree_.outputCount} * ~childIndex + output]);
    text += isLeaf ? value : concat(" ELSE ", value, " END");
  }

 private:
  size_t getLeafCount(int32_t childIndex) const { return childIndex < 0 ? 1 : leafCounts_[childIndex]; }

  // The condition under which a row goes to the left or the right child.
  std::string formatCondition(const Node& node, bool isLeft) const {
    const std::string& feature = featureNames_[node.featureIndex];
    std::string condition;
    if (node.isCategorical()) {
      const std::vector<uint32_t>& codes = tree_.categorySets[node.categorySetIndex];
      condition = concat(feature, isLeft ? " IN (" : " NOT IN (", joinElements(codes, ","), ')');
      // `NULL NOT IN ()` is true, not NULL.
      if (codes.empty()) condition = isLeft ? "0" : feature + " IS NOT NULL";
    } else if (node.threshold == DBL_MAX) {
      condition = isLeft ? feature + " IS NOT NULL" : "0";
    } else {
      condition = concat(feature, isLeft ? " <= " : " > ", formatSqlDouble(node.threshold));
    }
    return node.missingLeft == isLeft ? concat(condition, " OR ", feature, " IS NULL") : condition;
  }

  const Tree& tree_;
  const std::vector<std::string>& featureNames_;
  // The number of leaves in each node's subtree.
  std::vector<size_t> leafCounts_;
};

// Adds sN, the raw score of output N.
void addScoreStage(SqlQueryBuilder& query, const TreeEnsemble& ensemble,
                   const std::vector<std::string>& featureNames) {
  std::vector<std::vector<std::string>> termsByOutput;
  for (const double baseScore : ensemble.baseScores)
    termsByOutput.push_back({concat("1.0 * score_offset + ", formatRoundTrip(baseScore))});
  for (const Tree& tree : ensemble.trees) {
    const SqlTreeWriter writer(tree, featureNames);
    for (size_t i = 0; i < tree.outputCount; i++)
      writer.appendSubtree(tree.getRootIndex(), i, termsByOutput[tree.firstOutput + i].emplace_back());
  }
  for (size_t output = 0; output < termsByOutput.size(); output++)
    query.addColumn(concat('s', output), formatBalancedReduction(termsByOutput[output], "(", "\n  + "));
  query.finishStage("p.tabboost_row");
}

std::vector<std::string> createIndexedNames(const char* prefix, size_t count) {
  std::vector<std::string> names;
  for (size_t index = 0; index < count; index++) names.push_back(concat(prefix, index));
  return names;
}

// Returns an expression for each output after the inverse link function.
std::vector<std::string> generateSqlLink(SqlQueryBuilder& query, Link link, size_t outputCount) {
  std::vector<std::string> outputs = createIndexedNames("p.s", outputCount);
  if (link == Link::Softmax) {
    query.addColumn("max_score", formatBalancedReduction(outputs, "max(", ", "));
    query.finishStage("p.*");
    for (std::string& output : outputs) output = concat("exp(", output, " - p.max_score)");
    query.addColumn("exp_sum", formatBalancedReduction(outputs, "(", " + "));
    query.finishStage("p.*");
  }
  const std::string scoreRows = joinElements(outputs, " UNION ALL ", [](const std::string& output) {
    return concat("SELECT ", output, " AS score");
  });
  for (size_t index = 0; index < outputCount; index++) {
    std::string& output = outputs[index];
    if (link == Link::Softmax) output += " / p.exp_sum";
    if (link == Link::Sigmoid) output = concat("1 / (1 + exp(-", output, "))");
    if (link == Link::Exp) output = concat("exp(", output, ')');
    if (link == Link::Sorted)
      output = concat("(SELECT score FROM (", scoreRows, ") ORDER BY score LIMIT 1 OFFSET ", index, ')');
  }
  return outputs;
}

// A multi-label model with no classes has the labels 0 and 1.
std::string formatSqlLabel(const Model& model, const ExportMetadata& metadata, size_t classIndex) {
  if (classIndex >= metadata.classLabels.size()) return concat(classIndex);
  const std::string& label = metadata.classLabels[classIndex];
  return model.dataSpec.classes[classIndex].starts_with('"') ? quoteSql(label, '\'') : label;
}

// `prediction`, and probability_CLASS for each class.
std::vector<std::string> generateClassColumns(const Model& model,
                                              const std::vector<std::string>& probabilities) {
  const ExportMetadata metadata(model);
  const auto& decision = metadata.decision;
  std::vector<std::string> columns;
  std::vector<std::string> argmaxCandidates;
  std::string argmaxCases;
  for (size_t index = 0; index < probabilities.size(); index++) {
    columns.push_back(
        concat(probabilities[index], " AS ", quoteSql("probability_" + metadata.classLabels[index], '"')));
    if (decision && decision->positiveClassIndex == index) continue;
    argmaxCandidates.push_back(probabilities[index]);
    argmaxCases += concat(" WHEN ", probabilities[index], " THEN ", formatSqlLabel(model, metadata, index));
  }
  std::string label =
      concat("CASE ", formatBalancedReduction(argmaxCandidates, "max(", ", "), argmaxCases, " END");
  if (decision) {
    label = concat("CASE WHEN ", probabilities[decision->positiveClassIndex],
                   " >= ", formatSqlDouble(decision->threshold), " THEN ",
                   formatSqlLabel(model, metadata, decision->positiveClassIndex), " ELSE ", label, " END");
  }
  columns.insert(columns.begin(), label + " AS prediction");
  return columns;
}

std::vector<std::string> generateResultColumns(const Model& model, const std::vector<std::string>& outputs) {
  const DataSpec& dataSpec = model.dataSpec;
  if (dataSpec.task == Task::Binary || dataSpec.task == Task::Multiclass)
    return generateClassColumns(model, outputs);
  const ExportMetadata metadata(model);
  std::vector<std::string> columns;
  for (size_t index = 0; index < outputs.size(); index++) {
    std::string suffix = outputs.size() == dataSpec.targetNames.size() ? "_" + dataSpec.targetNames[index]
                                                                       : concat('_', index + 1);
    if (outputs.size() == 1) suffix.clear();
    std::string prediction = outputs[index];
    if (dataSpec.task == Task::Multilabel) {
      columns.push_back(concat(prediction, " AS ", quoteSql("probability" + suffix, '"')));
      prediction = concat("CASE WHEN ", prediction, " > 0.5 THEN ", formatSqlLabel(model, metadata, 1),
                          " ELSE ", formatSqlLabel(model, metadata, 0), " END");
    }
    columns.push_back(concat(prediction, " AS ", quoteSql("prediction" + suffix, '"')));
  }
  return columns;
}

}  // namespace

std::string exportSql(const Model& model) {
  SqlQueryBuilder query;
  const std::vector<std::string> featureNames = addFeatureStages(query, model);
  addScoreStage(query, model.getTreeEnsemble(), featureNames);
  std::vector<std::string> outputs = generateSqlLink(query, model.outputStage.link, model.getOutputCount());
  if (model.dataSpec.task == Task::Binary) outputs.insert(outputs.begin(), "1 - " + outputs[0]);
  for (size_t index = 0; index < outputs.size(); index++) query.addColumn(concat('o', index), outputs[index]);
  query.finishStage("p.tabboost_row");
  return std::move(query).buildQuery(generateResultColumns(model, createIndexedNames("p.o", outputs.size())));
}

}  // namespace tabboost
