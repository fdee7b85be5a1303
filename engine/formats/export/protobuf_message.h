#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tabboost {

// Serializes a Protocol Buffers message, one field at a time.
class ProtobufMessage {
 public:
  ProtobufMessage& addInteger(int fieldNumber, int64_t value) {
    return writeVarint(fieldNumber << 3 | kVarintWireType).writeVarint(static_cast<uint64_t>(value));
  }

  ProtobufMessage& addString(int fieldNumber, std::string_view value) {
    writeVarint(fieldNumber << 3 | kLengthDelimitedWireType).writeVarint(value.size());
    bytes += value;
    return *this;
  }

  ProtobufMessage& addMessage(int fieldNumber, const ProtobufMessage& value) {
    return addString(fieldNumber, value.bytes);
  }

  ProtobufMessage& addPacked(int fieldNumber, const std::vector<float>& values) {
    return addString(fieldNumber,
                     {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }

  ProtobufMessage& addPacked(int fieldNumber, const std::vector<int32_t>& values) {
    ProtobufMessage payload;
    for (const int64_t value : values) payload.writeVarint(static_cast<uint64_t>(value));
    return addMessage(fieldNumber, payload);
  }

  std::string bytes;

 private:
  static constexpr int kVarintWireType = 0;
  static constexpr int kLengthDelimitedWireType = 2;

  ProtobufMessage& writeVarint(uint64_t value) {
    for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
    bytes += static_cast<char>(value);
    return *this;
  }
};

}  // namespace tabboost
