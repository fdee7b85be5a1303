#include "features/bin_column.h"

#include <algorithm>

namespace tabboost {

BinColumn BinColumn::makeDense(Buffer<uint8_t> bins, uint32_t mostFrequentBin) {
  return makeBundled(std::make_shared<const Buffer<uint8_t>>(std::move(bins)), 0, 256, mostFrequentBin);
}

BinColumn BinColumn::makeSparse(std::vector<uint32_t> rows, std::vector<uint32_t> bins,
                                uint32_t mostFrequentBin) {
  BinColumn column;
  column.rows_ = std::move(rows);
  column.bins_ = std::move(bins);
  column.mostFrequentBin_ = mostFrequentBin;
  return column;
}

BinColumn BinColumn::makeBundled(std::shared_ptr<const Buffer<uint8_t>> bundle, uint32_t offset,
                                 uint32_t binCount, uint32_t mostFrequentBin) {
  BinColumn column;
  column.bytes_ = std::move(bundle);
  column.offset_ = offset;
  column.binCount_ = binCount;
  column.mostFrequentBin_ = mostFrequentBin;
  return column;
}

size_t BinColumn::findFirstEntry(size_t row) const {
  return static_cast<size_t>(std::ranges::lower_bound(rows_, row) - rows_.begin());
}

const uint8_t* BinColumn::readBins(size_t rowBegin, size_t count, uint8_t* scratch) const {
  if (getDenseBins() != nullptr) return getDenseBins() + rowBegin;
  const auto defaultBin = static_cast<uint8_t>(mostFrequentBin_);
  if (bytes_) {
    for (size_t i = 0; i < count; i += Uint8x16::size) {
      const Uint8x16 bins =
          Uint8x16::load_unaligned(bytes_->data() + rowBegin + i) - static_cast<uint8_t>(offset_);
      const auto isInRange = xsimd::min(bins, Uint8x16(static_cast<uint8_t>(binCount_ - 1))) == bins;
      xsimd::select(isInRange, bins, Uint8x16(defaultBin)).store_unaligned(scratch + i);
    }
    return scratch;
  }
  std::fill_n(scratch, count, defaultBin);
  for (size_t entry = findFirstEntry(rowBegin); entry < rows_.size() && rows_[entry] < rowBegin + count;
       entry++) {
    scratch[rows_[entry] - rowBegin] = static_cast<uint8_t>(bins_[entry]);
  }
  return scratch;
}

TABBOOST_KERNEL void BinColumn::gatherBins(std::span<const uint32_t> rows, uint32_t* out) const {
  if (bytes_) {
    const uint8_t* stored = bytes_->data();
    for (size_t i = 0; i < rows.size(); i++) {
      const uint32_t bin = stored[rows[i]] - offset_;
      out[i] = bin < binCount_ ? bin : mostFrequentBin_;
    }
    return;
  }
  auto next = rows_.begin();
  for (size_t i = 0; i < rows.size(); i++) {
    if (next != rows_.end() && *next < rows[i]) {
      // Row indices strictly ascend, which bounds the distance to the match.
      const ptrdiff_t maxDistance = std::min<ptrdiff_t>(rows_.end() - next, rows[i] - *next);
      next = std::lower_bound(next + 1, next + maxDistance, rows[i]);
    }
    const bool stored = next != rows_.end() && *next == rows[i];
    out[i] = stored ? bins_[static_cast<size_t>(next - rows_.begin())] : mostFrequentBin_;
  }
}

}  // namespace tabboost
