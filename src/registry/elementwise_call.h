#pragma once

#include <optional>

#include "core/array.h"
#include "kernels/kernel.h"

namespace numlane {

// A call that has passed all its checks and is one loop over its inputs, so that it can run later.
struct ElementwiseCall {
  Loop loop;
  std::array<const Array*, kMaxOperands - 1> inputs;
  Array result;  // a spec
};

// False for a loop whose errors depend on values, or whose results in a fused pass could differ
// from its own: those of power and clip depend on whether a kernel sees an input as one item.
bool isFusible(const Loop& loop, Arrays inputs, const Dims& shape);

// The call with the result that a ufunc would make, unless it is not fusible.
std::optional<ElementwiseCall> makeElementwiseCall(const Loop& loop, Arrays inputs,
                                                   Order order = Order::K);

// The bytes of a 0-d array's element, as `dtype`.
std::array<std::byte, 16> readConstant(const Array& scalar, DType dtype);

}  // namespace numlane
