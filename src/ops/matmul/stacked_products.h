#pragma once

#include "core/array.h"

namespace numlane {

// The sums of conj(a) * b along the last axes.
Array vecdot(const Array& a, const Array& b, DType dtype);

}  // namespace numlane
