#include "api/dataset.h"

#include "wasm/byte_string_binding.h"
#include "wasm/data_shape_binding.h"

namespace tabboost::wasm {

template <>
struct Converter<std::span<uint8_t>> {
  static val toJs(std::span<uint8_t> bytes) { return createHeapView(bytes); }
};

EMSCRIPTEN_BINDINGS(dataset) {
  emscripten::register_type<std::span<uint8_t>>("Uint8Array");
  bindHandle<api::DataBuffer>("DataBuffer");
  bindFunction<&construct<api::DataBuffer, size_t>>("createDataBuffer(byteCount)");
  bindFunction<&api::DataBuffer::getBytes>("getBufferView(buffer)");
  bindFunction<&api::DataBuffer::prefaultPages>("prefaultPages(buffer)");

  bindStruct<api::ArrayRange>("ArrayRange")
      .field("offset", &api::ArrayRange::offset)
      .field("length", &api::ArrayRange::length)
      .field("elementSize", &api::ArrayRange::elementSize);
  bindHandle<Table>("Table");
  bindFunction<&api::createColumnMajorTable>("createColumnMajorTable(buffer, columns, rowCount)");
  bindFunction<&api::createRowMajorTable>("createRowMajorTable(buffer, values, rowCount, columnCount)");
  bindFunction<&api::createSparseTable>("createSparseTable(buffer, rowStarts, indices, values, columnCount)");

  bindStruct<api::MetaInfoRanges>("MetaInfoRanges")
      .field("targets", &api::MetaInfoRanges::targets)
      .field("weights", &api::MetaInfoRanges::weights)
      .field("offsets", &api::MetaInfoRanges::offsets)
      .field("groups", &api::MetaInfoRanges::groups)
      .field("times", &api::MetaInfoRanges::times)
      .field("identifiers", &api::MetaInfoRanges::identifiers);
  bindHandle<MetaInfo>("MetaInfo");
  bindFunction<&api::createMetaInfo>("createMetaInfo(buffer, ranges, rowCount)");

  bindStruct<api::PackedStrings>("PackedStrings")
      .field("bytes", &api::PackedStrings::bytes)
      .field("ends", &api::PackedStrings::ends);
  bindHandle<DataSpec>("DataSpec");
  bindFunction<&api::createDataSpec>("createDataSpec(shape, targetCount, strings)");
}

}  // namespace tabboost::wasm
