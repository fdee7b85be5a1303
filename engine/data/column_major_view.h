#pragma once

#include <cstddef>

namespace tabboost {

// A view of a [outputCount][stride] array: view[output][row] is values[output * stride + row].
template <class T>
struct ColumnMajorView {
  T* values = nullptr;
  size_t stride = 0;

  T* operator[](size_t output) const { return values + output * stride; }
};

}  // namespace tabboost
