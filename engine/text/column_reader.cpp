#include "text/column_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/simd.h"
#include "text/plain_date.h"

namespace tabboost {
namespace {

// A batch fits in the cache, and is large enough to amortize the per-column call from the host.
constexpr size_t kBatchCells = 65'536;
constexpr size_t kMinBatchRows = 64;

bool isPadding(char byte) { return byte == ' ' || byte == '\t'; }

std::string_view trimPadding(std::string_view text) {
  while (!text.empty() && isPadding(text.front())) text.remove_prefix(1);
  while (!text.empty() && isPadding(text.back())) text.remove_suffix(1);
  return text;
}

// Returns the index of the last non-empty cell plus 1. A lone 0x1A is the DOS end-of-file marker.
size_t countCellsToLastNonEmpty(std::span<const Cell> cells) {
  if (cells.size() == 1 && cells[0].text == "\x1a") return 0;
  size_t usedCellCount = cells.size();
  while (usedCellCount > 0 && trimPadding(cells[usedCellCount - 1].text).empty()) --usedCellCount;
  return usedCellCount;
}

}  // namespace

// An odd stride avoids cache set conflicts between columns.
ColumnReader::ColumnReader(TextLayout layout)
    : layout_(std::move(layout)),
      stride_(std::max(kMinBatchRows, kBatchCells / std::max<size_t>(1, layout_.columnCount)) | 1U),
      values_(stride_ * layout_.columnCount),
      typeTags_(values_.size()),
      dictionaries_(layout_.columnCount) {}

ScanStatus ColumnReader::readBatch(Tokenizer& tokenizer) {
  rowCount_ = 0;
  malformedRecords_.clear();
  for (Dictionary& getDictionary : dictionaries_) getDictionary.startBatch();
  while (rowCount_ < stride_ && malformedRecords_.size() < kBatchCells) {
    const ScanStatus status = tokenizer.readRecord();
    if (status != ScanStatus::Record) return status;
    if (layout_.skippedRecordCount > 0) {
      --layout_.skippedRecordCount;
    } else {
      processRecord(tokenizer.getCells(), tokenizer.getLineNumber());
    }
  }
  return ScanStatus::Record;
}

bool ColumnReader::isComment(std::span<const Cell> cells) const {
  const std::string_view first = cells[0].text;
  if (!layout_.allowsComments || cells[0].isQuoted || !first.starts_with('#')) return false;
  // A row may start with #1, #ff0000 or #N/A.
  const auto isNumber = [](const Cell& cell) {
    return parsePlainNumber(trimPadding(cell.text)).typeTag != kTextTag;
  };
  const bool hasValidWidth =
      cells.size() >= layout_.expectedColumnCount && countCellsToLastNonEmpty(cells) <= layout_.columnCount;
  if (first.starts_with("# ")) return !hasValidWidth || std::ranges::none_of(cells, isNumber);
  return !hasValidWidth && std::ranges::none_of(cells, isNumber);
}

bool ColumnReader::isRepeatedHeader(std::span<const Cell> cells) const {
  const auto matchesName = [](const std::string& name, const Cell& cell) {
    return trimPadding(name) == trimPadding(cell.text);
  };
  const size_t count = layout_.header.size();
  return count > 1 && cells.size() >= count &&
         std::ranges::equal(layout_.header, cells.first(count), matchesName);
}

TABBOOST_KERNEL void ColumnReader::processRecord(std::span<const Cell> cells, uint32_t line) {
  const auto addMalformedRecord = [&](MalformedRecord::Kind kind) {
    malformedRecords_.push_back(
        {kind, static_cast<uint32_t>(rowCount_), line, static_cast<uint32_t>(cells.size())});
  };
  const size_t usedCellCount = countCellsToLastNonEmpty(cells);
  if (usedCellCount == 0 && (layout_.columnCount != 1 || !cells[0].isQuoted))
    return addMalformedRecord(MalformedRecord::Blank);
  if (isComment(cells)) return addMalformedRecord(MalformedRecord::Comment);
  if (isRepeatedHeader(cells)) return addMalformedRecord(MalformedRecord::Header);
  if (cells.size() < layout_.expectedColumnCount) addMalformedRecord(MalformedRecord::Short);
  if (cells.size() > layout_.columnCount && usedCellCount > layout_.expectedColumnCount)
    addMalformedRecord(MalformedRecord::Long);
  storeRow(cells);
}

void ColumnReader::storeRow(std::span<const Cell> cells) {
  for (size_t column = 0, index = rowCount_; column < layout_.columnCount; ++column, index += stride_) {
    std::string_view text = column < cells.size() ? trimPadding(cells[column].text) : "";
    PlainNumber number{std::numeric_limits<double>::quiet_NaN(), kPlainTag};
    if (!text.empty()) number = parsePlainNumber(text);
    if (number.typeTag == kTextTag)
      number = parseTextCell(column, {text, cells[column].isQuoted, cells[column].hasEscapedQuotes});
    values_[index] = number.value;
    typeTags_[index] = number.typeTag;
  }
  ++rowCount_;
}

PlainNumber ColumnReader::parseTextCell(size_t column, Cell cell) {
  if (const auto time = parsePlainDate(cell.text)) return {*time, kTimestampTag};
  if (cell.hasEscapedQuotes) {
    unescaped_.clear();
    appendUnescaped(cell, unescaped_);
    cell.text = {unescaped_.data(), unescaped_.size()};
  }
  return {static_cast<double>(dictionaries_[column].internText(cell.text)), kTextTag};
}

ValueType ColumnReader::getNarrowestType(size_t column) const {
  // Branchless, because category codes cross the byte range unpredictably.
  bool fitsUint8 = true;
  for (const double value : getValues(column)) {
    if (static_cast<float>(value) != value && !std::isnan(value)) return ValueType::Float64;
    fitsUint8 &= std::trunc(value) == value;
    fitsUint8 &= std::abs(value - 127.5) < 128;
  }
  return fitsUint8 ? ValueType::UInt8 : ValueType::Float32;
}

bool ColumnReader::hasOnlyPlainTags(size_t column) const {
  return std::ranges::all_of(getTypeTags(column), [](uint8_t typeTag) { return typeTag == kPlainTag; });
}

}  // namespace tabboost
