#pragma once

#include <vector>

#include "core/array.h"

namespace numlane {

// The int64 positions, in C order, of the elements that are not zero.
Array flatnonzero(const Array& a);
// The same as one index array for each axis.
std::vector<Array> nonzero(const Array& a);

}  // namespace numlane
