#pragma once

#include "registry/argument.h"

namespace numlane {

Array dot(const Array& a, const Array& b);
// `axes` is a count, or a pair of axes or of lists of them.
Array tensordot(const Array& a, const Array& b, const Argument& axes);
Array outer(const Array& a, const Array& b);
// Of vectors along the last axes.
Array cross(const Array& a, const Array& b);

// `axis`, if given, replaces the other three.
Array crossAlong(const Array& a, const Array& b, std::int64_t axisA, std::int64_t axisB,
                 std::int64_t axisC, std::optional<std::int64_t> axis);

}  // namespace numlane
