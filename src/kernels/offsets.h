#pragma once

#include "kernels/kernel.h"

// Indices and masks as byte offsets, the one form that gathers and scatters read.
namespace numlane {

// Past 2 GiB an offset wraps, just as wasm's addresses do.
using Offset = std::int32_t;
inline constexpr DType kOffsetDType = DType::Int32;

// How an index outside 0 to length - 1 is handled.
enum class IndexMode : std::uint8_t {
  Raise,        // a negative one counts from the end; any other is an IndexError
  RaiseStrict,  // a ValueError
  Wrap,
  Clip,
};

// The axis that indices count along.
struct IndexedAxis {
  std::int64_t length = 0;
  std::int64_t stride = 0;
  int number = 0;  // for messages
  IndexMode mode = IndexMode::Raise;

  // The position that `index` resolves to under `mode`. Throws if there is none.
  [[nodiscard]] std::int64_t resolvePosition(std::int64_t index) const;
};

// The functions below may write this many offsets past the requested count.
inline constexpr std::size_t kOffsetPadding = 16;

// For consecutive indices of any integer dtype. Throws at one that is out of bounds.
void indicesToOffsets(Offset* offsets, const std::byte* indices, DType dtype, std::size_t count,
                      const IndexedAxis& axis);

// For the true items among `count` from `first`. Returns how many there are.
std::size_t maskToOffsets(Offset* offsets, const std::uint8_t* mask, std::size_t first,
                          std::size_t count, std::int64_t stride);

// offsets[i] = i * stride
void fillStridedOffsets(Offset* offsets, std::size_t count, std::int64_t stride);

Loop makeAddOffsetsLoop();

}  // namespace numlane
