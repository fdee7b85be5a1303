#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/table.h"
#include "text/dictionary.h"
#include "text/plain_number.h"
#include "text/tokenizer.h"

namespace tabboost {

// The position and shape of a table within delimited text.
struct TextLayout {
  // Records above the first row of data.
  size_t skippedRecordCount = 0;
  size_t columnCount = 0;
  // The minimum cell count of a well-formed row. Further columns are unnamed and may be trailing delimiters.
  size_t expectedColumnCount = 0;
  // A record equal to this header is skipped.
  std::vector<std::string> header;
  bool allowsComments = true;
};

// Short and Long records are kept as rows; the other kinds are skipped.
struct MalformedRecord {
  enum Kind : uint8_t { Blank, Comment, Header, Short, Long };

  uint32_t kind = Blank;
  // The record's row index in the batch or, if it is skipped, that of the next row.
  uint32_t row = 0;
  uint32_t line = 0;
  uint32_t cellCount = 0;
};

// Converts records to column-major batches. Each cell becomes a type tag and a number or dictionary code.
class ColumnReader {
 public:
  explicit ColumnReader(TextLayout layout);

  // Replaces the batch. Returns ScanStatus::Record if the batch is full, else the tokenizer's status.
  ScanStatus readBatch(Tokenizer& tokenizer);

  size_t getRowCount() const { return rowCount_; }
  std::span<const double> getValues(size_t column) const { return {&values_[column * stride_], rowCount_}; }
  std::span<const uint8_t> getTypeTags(size_t column) const {
    return {&typeTags_[column * stride_], rowCount_};
  }
  // The smallest type that holds the batch's values exactly.
  ValueType getNarrowestType(size_t column) const;
  bool hasOnlyPlainTags(size_t column) const;
  // The strings that this batch added to the column's dictionary, as in Dictionary::getNewBytes.
  std::span<const char> getNewDictionaryBytes(size_t column) const {
    return dictionaries_[column].getNewBytes();
  }
  std::span<const uint32_t> getNewDictionaryEnds(size_t column) const {
    return dictionaries_[column].getNewEndOffsets();
  }
  std::span<const MalformedRecord> getMalformedRecords() const { return malformedRecords_; }

 private:
  void processRecord(std::span<const Cell> cells, uint32_t line);
  void storeRow(std::span<const Cell> cells);
  PlainNumber parseTextCell(size_t column, Cell cell);
  bool isComment(std::span<const Cell> cells) const;
  bool isRepeatedHeader(std::span<const Cell> cells) const;

  TextLayout layout_;
  // The row capacity of a batch, which is also the offset between columns.
  size_t stride_;
  size_t rowCount_ = 0;
  std::vector<double> values_;
  std::vector<uint8_t> typeTags_;
  std::vector<Dictionary> dictionaries_;
  std::vector<MalformedRecord> malformedRecords_;
  std::vector<char> unescaped_;
};

}  // namespace tabboost
