#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace numlane {

// significand * 10^exponent. The significand may end in zeros.
struct Decimal {
  std::uint64_t significand;
  int exponent;
};

// The decimal with the fewest digits that parses back to the magnitude of `value`, and the nearest
// of those. `value` is a finite value of the float `dtype`.
Decimal findShortestDecimal(double value, DType dtype);

}  // namespace numlane
