#pragma once

#include "kernels/kernel.h"

namespace numlane {

// Converts as NumPy does on x86-64: integers wrap, and floats truncate and never trap.
Loop getCastLoop(DType from, DType to);

// True if the cast leaves the bytes as they are.
constexpr bool castIsCopy(DType from, DType to) { return toUnsigned(from) == toUnsigned(to); }

// Casts consecutive items. `source` must be followed by readable padding.
void castItems(std::byte* target, DType to, const std::byte* source, DType from, std::size_t count);

// The kernel of a float16 loop: runs `loop->inner`, a float32 kernel, on widened items.
void throughFloat32(const KernelArgs& args);

}  // namespace numlane
