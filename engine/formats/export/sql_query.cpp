#include "formats/export/sql_query.h"

#include "formats/json.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

constexpr std::string_view kSqlPreamble =
    R"sql(-- A model trained by tabboost, as one query for SQLite 3.38 or later with its math functions.
-- It selects from the table or view named input, and returns its rows with the predictions appended.
-- NULL, '' and unseen categories are missing values. Dates are ISO 8601 strings, or milliseconds since the
-- Unix epoch.
-- Each stage selects from the previous one, p. Column cN is the parsed cell of column N, kN its category code,
-- fN is derived feature N, sN is raw score N, and oN is output N after the inverse link function.
WITH tabboost_rows AS MATERIALIZED (SELECT row_number() OVER () AS tabboost_row, * FROM input))sql";

// SQLite's limit is 64 tables in a join.
constexpr size_t kMaxSqlJoins = 48;

}  // namespace

std::string quoteSql(std::string_view text, char quote) {
  if (text.find('\0') != std::string_view::npos) {
    throwError(ErrorCode::Unsupported, "SQL cannot represent the NUL character in ", quoteForMessage(text),
               ". Rename it in the data.");
  }
  std::string literal(1, quote);
  for (const char character : text) literal.append(character == quote ? 2 : 1, character);
  return literal + quote;
}

std::string formatSqlDouble(double value) {
  std::array<char, 32> buffer{};
  char* const start = buffer.data();
  return {start, std::to_chars(start, start + buffer.size(), value, std::chars_format::general, 19).ptr};
}

SqlQueryBuilder::SqlQueryBuilder() : text_(kSqlPreamble) {}

void SqlQueryBuilder::addColumn(const std::string& name, const std::string& expression) {
  columns_.push_back(concat(expression, " AS ", name));
}

void SqlQueryBuilder::joinValues(const std::string& alias, const std::vector<std::string>& rows,
                                 const std::string& condition) {
  if (joins_.size() >= kMaxSqlJoins) finishStage("p.*");
  text_ += concat(",\ntabboost_", alias, " AS MATERIALIZED (VALUES ", joinElements(rows, ","), ')');
  joins_.push_back(concat("\n  LEFT JOIN tabboost_", alias, ' ', alias, " ON ", condition));
}

void SqlQueryBuilder::finishStage(const std::string& retainedColumns) {
  columns_.insert(columns_.begin(), retainedColumns);
  const std::string stage = concat("tabboost_stage", ++stageCount_);
  text_ += concat(",\n", stage, " AS MATERIALIZED (SELECT\n  ", joinElements(columns_, ",\n  "), "\n  FROM ",
                  previousStage_, " p", joinElements(joins_, ""), ')');
  previousStage_ = stage;
  columns_.clear();
  joins_.clear();
}

std::string SqlQueryBuilder::buildQuery(const std::vector<std::string>& resultColumns) && {
  text_ += concat("\nSELECT r.*,\n  ", joinElements(resultColumns, ",\n  "), "\nFROM tabboost_rows r JOIN ",
                  previousStage_, " p ON p.tabboost_row = r.tabboost_row ORDER BY r.tabboost_row;\n");
  return std::move(text_);
}

}  // namespace tabboost
