#include "formats/data_spec_json.h"

#include <algorithm>

#include "base/model_error.h"
#include "formats/column_format.h"

namespace tabboost {
namespace {

// Overwrites `array`, reusing the allocations of its elements' `name` and `kind`.
void assignColumns(std::span<const ColumnSpec> columns, OrderedJson& array) {
  auto& elements = array.get_ref<OrderedJson::array_t&>();
  elements.resize(columns.size(), OrderedJson{{"name", ""}, {"kind", ""}});
  for (size_t index = 0; index < columns.size(); index++) {
    const ColumnSpec& column = columns[index];
    auto& members = elements[index].get_ref<OrderedJson::object_t&>();
    while (members.size() > 2) members.pop_back();
    members.front().second.get_ref<std::string&>() = column.name;
    members.back().second.get_ref<std::string&>() = kColumnKindNames[static_cast<size_t>(column.kind)];
    // Reallocating the members would copy the categories.
    if (!column.categories.empty()) {
      members.reserve(4);
      members.emplace_back("categories", column.categories);
    }
    if (column.format) members.emplace_back("reading", column.format->json);
  }
}

// Returns the empty `columns` array.
OrderedJson& appendDataSpecWithoutColumns(const DataSpec& dataSpec, OrderedJson& object) {
  object["task"] = getTaskName(dataSpec.task);
  object["targets"] = dataSpec.targetNames;
  object["classes"] = serializeClasses(dataSpec);
  return object["columns"] = OrderedJson::array();
}

ColumnSpec parseColumnSpec(const Json& object, ColumnFormatPool& formatPool) {
  ColumnSpec column{parseJsonString(getJsonMember(object, "name"), "name"),
                    parseJsonEnum<ColumnKind>(getJsonMember(object, "kind"), kColumnKindNames, "kind")};
  if (const Json& categories = getJsonMember(object, "categories"); !categories.is_null())
    column.categories = parseJsonStringArray(categories, "categories");
  if (const Json& formatText = getJsonMember(object, "reading"); !formatText.is_null())
    column.format = formatPool.internFormat(parseJsonString(formatText, "reading"));
  return column;
}

}  // namespace

OrderedJson serializeClasses(const DataSpec& dataSpec) {
  OrderedJson classes = OrderedJson::array();
  for (const std::string& label : dataSpec.classes) classes.emplace_back(Json::parse(label));
  return classes;
}

std::string parseClassLabel(const Json& label) {
  if (!label.is_string() && !label.is_number() && !label.is_boolean())
    throwInvalidModel("a class label has type ", label.type_name(), "; expected string, number or boolean");
  return label.dump();
}

void appendDataSpec(const DataSpec& dataSpec, OrderedJson& object) {
  assignColumns(dataSpec.schema, appendDataSpecWithoutColumns(dataSpec, object));
}

std::string dumpWithDataSpec(const DataSpec& dataSpec, OrderedJson object) {
  constexpr size_t kBatchSize = 256;
  const std::span<const ColumnSpec> schema = dataSpec.schema;
  OrderedJson& batch = appendDataSpecWithoutColumns(dataSpec, object);
  // The elements of each batch go between the brackets of `columns`, which is the last member.
  const std::string envelope = dumpJson(object);
  const size_t insertionOffset = envelope.rfind(']');
  std::string text = envelope.substr(0, insertionOffset);
  for (size_t start = 0; start < schema.size(); start += kBatchSize) {
    assignColumns(schema.subspan(start, std::min(kBatchSize, schema.size() - start)), batch);
    const std::string batchText = dumpJson(batch);
    text.append(start == 0 ? "" : ",").append(batchText, 1, batchText.size() - 2);
  }
  text.append(envelope, insertionOffset);
  return text;
}

DataSpec parseDataSpec(const Json& object) {
  DataSpec dataSpec;
  dataSpec.task = parseJsonEnum<Task>(getJsonMember(object, "task"), kTaskNames, "task");
  dataSpec.targetNames = parseJsonStringArray(getJsonMember(object, "targets"), "targets");
  for (const Json& label : parseJsonArray(getJsonMember(object, "classes"), "classes"))
    dataSpec.classes.push_back(parseClassLabel(label));
  ColumnFormatPool formatPool;
  for (const Json& column : parseJsonArray(getJsonMember(object, "columns"), "columns"))
    dataSpec.schema.push_back(parseColumnSpec(column, formatPool));
  return dataSpec;
}

}  // namespace tabboost
