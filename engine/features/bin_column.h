#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/simd.h"

namespace tabboost {

// The bin index of one feature in every row, stored dense, sparse or in a bundle. The default bin is the most
// frequent bin, or kMissingBin if no value dominates.
class BinColumn {
 public:
  BinColumn() = default;

  // One byte per row.
  static BinColumn makeDense(Buffer<uint8_t> bins, uint32_t mostFrequentBin);
  // Only `rows` (ascending) differ from `mostFrequentBin`. Bin indices may exceed 255.
  static BinColumn makeSparse(std::vector<uint32_t> rows, std::vector<uint32_t> bins,
                              uint32_t mostFrequentBin);
  // Bin b is stored in `bundle` as offset + b. Any byte outside that range means `mostFrequentBin`.
  static BinColumn makeBundled(std::shared_ptr<const Buffer<uint8_t>> bundle, uint32_t offset,
                               uint32_t binCount, uint32_t mostFrequentBin);

  uint32_t getMostFrequentBin() const { return mostFrequentBin_; }
  // Null unless the column is dense.
  const uint8_t* getDenseBins() const { return bytes_ && offset_ == 0 ? bytes_->data() : nullptr; }

  // Returns the bins of `count` rows from `rowBegin`: a view if dense, else decoded into `scratch`.
  const uint8_t* readBins(size_t rowBegin, size_t count, uint8_t* scratch) const;
  // Writes the bins of `rows`, which must be ascending.
  void gatherBins(std::span<const uint32_t> rows, uint32_t* out) const;

  // Calls visit(row, bin), in order, for the rows in [rowBegin, rowEnd) that are not in the default bin.
  template <class Visit>
  void forEachNonDefault(size_t rowBegin, size_t rowEnd, const Visit& visit) const {
    if (!bytes_) {
      for (size_t entry = findFirstEntry(rowBegin); entry < rows_.size() && rows_[entry] < rowEnd; entry++) {
        visit(rows_[entry], bins_[entry]);
      }
      return;
    }
    constexpr size_t kChunkRows = 64;
    std::array<uint8_t, kChunkRows> scratch{};
    const Uint8x16 defaultBins(static_cast<uint8_t>(mostFrequentBin_));
    for (size_t row = rowBegin; row < rowEnd; row += kChunkRows) {
      const uint8_t* bins = offset_ == 0 ? bytes_->data() + row : readBins(row, kChunkRows, scratch.data());
      uint64_t defaultMask = 0;
      for (size_t i = 0; i < kChunkRows; i += Uint8x16::size)
        defaultMask |= toBitmask(Uint8x16::load_unaligned(bins + i) == defaultBins) << i;
      if (rowEnd - row < kChunkRows) defaultMask |= ~uint64_t{0} << (rowEnd - row);
      for (uint64_t remainingMask = ~defaultMask; remainingMask != 0; remainingMask &= remainingMask - 1) {
        const auto entry = static_cast<size_t>(std::countr_zero(remainingMask));
        visit(static_cast<uint32_t>(row + entry), uint32_t{bins[entry]});
      }
    }
  }

 private:
  size_t findFirstEntry(size_t row) const;

  std::shared_ptr<const Buffer<uint8_t>> bytes_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> bins_;
  uint32_t mostFrequentBin_ = 0;
  uint32_t offset_ = 0;
  uint32_t binCount_ = 256;
};

}  // namespace tabboost
