#pragma once

#include <optional>

#include "ufunc/loops/reduce_kernels.h"
#include "ufunc/loops/scans.h"

namespace numlane {

// How a binary ufunc behaves in `reduce`, `accumulate` and `reduceat`.
struct ReductionRules {
  std::optional<double> identity{};
  // May reduce several axes at once.
  bool reorderable = false;
  // Bools and narrow integers are reduced in 64 bits.
  bool widens = false;
  // Every dtype is reduced as bool.
  bool logical = false;
  // A row of float16 is reduced in float32, and rounded once.
  bool roundsHalfOnce = false;
  // The result is one of the items, and a NaN only if all are.
  bool skipsNan = false;
  ReduceKernelsFinder findKernels = nullptr;
  ScanFinder scan = nullptr;
};

}  // namespace numlane
