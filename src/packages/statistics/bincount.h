#pragma once

#include "core/array.h"

namespace numlane {

void requireWeightShape(const Array* weights, const Dims& shape);

// How often each index occurs, as int64; or the total of its real weights, as float64. The indices
// are integers that are known to be from 0 to `bins - 1`, and the weights have their size.
Array countOccurrences(const Array& indices, const Array* weights, std::int64_t bins);

}  // namespace numlane
