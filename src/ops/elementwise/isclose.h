#pragma once

#include "core/array.h"

namespace numlane {

// np.isclose. The tolerances broadcast like the operands.
Array isClose(const Array& a, const Array& b, const Array& rtol, const Array& atol, bool equalNan);

}  // namespace numlane
