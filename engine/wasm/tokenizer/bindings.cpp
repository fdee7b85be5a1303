// The tokenizer module, which the file readers load on demand.

#include <memory>
#include <span>

#include "text/column_reader.h"
#include "text/tokenizer.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

// A span crosses without a copy, as a typed array of `Element` that is valid until the next call.
template <class Item, class Element>
struct HeapViewConverter {
  static val toJs(std::span<Item> items) {
    return createHeapView(
        std::span(reinterpret_cast<const Element*>(items.data()), items.size_bytes() / sizeof(Element)));
  }
};

template <class Number>
struct Converter<std::span<const Number>> : HeapViewConverter<const Number, Number> {};
template <>
struct Converter<std::span<char>> : HeapViewConverter<char, uint8_t> {};
template <>
struct Converter<std::span<const char>> : HeapViewConverter<const char, uint8_t> {};
// Four integers per record. Every row of a file can be malformed, so one object each would be too slow.
template <>
struct Converter<std::span<const MalformedRecord>> : HeapViewConverter<const MalformedRecord, uint32_t> {};

template <>
struct Converter<ScanStatus> : EnumConverter<ScanStatus, kScanStatusNames> {};
// An index, not a name: it is read for every column of every batch.
template <>
struct Converter<ValueType> {
  static val toJs(ValueType type) { return val(static_cast<int>(type)); }
};

namespace {

// Embind cannot guard a constructor, which may throw std::bad_alloc.
std::unique_ptr<ColumnReader> createColumnReader(const TextLayout& layout) {
  return std::make_unique<ColumnReader>(layout);
}

}  // namespace

EMSCRIPTEN_BINDINGS(tokenizer) {
  bindContainers<std::string>("string");
  bindEnum<ScanStatus>();
  emscripten::register_type<ValueType>("0 | 1 | 2");
  emscripten::register_type<std::span<char>>("Uint8Array");
  emscripten::register_type<std::span<const char>>("Uint8Array");
  emscripten::register_type<std::span<const uint8_t>>("Uint8Array");
  emscripten::register_type<std::span<const uint32_t>>("Uint32Array");
  emscripten::register_type<std::span<const double>>("Float64Array");
  emscripten::register_type<std::span<const MalformedRecord>>("Uint32Array");

  emscripten::class_<Tokenizer>("Tokenizer")
      .constructor<char>()
      .function("reserveInput(byteCount)", guarded<&Tokenizer::reserveInput>)
      .function("closeInput", &Tokenizer::closeInput)
      .function("readRecord", guarded<&Tokenizer::readRecord>)
      .function("getUnescapedCells", guarded<&Tokenizer::getUnescapedCells>)
      .function("getLineNumber", &Tokenizer::getLineNumber);

  emscripten::value_object<TextLayout>("TextLayout")
      .field("skippedRecordCount", &TextLayout::skippedRecordCount)
      .field("columnCount", &TextLayout::columnCount)
      .field("expectedColumnCount", &TextLayout::expectedColumnCount)
      .field("header", &TextLayout::header)
      .field("allowsComments", &TextLayout::allowsComments);

  emscripten::class_<ColumnReader>("ColumnReader")
      .constructor(guarded<&createColumnReader>)
      .function("readBatch(tokenizer)", guarded<&ColumnReader::readBatch>)
      .function("getRowCount", &ColumnReader::getRowCount)
      .function("getValues(column)", &ColumnReader::getValues)
      .function("getNarrowestType(column)", &ColumnReader::getNarrowestType)
      .function("hasOnlyPlainTags(column)", &ColumnReader::hasOnlyPlainTags)
      .function("getTypeTags(column)", &ColumnReader::getTypeTags)
      .function("getNewDictionaryEnds(column)", &ColumnReader::getNewDictionaryEnds)
      .function("getNewDictionaryBytes(column)", &ColumnReader::getNewDictionaryBytes)
      .function("getMalformedRecords", &ColumnReader::getMalformedRecords);
}

}  // namespace tabboost::wasm
