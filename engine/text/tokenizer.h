#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tabboost {

struct Cell {
  // Excludes the enclosing quotes.
  std::string_view text;
  bool isQuoted = false;
  // Whether `text` contains doubled quotes.
  bool hasEscapedQuotes = false;
};

enum class ScanStatus : uint8_t { Record, NeedsInput, End, UnclosedQuote, CellTooLong, RecordTooLong };
inline constexpr std::array<std::string_view, 6> kScanStatusNames{
    "record", "needsInput", "end", "unclosedQuote", "cellTooLong", "recordTooLong"};

// A streaming CSV tokenizer that accepts chunks of any size. It follows RFC 4180, and also accepts CR, LF or
// CRLF, spaces around quotes, and quotes inside an unquoted cell. If the delimiter is a space, consecutive
// spaces count as one.
class Tokenizer {
 public:
  static constexpr size_t kMaxCellBytes = 4'000'000;
  static constexpr size_t kMaxRecordBytes = 32'000'000;
  static constexpr size_t kMaxCellsPerRecord = 1'000'000;

  explicit Tokenizer(char delimiter) : delimiter_(delimiter) {}

  // Returns a buffer of `byteCount` bytes for the caller to fill with the next chunk. Invalidates getCells().
  std::span<char> reserveInput(size_t byteCount);
  void closeInput() { isClosed_ = true; }

  ScanStatus readRecord();
  std::span<const Cell> getCells() const { return {cells_.data(), cellCount_}; }
  // Copies the cells of the current record, replacing each doubled quote with one.
  std::vector<std::string> getUnescapedCells() const;
  // The 1-based line on which the current record or error starts.
  uint32_t getLineNumber() const { return line_; }

 private:
  size_t getUnreadByteCount() const { return size_ - position_; }
  ScanStatus scanQuotedCell(const char*& cursor, Cell& cell, uint32_t& lineBreaks) const;

  char delimiter_;
  // Padded with sentinel line feeds, so that scans need no bounds check.
  std::vector<char> buffer_;
  size_t size_ = 0;
  size_t position_ = 0;
  bool isClosed_ = false;
  std::vector<Cell> cells_;
  size_t cellCount_ = 0;
  uint32_t line_ = 1;
  uint32_t nextLine_ = 1;
};

// Appends the cell's text, replacing each doubled quote with one.
void appendUnescaped(const Cell& cell, std::vector<char>& out);

}  // namespace tabboost
