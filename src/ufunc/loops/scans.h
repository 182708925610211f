#pragma once

#include <cstddef>

#include "core/dtype.h"

// Kernels for the common accumulations. Each function returns null for an unsupported dtype.
namespace numlane {

// Sets out[i] = op(out[i - lag], in[i]) for `count` items. `in` equals `out` or does not overlap
// it.
using Scan = void (*)(std::byte* out, const std::byte* in, std::size_t count, std::size_t lag);
using ScanFinder = Scan (*)(DType dtype);

Scan findSumScan(DType dtype);
Scan findProductScan(DType dtype);
Scan findMaximumScan(DType dtype);
Scan findMinimumScan(DType dtype);

}  // namespace numlane
