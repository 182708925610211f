#pragma once

#include "core/array.h"

namespace numlane {

// The int64 array 0, 1, ..., count - 1.
Array makeIndexRange(std::int64_t count);

// The float64 array whose element i is first + i * step.
Array makeRamp(double first, double step, std::int64_t count);

}  // namespace numlane
