#pragma once

#include <array>

#include "kernels/simd.h"
#include "packages/spatial/points.h"

// Arithmetic on a block: one float64 value for each of eight points or boxes.
namespace numlane::spatial {

using Pair = Vector<double>;
inline constexpr std::size_t kPairs = kBlock / 2;
using Block = std::array<Pair, kPairs>;

HWY_INLINE Pair splat(double value) { return hn::Set(Tag<double>(), value); }

HWY_INLINE Pair loadPair(const double* items) { return load(items); }
HWY_INLINE Pair loadPair(const float* items) {
  return hn::PromoteTo(Tag<double>(), hn::LoadU(hn::Full64<float>(), items));
}

// `pairAt` gets the first lane of each pair.
template <class PairAt>
HWY_INLINE Block makeBlock(PairAt pairAt) {
  Block block;
  unrolled<kPairs>([&](std::size_t i) __attribute__((always_inline)) { block[i] = pairAt(2 * i); });
  return block;
}

HWY_INLINE Block loadBlock(const double* items) {
  return makeBlock([&](std::size_t lane) { return load(items + lane); });
}

HWY_INLINE void storeBlock(const Block& block, double* items) {
  unrolled<kPairs>([&](std::size_t i) { store(block[i], items + 2 * i); });
}

// One bit for each lane that does not exceed `limit`.
HWY_INLINE unsigned lanesAtMost(const Block& block, Pair limit) {
  const auto maskAt = [&](std::size_t i) {
    return bitCast<float>(hn::VecFromMask(Tag<double>(), block[i] <= limit));
  };
  const auto bitsAt = [&](std::size_t i) {
    const Tag<float> d;
    return hn::BitsFromMask(d, hn::MaskFromVec(hn::ConcatEven(d, maskAt(i + 1), maskAt(i))));
  };
  return static_cast<unsigned>(bitsAt(0) | bitsAt(2) << 4U);
}

// In both lanes.
HWY_INLINE Pair reduceMin(const Block& block) {
  const Pair minimum = hn::Min(hn::Min(block[0], block[1]), hn::Min(block[2], block[3]));
  return hn::Min(minimum, hn::Reverse2(Tag<double>(), minimum));
}

}  // namespace numlane::spatial
