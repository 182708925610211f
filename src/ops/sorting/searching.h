#pragma once

#include "core/array.h"

namespace numlane {

// Before or after the elements that equal a value.
enum class Side : std::uint8_t { Left, Right };

// The int64 insertion indices, in C order, of `values` in the 1-d array `sorted`.
Array searchsorted(const Array& sorted, const Array& values, Side side = Side::Left);

// Throws a ValueError that names `name` unless `a` is 1-d.
void requireVector(const Array& a, std::string_view name);

}  // namespace numlane
