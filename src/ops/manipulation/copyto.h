#pragma once

#include "core/array.h"
#include "core/casting.h"

namespace numlane {

// Throws unless `source` may be stored as `dtype`. A JS scalar is weak, integral numbers count as
// integers where the cast from float is not allowed, and both must be in range.
void requireStorable(const Array& source, DType dtype, Casting casting, const char* name);

}  // namespace numlane
