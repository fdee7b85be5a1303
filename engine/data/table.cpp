#include "data/table.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/buffer.h"
#include "base/error.h"
#include "base/simd.h"

namespace tabboost {
namespace {

size_t findFirstEntry(const Column& column, size_t row) {
  return static_cast<size_t>(std::ranges::lower_bound(column.rowIndices, row) - column.rowIndices.begin());
}

// Compressed sparse column (CSC) storage. `values` holds the raw bytes of the column's ValueType.
struct CscMatrix {
  Buffer<uint32_t> rowIndices;
  Buffer<uint8_t> values;
  std::vector<uint32_t> columnStarts;
};

// Copies the CSR entries of columns [columnBegin, columnEnd) to their CSC positions.
template <class T>
TABBOOST_KERNEL void scatterCsrToCsc(std::span<const uint32_t> rowStarts, const uint32_t* indices,
                                     const T* values, size_t columnBegin, size_t columnEnd, CscMatrix& out) {
  const uint32_t* starts = out.columnStarts.data() + columnBegin;
  std::vector<uint32_t> ends(starts, starts + (columnEnd - columnBegin));
  uint32_t* next = ends.data();
  uint32_t* rows = out.rowIndices.data();
  T* typedValues = reinterpret_cast<T*>(out.values.data());
  for (uint32_t row = 0; row + 1 < rowStarts.size(); row++) {
    for (size_t entry = rowStarts[row], end = rowStarts[row + 1]; entry < end; entry++) {
      const size_t column = indices[entry] - columnBegin;
      if (column >= columnEnd - columnBegin) continue;
      const uint32_t destination = next[column]++;
      if (destination > starts[column] && rows[destination - 1] == row) {
        throwError(ErrorCode::InvalidData, "Row ", row + 1, " of the sparse matrix holds column index ",
                   indices[entry], " twice.");
      }
      rows[destination] = row;
      typedValues[destination] = values[entry];
    }
  }
}

}  // namespace

Column Column::fromValues(std::vector<double> values) {
  const auto owned = std::make_shared<const std::vector<double>>(std::move(values));
  Column column;
  column.values = owned->data();
  column.owner = owned;
  return column;
}

void Column::readRows(size_t firstRow, std::span<double> out) const {
  visitValues([&](const auto* typedValues) {
    if (!isSparse) {
      for (size_t i = 0; i < out.size(); i++) out[i] = clampToFinite(typedValues[(firstRow + i) * stride]);
      return;
    }
    std::ranges::fill(out, 0.0);
    const size_t end = findFirstEntry(*this, firstRow + out.size());
    for (size_t entry = findFirstEntry(*this, firstRow); entry < end; entry++) {
      out[rowIndices[entry] - firstRow] = clampToFinite(typedValues[entry]);
    }
  });
}

void Column::gatherRows(std::span<const uint32_t> rows, double* out) const {
  visitValues([&](const auto* typedValues) {
    for (size_t i = 0; i < rows.size(); i++) {
      if (isSparse) {
        const size_t entry = findFirstEntry(*this, rows[i]);
        out[i] = entry < rowIndices.size() && rowIndices[entry] == rows[i] ? clampToFinite(typedValues[entry])
                                                                           : 0.0;
      } else {
        out[i] = clampToFinite(typedValues[rows[i] * stride]);
      }
    }
  });
}

Table Table::fromMatrix(ValueType type, const std::shared_ptr<const void>& values, size_t rowCount,
                        size_t columnCount) {
  Column column;
  column.type = type;
  column.values = values.get();
  column.stride = columnCount;
  column.owner = values;
  Table table{rowCount, {}};
  table.columns.reserve(columnCount);
  for (size_t index = 0; index < columnCount; index++) {
    table.columns.push_back(column);
    column.values =
        column.visitValues([](const auto* typedValues) -> const void* { return typedValues + 1; });
  }
  return table;
}

Table Table::fromSparseRows(std::span<const uint32_t> rowStarts, std::span<const uint32_t> indices,
                            const Column& values, size_t columnCount, ThreadPool& pool) {
  if (rowStarts.empty() || rowStarts.front() != 0 || rowStarts.back() != indices.size() ||
      !std::ranges::is_sorted(rowStarts)) {
    throwError(ErrorCode::InvalidData, "The row starts of a sparse matrix must ascend from 0 to its ",
               indices.size(), " stored values.");
  }
  const auto storage = std::make_shared<CscMatrix>();
  std::vector<uint32_t>& starts = storage->columnStarts;
  starts.resize(columnCount + 1);
  for (const uint32_t index : indices) {
    if (index >= columnCount) {
      throwError(ErrorCode::InvalidData, "A sparse matrix of ", columnCount, " columns holds column index ",
                 index, ".");
    }
    starts[index + 1]++;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const size_t valueBytes = values.visitValues([](const auto* typedValues) { return sizeof *typedValues; });
  storage->rowIndices.reset(indices.size());
  storage->values.reset(multiplyChecked(indices.size(), valueBytes));
  // Scanning an index costs much less than scattering an entry, so each task scans all rows for its own
  // columns.
  const size_t taskCount = std::min(pool.getConcurrency(), ceilDiv(indices.size(), 16'384));
  const auto getFirstColumn = [&](size_t task) {
    const size_t entry = task == taskCount ? indices.size() : indices.size() / taskCount * task;
    return static_cast<size_t>(std::ranges::lower_bound(starts, entry) - starts.begin());
  };
  pool.parallelFor(taskCount, [&](size_t task, size_t) {
    values.visitValues([&](const auto* typedValues) {
      scatterCsrToCsc(rowStarts, indices.data(), typedValues, getFirstColumn(task), getFirstColumn(task + 1),
                      *storage);
    });
  });
  Table table{rowStarts.size() - 1, std::vector<Column>(columnCount)};
  for (size_t index = 0; index < columnCount; index++) {
    Column& column = table.columns[index];
    column.type = values.type;
    column.values = storage->values.data() + starts[index] * valueBytes;
    column.isSparse = true;
    column.rowIndices = {storage->rowIndices.data() + starts[index], starts[index + 1] - starts[index]};
    column.owner = storage;
  }
  return table;
}

}  // namespace tabboost
