#pragma once

#include "core/array.h"

// NumPy's order: NaN is last, and complex numbers go by their real parts first. Axes here are
// already normalized.
namespace numlane {

Array sort(const Array& a, int axis = 0);
// Stable. The result is in C order.
Array argsort(const Array& a, int axis = 0);
// Rearranges indices so that they sort `key`. Where it ties, they stay in the order given.
Array reorderBy(const Array& key, const Array& order, int axis = 0);

Array sortComplex(const Array& a);

}  // namespace numlane
