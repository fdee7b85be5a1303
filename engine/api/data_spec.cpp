#include "api/data_spec.h"

#include <algorithm>

#include "formats/column_format.h"

namespace tabboost::api {

DataSpec createUnnamedDataSpec(const DataShape& shape) {
  DataSpec dataSpec;
  dataSpec.task = shape.task;
  dataSpec.classes.resize(shape.classCount);
  dataSpec.schema.resize(shape.kindIndices.size());
  for (size_t column = 0; column < dataSpec.schema.size(); column++) {
    dataSpec.schema[column].kind = shape.kinds.at(shape.kindIndices[column]);
    dataSpec.schema[column].categories.resize(shape.categoryCounts.at(column));
  }
  return dataSpec;
}

DataSpec createDataSpec(const DataShape& shape, size_t targetCount, const PackedStrings& strings) {
  size_t stringIndex = 0;
  const auto readString = [&] {
    const size_t begin = stringIndex == 0 ? 0 : strings.ends[stringIndex - 1];
    return strings.bytes.bytes.substr(begin, strings.ends.at(stringIndex++) - begin);
  };
  DataSpec dataSpec = createUnnamedDataSpec(shape);
  dataSpec.targetNames.resize(targetCount);
  std::ranges::generate(dataSpec.classes, readString);
  std::ranges::generate(dataSpec.targetNames, readString);
  ColumnFormatPool formats;
  for (ColumnSpec& column : dataSpec.schema) {
    column.name = readString();
    column.format = formats.internFormat(readString());
    std::ranges::generate(column.categories, readString);
  }
  return dataSpec;
}

}  // namespace tabboost::api
