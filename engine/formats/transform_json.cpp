#include "formats/transform_json.h"

#include <charconv>
#include <map>

#include "formats/float32.h"
#include "formats/text_utils.h"
#include "transform/category_lookup.h"
#include "transform/registry.h"

namespace tabboost {
namespace {

// Each member's name is the entry's category keys, separated by spaces.
OrderedJson serializeLookupEntries(const CategoryLookupTransform& lookup) {
  const auto& table = lookup.getTable();
  const size_t keyLength = lookup.getColumns().size();
  OrderedJson::object_t entries;
  entries.reserve(table.values.size());
  for (size_t entry = 0; entry < table.values.size(); entry++) {
    entries.emplace_back(joinElements(std::span(table.keys).subspan(entry * keyLength, keyLength), " "),
                         toJsonNumber(table.values[entry]));
  }
  return entries;
}

CategoryLookupTransform::LookupTable parseLookupTable(const Json& object) {
  std::map<std::vector<uint32_t>, float> sortedEntries;
  for (const auto& [name, value] : parseJsonObject(getJsonMember(object, "table"), "table")) {
    std::vector<uint32_t> key;
    for (size_t offset = 0; offset < name.size(); offset++)
      offset =
          std::from_chars(&name[offset], name.data() + name.size(), key.emplace_back()).ptr - name.data();
    sortedEntries[key] = narrowToFloat32(parseJsonNumber(value, "table"));
  }
  CategoryLookupTransform::LookupTable table;
  table.fallback = narrowToFloat32(parseJsonNumber(getJsonMember(object, "fallback"), "fallback"));
  for (const auto& [key, value] : sortedEntries) {
    table.keys.insert(table.keys.end(), key.begin(), key.end());
    table.values.push_back(value);
  }
  return table;
}

}  // namespace

OrderedJson serializeTransformJson(const FeatureTransform& transform) {
  OrderedJson object;
  object["kind"] = transform.getType().name;
  object["columns"] = transform.getColumns();
  if (const CategoryLookupTransform* lookup = asCategoryLookup(transform)) {
    object["fallback"] = toJsonNumber(lookup->getTable().fallback);
    object["table"] = serializeLookupEntries(*lookup);
  }
  return object;
}

FeatureTransformPtr parseTransformJson(const Json& object, size_t columnCount) {
  const std::string& typeName = parseJsonString(getJsonMember(object, "kind"), "kind");
  const TransformType* type = findTransformType(typeName);
  if (type == nullptr) throwInvalidModel("the recipe has the unknown transform ", quoteForMessage(typeName));
  std::vector<uint32_t> columns;
  for (const Json& column : parseJsonArray(getJsonMember(object, "columns"), "columns"))
    columns.push_back(parseJsonIndex(column, columnCount, "columns"));
  if (*type == kCategoryLookupTransform)
    return std::make_shared<const CategoryLookupTransform>(std::move(columns), parseLookupTable(object));
  return createStatelessTransform(*type, std::move(columns));
}

}  // namespace tabboost
