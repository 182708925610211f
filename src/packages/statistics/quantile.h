#pragma once

#include "core/array.h"

namespace numlane {

// NumPy's default method over all elements of a real array, for float64 fractions from 0 to 1.
Array quantile(const Array& a, const Array& q);

// Along one axis, which is kept with length 1.
Array medianAlongAxis(const Array& a, int axis);

}  // namespace numlane
