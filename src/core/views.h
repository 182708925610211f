#pragma once

#include <optional>

#include "core/array.h"

// Views never touch data. Axes and indices here are already normalized.
namespace numlane {

Array sliceAxis(const Array& array, int axis, Range range);
// The same, in place.
void narrowAxis(Array& view, int axis, Range range);
// Fixes `axis` at `index`, and drops it.
Array pickAxis(const Array& array, int axis, std::int64_t index);
// Adds an axis of length 1.
Array insertAxis(const Array& array, int axis);
// Adds leading axes of length 1 until there are `ndim`.
Array withAtLeastDims(const Array& array, std::int64_t ndim);
Array permuteAxes(const Array& array, const Dims& axes);
Array reverseAxes(const Array& array);
Array moveAxis(const Array& array, int from, int to);
Array swapAxes(const Array& array, int a, int b);
Array flipAxis(const Array& array, int axis);
void flipInPlace(Array& view, int axis);
// Read-only. Throws ValueError if the shapes do not broadcast.
Array broadcastTo(const Array& array, const Dims& shape);
// The elements in C order under a shape of the same size, if strides can express that.
std::optional<Array> reshapeView(const Array& array, const Dims& shape);
// The same bytes as another dtype; the last axis takes up a change of width.
Array reinterpret(const Array& array, DType dtype);
// The parts of a complex array.
Array realPart(const Array& array);
Array imaginaryPart(const Array& array);

}  // namespace numlane
