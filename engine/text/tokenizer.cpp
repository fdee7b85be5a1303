#include "text/tokenizer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/simd.h"

namespace tabboost {
namespace {

constexpr size_t kPadding = Uint8x16::size + 1;

// Returns the first position at or after `cursor` that holds `target`, CR or LF.
const char* findByteOrLineEnd(const char* cursor, char target) {
  for (;; cursor += Uint8x16::size) {
    const auto bytes = Uint8x16::load_unaligned(reinterpret_cast<const uint8_t*>(cursor));
    const auto matches = (bytes == Uint8x16(static_cast<uint8_t>(target))) | (bytes == Uint8x16('\n')) |
                         (bytes == Uint8x16('\r'));
    if (const auto mask = static_cast<uint32_t>(matches.mask())) return cursor + std::countr_zero(mask);
  }
}

const char* skipSpaces(const char* cursor) {
  while (*cursor == ' ') ++cursor;
  return cursor;
}

bool isLineEnd(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

std::span<char> Tokenizer::reserveInput(size_t byteCount) {
  const size_t unreadByteCount = getUnreadByteCount();
  if (unreadByteCount > 0) std::memmove(buffer_.data(), buffer_.data() + position_, unreadByteCount);
  position_ = 0;
  size_ = unreadByteCount + byteCount;
  if (buffer_.size() < size_ + kPadding) buffer_.resize(size_ + kPadding);
  std::fill_n(buffer_.data() + size_, kPadding, '\n');
  return {buffer_.data() + unreadByteCount, byteCount};
}

// `cursor` points at the opening quote. Advances it to the end of the cell, or leaves it if the quote is a
// literal.
ScanStatus Tokenizer::scanQuotedCell(const char*& cursor, Cell& cell, uint32_t& lineBreaks) const {
  const char* const end = buffer_.data() + size_;
  const char* const first = cursor + 1;
  const char* position = first;
  uint32_t cellLineBreaks = 0;
  bool hasEscapedQuotes = false;
  for (;; ++position) {
    position = findByteOrLineEnd(position, '"');
    // A multi-line cell is too long only if its quote closes, so the search uses a larger limit.
    if (static_cast<size_t>(position - first) > (cellLineBreaks > 0 ? kMaxRecordBytes / 2 : kMaxCellBytes))
      return cellLineBreaks > 0 ? ScanStatus::UnclosedQuote : ScanStatus::CellTooLong;
    if (position >= end) return isClosed_ ? ScanStatus::UnclosedQuote : ScanStatus::NeedsInput;
    if (*position != '"') {
      cellLineBreaks += *position == '\n' && position[-1] == '\r' ? 0 : 1;
    } else if (position[1] == '"') {
      hasEscapedQuotes = true;
      ++position;
    } else {
      break;
    }
  }
  const char* const after = delimiter_ == ' ' ? position + 1 : skipSpaces(position + 1);
  // A quote that is followed by more text does not close the cell: it opens another cell or is a literal.
  if (*after != delimiter_ && !isLineEnd(*after))
    return cellLineBreaks > 0 ? ScanStatus::UnclosedQuote : ScanStatus::Record;
  if (static_cast<size_t>(position - first) > kMaxCellBytes) return ScanStatus::CellTooLong;
  cell = {{first, static_cast<size_t>(position - first)}, true, hasEscapedQuotes};
  lineBreaks += cellLineBreaks;
  cursor = after;
  return ScanStatus::Record;
}

TABBOOST_KERNEL ScanStatus Tokenizer::readRecord() {
  line_ = nextLine_;
  if (position_ == size_) return isClosed_ ? ScanStatus::End : ScanStatus::NeedsInput;
  const char* const start = buffer_.data() + position_;
  const char* const end = buffer_.data() + size_;
  const char delimiter = delimiter_;
  const char* cursor = start;
  uint32_t lineBreaks = 0;
  size_t count = 0;
  for (;; ++cursor) {
    if (count == cells_.size()) cells_.resize(2 * count + 16);
    Cell& cell = cells_[count++];
    const char* cellStart = skipSpaces(cursor);
    if (delimiter == ' ') cursor = cellStart;
    cell.isQuoted = false;
    if (*cellStart == '"') {
      const ScanStatus status = scanQuotedCell(cellStart, cell, lineBreaks);
      if (status == ScanStatus::NeedsInput)
        return getUnreadByteCount() > kMaxRecordBytes ? ScanStatus::RecordTooLong : status;
      if (status != ScanStatus::Record) {
        line_ += lineBreaks;
        return status;
      }
    }
    if (cell.isQuoted) {
      cursor = cellStart;
    } else {
      const char* const cellEnd = findByteOrLineEnd(cursor, delimiter);
      cell = {{cursor, static_cast<size_t>(cellEnd - cursor)}};
      cursor = cellEnd;
      if (cell.text.size() > kMaxCellBytes) return ScanStatus::CellTooLong;
    }
    if (*cursor != delimiter) break;
    if (count > kMaxCellsPerRecord) return ScanStatus::RecordTooLong;
  }
  if (static_cast<size_t>(cursor - start) > kMaxRecordBytes) return ScanStatus::RecordTooLong;
  // A CR at the end of the buffer may be the first byte of a CRLF.
  if (!isClosed_ && cursor + (*cursor == '\r' ? 1 : 0) >= end) return ScanStatus::NeedsInput;
  cursor += cursor[0] == '\r' && cursor[1] == '\n' ? 2 : 1;
  position_ = std::min(size_, static_cast<size_t>(cursor - buffer_.data()));
  cellCount_ = count;
  nextLine_ += lineBreaks + 1;
  return ScanStatus::Record;
}

std::vector<std::string> Tokenizer::getUnescapedCells() const {
  std::vector<std::string> texts;
  std::vector<char> bytes;
  for (const Cell& cell : getCells()) {
    bytes.clear();
    appendUnescaped(cell, bytes);
    texts.emplace_back(bytes.begin(), bytes.end());
  }
  return texts;
}

void appendUnescaped(const Cell& cell, std::vector<char>& out) {
  for (size_t index = 0; index < cell.text.size(); ++index) {
    out.push_back(cell.text[index]);
    if (cell.hasEscapedQuotes && cell.text[index] == '"') ++index;
  }
}

}  // namespace tabboost
