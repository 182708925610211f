#pragma once

#include "core/array.h"

namespace numlane {

// np.round, into `out` if that is not null.
Array roundTo(const Array& a, std::int64_t decimals, const Array* out = nullptr);

}  // namespace numlane
