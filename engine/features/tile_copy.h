#pragma once

#include <cstdint>
#include <span>

#include "data/table.h"

namespace tabboost {

// Copies `rows` of columns[0] to `out` or, if possible, of the first four columns to buffers `outStride`
// apart. Returns the number of columns copied. T is float or double.
template <class T>
size_t copyToTile(const Table& table, std::span<const uint32_t> columns, std::span<const uint32_t> rows,
                  T* out, size_t outStride);

}  // namespace tabboost
