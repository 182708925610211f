#pragma once

#include "kernels/simd.h"

// Helpers for kernels that visit the true items of a mask.
namespace numlane {

// For each byte, the positions of its set bits, one to a byte.
inline constexpr auto kBitPositions = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned bits = 0; bits < 256; ++bits) {
    int count = 0;
    for (std::uint8_t bit = 0; bit < 8; ++bit) {
      if ((bits >> bit & 1U) != 0) table[bits][count++] = bit;
    }
  }
  return table;
}();

HWY_INLINE unsigned loadMaskBits(const std::uint8_t* sixteenItems) {
  const Tag<std::uint8_t> bytes;
  return static_cast<unsigned>(hn::BitsFromMask(bytes, load(sixteenItems) == hn::Zero(bytes))) ^
         0xffffU;
}

// The first or the second four of a byte's bit positions.
HWY_INLINE Vector<std::uint32_t> loadBitPositions(unsigned bits, std::size_t half) {
  const Tag<std::uint32_t> words;
  const hn::Rebind<std::uint8_t, decltype(words)> fourBytes;
  return hn::PromoteTo(words, hn::LoadU(fourBytes, &kBitPositions[bits][4 * half]));
}

// Calls `visit(bits, first)` for each eight items of a mask, skipping most that are all false.
template <class Visit>
HWY_INLINE void forEachMaskByte(const std::uint8_t* mask, std::size_t count, Visit&& visit) {
  for (std::size_t first = 0; first < count; first += 16) {
    unsigned bits = loadMaskBits(mask + first);
    if (count - first < 16) bits &= (1U << (count - first)) - 1;
    if (bits == 0) continue;
    [[clang::always_inline]] visit(bits & 0xffU, static_cast<std::uint32_t>(first));
    [[clang::always_inline]] visit(bits >> 8U, static_cast<std::uint32_t>(first + 8));
  }
}

}  // namespace numlane
