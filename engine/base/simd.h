#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <xsimd/xsimd.hpp>

// V8 has no on-stack replacement for Wasm, so each hot loop is a separate function that returns often. A
// source file that contains this macro is optimized for speed, and the others for size.
#define TABBOOST_KERNEL __attribute__((noinline))

namespace tabboost {

// 128 bits on every target, so that native builds do the same arithmetic as Wasm.
using Float32x4 = xsimd::make_sized_batch_t<float, 4>;
using Float64x2 = xsimd::make_sized_batch_t<double, 2>;
using Int32x4 = xsimd::make_sized_batch_t<int32_t, 4>;
using Uint32x4 = xsimd::make_sized_batch_t<uint32_t, 4>;
using Uint64x2 = xsimd::make_sized_batch_t<uint64_t, 2>;
using Uint8x16 = xsimd::make_sized_batch_t<uint8_t, 16>;
template <class T>
using Batch = xsimd::make_sized_batch_t<T, 16 / sizeof(T)>;
constexpr size_t kLanes = 4;

// On Wasm, xsimd implements conversions and two-input shuffles through memory. The compiler's vector
// extensions yield a single instruction on every target.
namespace lanes {
using Float2 = float __attribute__((vector_size(8)));
using Float4 = float __attribute__((vector_size(16)));
using Double2 = double __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));
using Byte16 = uint8_t __attribute__((vector_size(16)));
}  // namespace lanes

template <int A, int B, int C, int D, class Lanes>
Lanes shuffleLanes(Lanes first, Lanes second) {
  const auto shuffled = __builtin_shufflevector(__builtin_bit_cast(lanes::Int4, first.data),
                                                __builtin_bit_cast(lanes::Int4, second.data), A, B, C, D);
  return Lanes(__builtin_bit_cast(typename Lanes::register_type, shuffled));
}

// An optimization barrier. On Wasm, LLVM otherwise folds a conversion into a shuffle and scalarizes both.
inline lanes::Float4 preventFolding(lanes::Float4 values) {
#ifdef __wasm_simd128__
  asm("" : "+r"(values));
#endif
  return values;
}

inline Float32x4 narrowToFloats(Float64x2 low, Float64x2 high) {
  const auto narrowHalf = [](Float64x2 values) {
    const auto padded = __builtin_shufflevector(__builtin_bit_cast(lanes::Double2, values.data),
                                                lanes::Double2{}, 0, 1, 2, 3);
    return preventFolding(__builtin_convertvector(padded, lanes::Float4));
  };
  return {__builtin_bit_cast(Float32x4::register_type,
                             __builtin_shufflevector(narrowHalf(low), narrowHalf(high), 0, 1, 4, 5))};
}

inline Float32x4 loadAsFloats(const double* values) {
  return narrowToFloats(Float64x2::load_unaligned(values), Float64x2::load_unaligned(values + 2));
}

inline Float64x2 widenLow(Float32x4 values) {
  const auto all = preventFolding(__builtin_bit_cast(lanes::Float4, values.data));
  const lanes::Float2 low = __builtin_shufflevector(all, all, 0, 1);
  return {__builtin_bit_cast(Float64x2::register_type, __builtin_convertvector(low, lanes::Double2))};
}

inline Float64x2 widenHigh(Float32x4 values) { return widenLow(shuffleLanes<2, 3, 2, 3>(values, values)); }

inline void transposeLanes(std::array<Float32x4, kLanes>& rows) {
  const auto [a, b, c, d] = rows;
  const std::array pairs{shuffleLanes<0, 4, 1, 5>(a, b), shuffleLanes<0, 4, 1, 5>(c, d),
                         shuffleLanes<2, 6, 3, 7>(a, b), shuffleLanes<2, 6, 3, 7>(c, d)};
  rows = {shuffleLanes<0, 1, 4, 5>(pairs[0], pairs[1]), shuffleLanes<2, 3, 6, 7>(pairs[0], pairs[1]),
          shuffleLanes<0, 1, 4, 5>(pairs[2], pairs[3]), shuffleLanes<2, 3, 6, 7>(pairs[2], pairs[3])};
}

// Truncates sixteen 32-bit integers to bytes.
inline Uint8x16 packLowBytes(const std::array<Int32x4, 4>& values) {
  const auto packEvenBytes = [](auto first, auto second) {
    return __builtin_shufflevector(__builtin_bit_cast(lanes::Byte16, first),
                                   __builtin_bit_cast(lanes::Byte16, second), 0, 2, 4, 6, 8, 10, 12, 14, 16,
                                   18, 20, 22, 24, 26, 28, 30);
  };
  const auto bytes = packEvenBytes(packEvenBytes(values[0].data, values[1].data),
                                   packEvenBytes(values[2].data, values[3].data));
  return {__builtin_bit_cast(Uint8x16::register_type, bytes)};
}

inline Float32x4 toFloats(Int32x4 values) {
  const auto converted = __builtin_convertvector(__builtin_bit_cast(lanes::Int4, values.data), lanes::Float4);
  return {__builtin_bit_cast(Float32x4::register_type, converted)};
}

// Rounds toward zero.
inline Int32x4 toInts(Float32x4 values) {
  const auto converted = __builtin_convertvector(__builtin_bit_cast(lanes::Float4, values.data), lanes::Int4);
  return {__builtin_bit_cast(Int32x4::register_type, converted)};
}

// Adds in the same order on every target.
inline double sumLanes(Float32x4 values) {
  const auto all = __builtin_bit_cast(lanes::Float4, values.data);
  return (double{all[0]} + all[1]) + (double{all[2]} + all[3]);
}

// Returns table[indices[i]] in lane i. Each index must be < 16.
inline Uint8x16 swizzleBytes(Uint8x16 table, Uint8x16 indices) {
#ifdef __wasm__
  return wasm_i8x16_swizzle(table, indices);
#else
  return xsimd::swizzle(table, indices);
#endif
}

// Returns -1 in the true lanes and 0 in the others.
template <class Mask>
Int32x4 toLaneMask(Mask mask) {
  return {__builtin_bit_cast(Int32x4::register_type, mask.data)};
}

// Bit i is set if lane i is true.
template <class Mask>
uint64_t toBitmask(Mask mask) {
  return mask.mask();
}

// A branchless compress-store: writes first + lane for each lane set in `bits`, and returns their count.
// `out` needs space for four values.
inline size_t storeSelectedIndices(uint64_t bits, size_t first, uint32_t* out) {
  static constexpr auto kSetLanes = [] {
    std::array<std::array<uint32_t, kLanes>, 16> table{};
    for (uint32_t bitmask = 0; bitmask < table.size(); bitmask++) {
      for (uint32_t lane = 0, count = 0; lane < kLanes; lane++) {
        if ((bitmask >> lane & 1) != 0) table[bitmask][count++] = lane;
      }
    }
    return table;
  }();
  (Uint32x4::load_unaligned(kSetLanes[bits].data()) + static_cast<uint32_t>(first)).store_unaligned(out);
  return static_cast<size_t>(std::popcount(static_cast<uint32_t>(bits)));
}

// Wasm has no prefetch instruction. Loading scattered cache lines in a separate tight loop overlaps the
// misses.
inline void prefetch(const void* start, size_t size) {
  const auto* bytes = static_cast<const volatile uint8_t*>(start);
  for (size_t offset = 0; offset < size; offset += 64) static_cast<void>(bytes[offset]);
}

}  // namespace tabboost
