#pragma once

#include "core/array.h"

namespace numlane::fft {

enum class Kind : std::uint8_t { Forward, Inverse, FromReal, ToReal };

// Transforms each slice along `axis`, truncated or padded for a signal of `length`, and multiplies
// by `scale`. `target` and `source` do not overlap, and have the same precision: float32 or
// float64.
void transformSlices(const Array& target, const Array& source, int axis, Kind kind,
                     std::int64_t length, double scale);

}  // namespace numlane::fft
