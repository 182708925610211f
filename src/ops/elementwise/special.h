#pragma once

#include "core/array.h"

namespace numlane {

// The modified Bessel function of the first kind and order 0.
Array i0(const Array& x);

}  // namespace numlane
