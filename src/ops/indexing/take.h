#pragma once

#include <string_view>

#include "index/selection.h"
#include "registry/argument.h"

// Axes here are already normalized, and indices have an integer dtype.
namespace numlane {

// A new array in C order.
Array take(const Array& a, const Array& indices, int axis, IndexMode mode = IndexMode::Raise);
// `indices` has as many axes as `a`.
Array takeAlongAxis(const Array& a, const Array& indices, int axis);
// The slices along `axis` at which a 1-d condition is not zero, in C order.
Array compress(const Array& condition, const Array& a, int axis);

// What the operators of this family share.
// `raise` is what the text "raise" stands for.
IndexMode parseIndexMode(std::string_view text, IndexMode raise = IndexMode::Raise);
// Integers; bools count as 0 and 1.
const Array& readIndices(const Argument& indices);
// The checks of take_along_axis and put_along_axis.
const Array& readIndicesAlongAxis(const Argument& indices, int ndim);
// The result, or `out` with the result copied into it.
Value copyToOutput(const Array& result, const std::optional<Destination>& out);

}  // namespace numlane
