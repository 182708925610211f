#pragma once

#include "core/array.h"

namespace numlane {

// A view without the two axes, and with their diagonal as its last. Unlike np.diagonal's, it is
// writeable if the array is.
Array diagonal(const Array& a, std::int64_t offset = 0, std::int64_t axis1 = 0,
               std::int64_t axis2 = 1);

// Throws unless every axis has the same length.
void requireEqualLengths(const Array& a);

}  // namespace numlane
