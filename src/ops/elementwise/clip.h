#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

// Chooses the loop for an array and its bounds, either of which may be null. A bound that limits
// nothing is dropped, so that `inputs` starts with the loop's own.
const Loop& chooseClipLoop(std::array<const Array*, 3>& inputs, const UfuncOptions& options);

// Either bound may be null.
Array clip(const Array& a, const Array* lowest, const Array* highest,
           const UfuncOptions& options = {});

}  // namespace numlane
