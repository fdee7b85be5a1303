#include "api/dataset.h"

#include <algorithm>

#include "api/threads.h"
#include "base/error.h"

namespace tabboost::api {
namespace {

void requireLength(const char* name, size_t length, size_t expectedLength) {
  if (length != expectedLength)
    throwError(ErrorCode::InvalidData, "'", name, "' has length ", length, "; expected ", expectedLength,
               ".");
}

const uint8_t* getRangeStart(const DataBuffer& buffer, const ArrayRange& range, size_t elementSize) {
  const std::span<const uint8_t> bytes = buffer.getBytes();
  const bool isValid = range.elementSize == elementSize && range.offset % elementSize == 0 &&
                       range.offset <= bytes.size() &&
                       range.length <= (bytes.size() - range.offset) / elementSize;
  if (!isValid) {
    throwError(ErrorCode::InvalidData, "The array with offset ", range.offset, ", length ", range.length,
               " and elementSize ", range.elementSize,
               " is misaligned, has the wrong type, or exceeds its buffer (", bytes.size(), " bytes).");
  }
  return bytes.data() + range.offset;
}

template <class T>
std::span<const T> getValues(const DataBuffer& buffer, const ArrayRange& range) {
  return {reinterpret_cast<const T*>(getRangeStart(buffer, range, sizeof(T))), range.length};
}

template <class T>
std::vector<T> copyValues(const DataBuffer& buffer, const std::optional<ArrayRange>& range) {
  if (!range) return {};
  const std::span<const T> values = getValues<T>(buffer, *range);
  return {values.begin(), values.end()};
}

// The column shares ownership of the buffer's storage.
Column createColumn(const DataBuffer& buffer, const ArrayRange& range) {
  const auto createTypedColumn = [&](ValueType type, size_t elementSize) {
    return Column{
        .type = type, .values = getRangeStart(buffer, range, elementSize), .owner = buffer.getStorage()};
  };
  if (range.elementSize == sizeof(uint8_t)) return createTypedColumn(ValueType::UInt8, sizeof(uint8_t));
  if (range.elementSize == sizeof(float)) return createTypedColumn(ValueType::Float32, sizeof(float));
  return createTypedColumn(ValueType::Float64, sizeof(double));
}

Table createDenseTable(const Column& values, size_t valueCount, size_t rowCount, size_t columnCount) {
  requireLength("values", valueCount, multiplyChecked(rowCount, columnCount));
  return Table::fromMatrix(values.type, {values.owner, values.values}, rowCount, columnCount);
}

}  // namespace

Table createTable(FeatureMatrix&& matrix, size_t columnCount) {
  const size_t valueCount = matrix.values.size();
  const Column values = Column::fromValues(std::move(matrix.values));
  if (!matrix.rowStarts || !matrix.indices)
    return createDenseTable(values, valueCount, matrix.rowCount, columnCount);
  requireLength("values", valueCount, matrix.indices->size());
  return Table::fromSparseRows(*matrix.rowStarts, *matrix.indices, values, columnCount, getThreadPool());
}

void validateMetaInfo(const MetaInfo& metaInfo, size_t rowCount) {
  requireLength("labels", metaInfo.rowCount, rowCount);
  requireLength("targets", metaInfo.targets.size(),
                std::max<size_t>(metaInfo.getTargetCount(), 1) * rowCount);
  const auto requireOptionalLength = [rowCount](const char* name, size_t length) {
    if (length > 0) requireLength(name, length, rowCount);
  };
  requireOptionalLength("weights", metaInfo.weights.size());
  requireOptionalLength("offsets", metaInfo.offsets.size());
  requireOptionalLength("groups", metaInfo.groups.size());
  requireOptionalLength("times", metaInfo.times.size());
}

// The host writes from the start of the buffer, so this works from the end. A compare-and-swap of zero for
// zero is a write that cannot overwrite the host's.
void DataBuffer::prefaultPages() const {
  constexpr size_t kPageSize = 4096;
  constexpr size_t kBlockSize = 512 * kPageSize;
  const std::span<uint8_t> bytes = getBytes();
  getThreadPool().parallelForBlocks(bytes.size(), kBlockSize,
                                    [&](size_t begin, size_t end, size_t /*worker*/) {
                                      for (size_t offset = begin; offset < end; offset += kPageSize)
                                        __sync_bool_compare_and_swap(&bytes[bytes.size() - 1 - offset], 0, 0);
                                    });
}

Table createColumnMajorTable(DataBuffer&& buffer, const std::vector<ArrayRange>& columns, size_t rowCount) {
  const DataBuffer source = std::move(buffer);
  Table table{rowCount, {}};
  for (const ArrayRange& column : columns) {
    requireLength("column", column.length, rowCount);
    table.columns.push_back(createColumn(source, column));
  }
  return table;
}

Table createRowMajorTable(DataBuffer&& buffer, const ArrayRange& values, size_t rowCount,
                          size_t columnCount) {
  const DataBuffer source = std::move(buffer);
  return createDenseTable(createColumn(source, values), values.length, rowCount, columnCount);
}

Table createSparseTable(DataBuffer&& buffer, const ArrayRange& rowStarts, const ArrayRange& indices,
                        const ArrayRange& values, size_t columnCount) {
  const DataBuffer source = std::move(buffer);
  requireLength("values", values.length, indices.length);
  return Table::fromSparseRows(getValues<uint32_t>(source, rowStarts), getValues<uint32_t>(source, indices),
                               createColumn(source, values), columnCount, getThreadPool());
}

MetaInfo createMetaInfo(DataBuffer&& buffer, const MetaInfoRanges& ranges, size_t rowCount) {
  const DataBuffer source = std::move(buffer);
  return {.rowCount = rowCount,
          .targets = copyValues<double>(source, ranges.targets),
          .weights = copyValues<float>(source, ranges.weights),
          .offsets = copyValues<double>(source, ranges.offsets),
          .groups = copyValues<uint32_t>(source, ranges.groups),
          .times = copyValues<double>(source, ranges.times),
          .identifiers = copyValues<uint32_t>(source, ranges.identifiers)};
}

}  // namespace tabboost::api
