#include "formats/export/sql_transforms.h"

#include <stdexcept>

#include "formats/text_utils.h"
#include "transform/category_lookup.h"
#include "transform/date_parts.h"
#include "transform/zero_as_missing.h"

namespace tabboost {
namespace {

std::string generateSqlDatePart(const std::string& timestamp, char strftimeSpecifier) {
  return concat("CAST(strftime('%", strftimeSpecifier, "', ", timestamp,
                " / 1000.0, 'unixepoch') AS INTEGER)");
}

// Joins a table whose rows are (value, key of the first column, key of the second column, ...).
std::string generateSqlLookup(SqlQueryBuilder& query, const CategoryLookupTransform& lookup,
                              const std::string& alias) {
  const auto& table = lookup.getTable();
  if (table.values.empty()) return formatSqlDouble(table.fallback);
  const size_t keyLength = lookup.getColumns().size();
  std::vector<std::string> rows;
  for (size_t entry = 0; entry < table.values.size(); entry++) {
    rows.push_back(concat('(', formatSqlDouble(table.values[entry]), ',',
                          joinElements(std::span(table.keys).subspan(entry * keyLength, keyLength), ","),
                          ')'));
  }
  size_t tableColumn = 2;
  query.joinValues(alias, rows, joinElements(lookup.getColumns(), " AND ", [&](uint32_t column) {
                     return concat(alias, ".column", tableColumn++, " = p.k", column, " + 1");
                   }));
  return concat("coalesce(", alias, ".column1, ", formatSqlDouble(table.fallback), ')');
}

}  // namespace

std::string generateSqlTransform(SqlQueryBuilder& query, const FeatureTransform& transform,
                                 uint32_t featureIndex) {
  const TransformType& type = transform.getType();
  const uint32_t column = transform.getColumns()[0];
  const std::string cell = concat("p.c", column);
  // Trees read a numeric or date column directly, so this is a categorical column.
  if (transform.isIdentity()) return concat("nullif(p.k", column, ", -1)");
  if (type == kYearTransform) return generateSqlDatePart(cell, 'Y');
  if (type == kMonthTransform) return generateSqlDatePart(cell, 'm');
  if (type == kWeekdayTransform) return concat('(', generateSqlDatePart(cell, 'w'), " + 6) % 7");
  if (type == kHourTransform) return generateSqlDatePart(cell, 'H');
  if (type == kCategoryLookupTransform)
    return generateSqlLookup(query, *asCategoryLookup(transform), concat("lookup", featureIndex));
  if (type == kZeroAsMissingTransform)
    return concat("CASE WHEN abs(", cell, ") > ", formatSqlDouble(kZeroThreshold), " THEN ", cell, " END");
  throw std::logic_error(concat("Transform '", type.name, "' has no SQL implementation."));
}

}  // namespace tabboost
