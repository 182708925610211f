#pragma once

#include "core/array.h"
#include "core/promotion.h"
#include "kernels/kernel.h"

// The one iterator. It broadcasts, orders and merges axes, gathers strided operands, casts, and
// copies an input that an output overlaps. During inference it does nothing.
namespace numlane {

// Runs `loop` over its inputs and then its outputs. The outputs have one shape, and the caller has
// checked that the inputs broadcast to it.
void iterate(const Loop& loop, Arrays operands, const void* context = nullptr);

// As iterate, where each output element comes from a whole row of each input: the inputs have one
// more axis, the last, of one non-zero length. KernelArgs::count counts rows.
void iterateRows(const Loop& loop, Arrays operands, const void* context = nullptr);

// The most common small calls, without the general setup: one input is contiguous and has the
// shape of the result, which is new and in C order.
bool isTrivialLoop(const Loop& loop, Arrays inputs);
Array runTrivialLoop(const Loop& loop, Arrays inputs, const void* context = nullptr);

// Whether an input is a plain number that a loop of `dtype` must be able to hold (see requireFit).
inline bool mustFit(const Array& input, DType dtype) {
  return isWeak(input) && input.dtype() != dtype &&
         getCategory(dtypePreferringIntegers(input)) <= getCategory(dtype);
}

// Copies `source`, which broadcasts to `target`, casting as needed.
void copyInto(const Array& target, const Array& source);
// The same for arrays of one dtype that share no element, even if their extents overlap.
void copyNonOverlapping(const Array& target, const Array& source);

// target = condition ? x : y. All three broadcast to the target, and x and y are cast to its dtype.
void selectInto(const Array& target, const Array& condition, const Array& x, const Array& y);

}  // namespace numlane
