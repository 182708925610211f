#pragma once

#include "core/array.h"

// These change an array's shape and strides in place, and keep its literal kind.
namespace numlane {

void addUnitAxis(Array& array, int axis);
// Adds axes where np.atleast_1d, np.atleast_2d and np.atleast_3d do.
void expandToMinDims(Array& array, int ndim);

// Unlike the others, this returns a view.
Array matrixTranspose(const Array& x);

}  // namespace numlane
