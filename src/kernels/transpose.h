#pragma once

#include <cstddef>
#include <span>

#include "kernels/strided_copy.h"

// Copies that exchange two axes, in vector registers. Each returns false, having done nothing, for
// a shape that it has no kernel for.
namespace numlane {

inline constexpr std::size_t kMaxChannels = 4;

// Writes item i of every plane, then item i + 1 of every plane, and so on.
bool interleave(std::byte* target, std::span<const std::byte* const> planes, std::size_t count,
                std::size_t width);

// For a target that is consecutive along `inner` and a source that is consecutive along `outer`.
bool transposePlane(std::byte* target, const std::byte* source, CopyAxis inner, CopyAxis outer,
                    std::size_t width);

}  // namespace numlane
