#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace tabboost {

// An array of trivially copyable values. Unlike std::vector it is uninitialized, aligned to a cache line, and
// padded, so that a SIMD kernel may read or write a full batch past its end.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) { reset(size); }
  Buffer(size_t size, T value) : Buffer(size) { std::uninitialized_fill_n(data(), size + kPadding, value); }

  // Sets the size. The contents are lost if it exceeds the capacity.
  void reset(size_t size) {
    if (!values_ || size > capacity_) {
      if (size > SIZE_MAX / sizeof(T) - kPadding) throw std::bad_alloc();
      values_.reset();
      values_.reset(static_cast<T*>(::operator new((size + kPadding) * sizeof(T), kAlignment)));
      capacity_ = size;
    }
    size_ = size;
  }

  size_t size() const { return values_ ? size_ : 0; }
  bool empty() const { return size() == 0; }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

 private:
  static constexpr size_t kPadding = 64;
  static constexpr std::align_val_t kAlignment{64};
  struct AlignedDeleter {
    void operator()(T* values) const { ::operator delete(values, kAlignment); }
  };
  std::unique_ptr<T, AlignedDeleter> values_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// The element count of a matrix. Throws std::bad_alloc if it overflows size_t, which has 32 bits in Wasm.
inline size_t multiplyChecked(size_t rowCount, size_t columnCount) {
  size_t product = 0;
  if (__builtin_mul_overflow(rowCount, columnCount, &product)) throw std::bad_alloc();
  return product;
}

constexpr size_t ceilDiv(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t roundUp(size_t value, size_t step) { return ceilDiv(value, step) * step; }

}  // namespace tabboost
