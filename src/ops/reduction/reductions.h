#pragma once

#include "ufunc/reduce.h"

// NumPy's reductions: `sum(a)`, `mean(a, {.axes = Dims{0}, .keepdims = true})`. Reducing all axes
// gives a 0-d array, which firstAs reads. For any other ufunc, see ufunc/reduce.h.
namespace numlane {

Array sum(const Array& a, const ReduceOptions& options = {});
Array prod(const Array& a, const ReduceOptions& options = {});
Array amin(const Array& a, const ReduceOptions& options = {});
Array amax(const Array& a, const ReduceOptions& options = {});
Array any(const Array& a, const ReduceOptions& options = {});
Array all(const Array& a, const ReduceOptions& options = {});
Array countNonzero(const Array& a, const ReduceOptions& options = {});

Array mean(const Array& a, const ReduceOptions& options = {});
Array variance(const Array& a, const VarianceOptions& options = {});
Array standardDeviation(const Array& a, const VarianceOptions& options = {});

// These take at most one axis, and flatten the array without one.
Array argmin(const Array& a, const ReduceOptions& options = {});
Array argmax(const Array& a, const ReduceOptions& options = {});
Array cumsum(const Array& a, const ReduceOptions& options = {});
Array cumprod(const Array& a, const ReduceOptions& options = {});

Array nansum(const Array& a, const ReduceOptions& options = {});
Array nanmin(const Array& a, const ReduceOptions& options = {});
Array nanmax(const Array& a, const ReduceOptions& options = {});
Array nanmean(const Array& a, const ReduceOptions& options = {});

// A contiguous copy with each NaN replaced by `value`, or `a` itself if its dtype has no NaN.
Array replaceNans(const Array& a, double value);
// `a` itself if it is C- or F-contiguous, and otherwise a copy with its axes in the same order.
Array ensureContiguous(const Array& a);

// True if `dtype` is float32 or float64 and `options` give only axes, so that the fused kernels of
// ufunc/loops/reduce_kernels.h apply.
inline bool hasFusedKernels(DType dtype, const ReduceOptions& options) {
  return (dtype == DType::Float32 || dtype == DType::Float64) &&
         options.dtype.value_or(dtype) == dtype && options.out == nullptr &&
         options.where == nullptr && options.initial == nullptr && !options.skipsIdentity;
}

}  // namespace numlane
