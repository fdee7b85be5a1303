#pragma once

// Builds the features (Table) and the labels (MetaInfo) of a dataset from a host's arrays.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "data/labeled_dataset.h"

namespace tabboost::api {

// A row-major matrix or, with `rowStarts` and `indices`, compressed sparse rows (CSR).
struct FeatureMatrix {
  size_t rowCount = 0;
  std::vector<double> values;
  std::optional<std::vector<uint32_t>> rowStarts;
  std::optional<std::vector<uint32_t>> indices;
};

Table createTable(FeatureMatrix&& matrix, size_t columnCount);

// Throws InvalidData unless `metaInfo` has targets, and any optional arrays, for `rowCount` rows.
void validateMetaInfo(const MetaInfo& metaInfo, size_t rowCount);

// Engine memory that a host writes its arrays into, so that large data is copied only once. The functions
// below take ownership of it.
class DataBuffer {
 public:
  explicit DataBuffer(size_t byteCount) : storage_(std::make_shared<Buffer<uint8_t>>(byteCount)) {}

  std::span<uint8_t> getBytes() const { return {storage_->data(), storage_->size()}; }
  const std::shared_ptr<Buffer<uint8_t>>& getStorage() const { return storage_; }

  // Takes the page faults of new memory on the thread pool, while the host's own thread fills the buffer.
  void prefaultPages() const;

 private:
  std::shared_ptr<Buffer<uint8_t>> storage_;
};

// An array in a DataBuffer.
struct ArrayRange {
  // In bytes, and a multiple of elementSize.
  size_t offset = 0;
  // In elements.
  size_t length = 0;
  // In bytes. Feature values are uint8_t (1), float (4) or double (8).
  size_t elementSize = sizeof(double);
};

// The arrays of a MetaInfo, each with the element type and layout that it has there.
struct MetaInfoRanges {
  ArrayRange targets;
  std::optional<ArrayRange> weights;
  std::optional<ArrayRange> offsets;
  std::optional<ArrayRange> groups;
  std::optional<ArrayRange> times;
  std::optional<ArrayRange> identifiers;
};

Table createColumnMajorTable(DataBuffer&& buffer, const std::vector<ArrayRange>& columns, size_t rowCount);
Table createRowMajorTable(DataBuffer&& buffer, const ArrayRange& values, size_t rowCount, size_t columnCount);
// From CSR arrays. `rowStarts` and `indices` hold uint32_t.
Table createSparseTable(DataBuffer&& buffer, const ArrayRange& rowStarts, const ArrayRange& indices,
                        const ArrayRange& values, size_t columnCount);
MetaInfo createMetaInfo(DataBuffer&& buffer, const MetaInfoRanges& ranges, size_t rowCount);

}  // namespace tabboost::api
