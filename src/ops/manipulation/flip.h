#pragma once

#include "core/array.h"

namespace numlane {

// `shifts` has one entry for each axis, from 0 to that axis's length.
Array rollAxes(const Array& a, const Dims& shifts);

}  // namespace numlane
