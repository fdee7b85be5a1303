#pragma once

// The primitives of the binary model format: little-endian values, LEB128 varints and length-prefixed
// vectors.

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "base/model_error.h"

namespace tabboost {

static_assert(std::endian::native == std::endian::little);

class BinaryWriter {
 public:
  void writeVarint(size_t value) {
    constexpr size_t kMaxVarintBytes = 10;
    char* cursor = reserveBytes(kMaxVarintBytes);
    for (; value >= 128; value >>= 7) *cursor++ = static_cast<char>(value | 128);
    *cursor++ = static_cast<char>(value);
    size_ = cursor - bytes_.data();
  }

  template <class T>
  void writeValue(T value) {
    std::memcpy(reserveBytes(sizeof(T)), &value, sizeof(T));
    size_ += sizeof(T);
  }

  // Integer elements are written as varints.
  template <class T>
  void writeVector(const std::vector<T>& values) {
    writeVarint(values.size());
    if constexpr (std::is_integral_v<T>) {
      for (const T value : values) writeVarint(value);
    } else if (!values.empty()) {
      std::memcpy(reserveBytes(values.size() * sizeof(T)), values.data(), values.size() * sizeof(T));
      size_ += values.size() * sizeof(T);
    }
  }

  std::string releaseBytes() && {
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  char* reserveBytes(size_t byteCount) {
    if (byteCount > bytes_.size() - size_) [[unlikely]] {
      bytes_.resize(2 * size_ + byteCount);
    }
    return bytes_.data() + size_;
  }

  std::string bytes_;
  size_t size_ = 0;
};

// Reads untrusted bytes. Throws InvalidModel instead of reading past their end.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : remaining_(bytes) {}

  size_t getRemainingSize() const { return remaining_.size(); }

  uint32_t readVarint() {
    constexpr size_t kMaxVarintBytes = 5;
    uint32_t value = 0;
    for (size_t index = 0; index < kMaxVarintBytes && index < remaining_.size(); index++) {
      const auto byte = static_cast<uint8_t>(remaining_[index]);
      value |= (byte & 127U) << 7 * index;
      if (byte >= 128) continue;
      remaining_.remove_prefix(index + 1);
      return value;
    }
    if (remaining_.size() < kMaxVarintBytes) throwTruncated();
    throwInvalidModel("a varint is longer than ", kMaxVarintBytes, " bytes");
  }

  template <class T>
  T readValue() {
    T value;
    std::memcpy(&value, readBytes(sizeof(T)), sizeof(T));
    return value;
  }

  // Bounded by the remaining size, so that a small file cannot cause a large allocation.
  size_t readLength(size_t minBytesPerElement) {
    const size_t length = readVarint();
    if (length > remaining_.size() / minBytesPerElement) {
      throwInvalidModel("a list of length ", length, " exceeds the remaining ", remaining_.size(), " bytes");
    }
    return length;
  }

  // Reads one byte as a value in [0, maxValue].
  template <class Enum>
  Enum readEnum(Enum maxValue, const char* fieldName) {
    const auto value = readValue<uint8_t>();
    checkModel(value <= static_cast<uint8_t>(maxValue), "field '", fieldName, "' has unknown value ", value);
    return static_cast<Enum>(value);
  }

  template <class T>
  std::vector<T> readVector() {
    std::vector<T> values(readLength(std::is_integral_v<T> ? 1 : sizeof(T)));
    if constexpr (std::is_integral_v<T>) {
      for (T& value : values) value = readVarint();
    } else if (!values.empty()) {
      std::memcpy(values.data(), readBytes(values.size() * sizeof(T)), values.size() * sizeof(T));
    }
    return values;
  }

 private:
  [[noreturn]] static void throwTruncated() { throwInvalidModel("the binary data is truncated"); }

  const char* readBytes(size_t byteCount) {
    if (byteCount > remaining_.size()) throwTruncated();
    const char* bytes = remaining_.data();
    remaining_.remove_prefix(byteCount);
    return bytes;
  }

  std::string_view remaining_;
};

}  // namespace tabboost
