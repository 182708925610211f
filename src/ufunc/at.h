#pragma once

#include "index/selection.h"
#include "ufunc/ufunc.h"

namespace numlane {

// NumPy's ufunc.at: applies the ufunc in place to each selected element, once for each time that it
// is selected. `operand` is null for a unary ufunc.
void applyAt(const Ufunc& ufunc, const Selection& selection, const Array* operand);

}  // namespace numlane
