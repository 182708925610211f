#pragma once

#include "kernels/offsets.h"

namespace numlane {

enum class Direction : std::uint8_t { Gather, Scatter };

// Copies blocks of `bytes` bytes, in order, between `base + offsets[i]` and `dense + i * step`.
// It reads and writes nothing outside them.
using BlockMover = void (*)(std::byte* dense, std::ptrdiff_t step, std::byte* base,
                            const Offset* offsets, std::size_t count, std::size_t bytes);

BlockMover selectBlockMover(Direction direction, std::size_t bytes);

}  // namespace numlane
