#pragma once

#include "iter/reduction.h"

// Fast kernels for the common reductions. Each function returns null for dtypes that it has none
// for. `operandDType` is the array's dtype, and `resultDType` the result's.
namespace numlane {

using ReduceKernelsFinder = const ReduceKernels* (*)(DType operandDType, DType resultDType);

const ReduceKernels* findSumKernels(DType operandDType, DType resultDType);
const ReduceKernels* findProductKernels(DType operandDType, DType resultDType);
// These propagate NaN.
const ReduceKernels* findMaximumKernels(DType operandDType, DType resultDType);
const ReduceKernels* findMinimumKernels(DType operandDType, DType resultDType);
// These ignore NaN, so an accumulator that sees only NaN stays infinite.
const ReduceKernels* findFmaxKernels(DType operandDType, DType resultDType);
const ReduceKernels* findFminKernels(DType operandDType, DType resultDType);

// The rest are for float32 and float64.
const ReduceKernels& getNansumKernels(DType dtype);
// Sums the squared distances from the centers.
const ReduceKernels& getDeviationKernels(DType dtype, bool skipsNan);
// Counts the items that are not NaN, in unsigned integers of their width.
const ReduceKernels& getNonNanCountKernels(DType dtype);

}  // namespace numlane
