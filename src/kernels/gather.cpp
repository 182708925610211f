#include "kernels/gather.h"

#include <bit>
#include <cstring>

#include "kernels/simd.h"

namespace numlane {
namespace {

// From this size, the engine's memory.copy is faster.
constexpr std::size_t kMinBulkBytes = 512;

template <std::size_t kBytes>
struct FixedBlock {
  static constexpr std::size_t kUnroll = 4;
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, std::size_t /*bytes*/) {
    if constexpr (kBytes < 16) std::memcpy(to, from, kBytes);
    else
      store(load(reinterpret_cast<const std::uint8_t*>(from)), reinterpret_cast<std::uint8_t*>(to));
  }
};

// Up to twice kBytes, as a head and a tail that overlap: RGB pixels, 3-d points.
template <std::size_t kBytes>
struct HeadAndTail {
  static constexpr std::size_t kUnroll = 1;
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, std::size_t bytes) {
    FixedBlock<kBytes>::copy(to, from, kBytes);
    FixedBlock<kBytes>::copy(to + bytes - kBytes, from + bytes - kBytes, kBytes);
  }
};

struct LongBlock {
  static constexpr std::size_t kUnroll = 1;
  static HWY_INLINE void copy(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (bytes >= kMinBulkBytes) return copyBytes(to, from, bytes);
    for (std::size_t i = 0; i + 32 < bytes; i += 32) HeadAndTail<16>::copy(to + i, from + i, 32);
    HeadAndTail<16>::copy(to + bytes - 32, from + bytes - 32, 32);
  }
};

template <Direction kDirection, class Block>
void moveBlocks(std::byte* dense, std::ptrdiff_t step, std::byte* base, const Offset* offsets,
                std::size_t count, std::size_t bytes) {
  const auto moveOne = [&](std::size_t i) __attribute__((always_inline)) {
    if constexpr (kDirection == Direction::Gather) Block::copy(dense, base + offsets[i], bytes);
    else Block::copy(base + offsets[i], dense, bytes);
    dense += step;
  };
  const Offset* const end = offsets + count;
  if constexpr (Block::kUnroll > 1) {
#pragma clang loop unroll(disable)
    for (const Offset* last = end - count % Block::kUnroll; offsets != last;
         offsets += Block::kUnroll) {
      unrolled<Block::kUnroll>(moveOne);
    }
  }
#pragma clang loop unroll(disable)
  for (; offsets != end; ++offsets) moveOne(0);
}

template <Direction kDirection>
BlockMover selectMover(std::size_t bytes) {
  static constexpr std::array kFixedMovers{
      moveBlocks<kDirection, FixedBlock<1>>, moveBlocks<kDirection, FixedBlock<2>>,
      moveBlocks<kDirection, FixedBlock<4>>, moveBlocks<kDirection, FixedBlock<8>>,
      moveBlocks<kDirection, FixedBlock<16>>};
  static constexpr std::array kHeadAndTailMovers{
      moveBlocks<kDirection, HeadAndTail<2>>, moveBlocks<kDirection, HeadAndTail<4>>,
      moveBlocks<kDirection, HeadAndTail<8>>, moveBlocks<kDirection, HeadAndTail<16>>};
  if (bytes > 32) return moveBlocks<kDirection, LongBlock>;
  const auto power = static_cast<std::size_t>(std::bit_width(bytes - 1));
  return std::has_single_bit(bytes) && bytes <= 16 ? kFixedMovers[power]
                                                   : kHeadAndTailMovers[power - 2];
}

}  // namespace

BlockMover selectBlockMover(Direction direction, std::size_t bytes) {
  return direction == Direction::Gather ? selectMover<Direction::Gather>(bytes)
                                        : selectMover<Direction::Scatter>(bytes);
}

}  // namespace numlane
