#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tabboost {

// `quote` is ' for a string literal, and " for an identifier. Throws Unsupported if `text` contains NUL.
std::string quoteSql(std::string_view text, char quote);

// Uses 19 digits: SQLite can round the shortest representation to an adjacent double, which would route a
// value equal to a threshold to the wrong child.
std::string formatSqlDouble(double value);

// Builds a chain of common table expressions, here called stages. Each stage selects from the previous one
// under the alias `p`. Stages are materialized, because SQLite would otherwise recompute a column at every
// use.
class SqlQueryBuilder {
 public:
  SqlQueryBuilder();

  // Adds a column to the current stage.
  void addColumn(const std::string& name, const std::string& expression);

  // Left-joins a table of literal rows, whose columns are column1, column2 and so on, to the current stage.
  // At SQLite's limit on joins this first starts a new stage, in which all columns so far remain available.
  void joinValues(const std::string& alias, const std::vector<std::string>& rows,
                  const std::string& condition);

  // `retainedColumns` is the select list that the stage copies from the previous one.
  void finishStage(const std::string& retainedColumns);

  // Returns the query, which selects the input rows with `resultColumns`, computed from the last stage.
  std::string buildQuery(const std::vector<std::string>& resultColumns) &&;

 private:
  std::string text_;
  std::string previousStage_ = "tabboost_rows";
  std::vector<std::string> columns_;
  std::vector<std::string> joins_;
  size_t stageCount_ = 0;
};

}  // namespace tabboost
