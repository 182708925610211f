#pragma once

#include <span>

#include "iter/reduction.h"
#include "ufunc/ufunc.h"

// The ufunc methods that run along axes. Each returns `out` if it is given, and a 0-d array where
// NumPy gives a scalar.
namespace numlane {

// NumPy's keyword arguments of a reduction: `{.axes = Dims{0}, .keepdims = true}`.
struct ReduceOptions {
  std::optional<Dims> axes{};  // all of them by default; not yet normalized
  bool keepdims = false;
  std::optional<DType> dtype{};
  const Array* out = nullptr;
  const Array* initial = nullptr;
  const Array* where = nullptr;
  // `initial=None`: start from the first element, even if there is an identity.
  bool skipsIdentity = false;
  // The axis was an integer and not a list, in which case a scalar accepts 0 and -1.
  bool axisIsScalar = false;
};

// The keyword arguments of var and std.
struct VarianceOptions : ReduceOptions {
  double ddof = 0;
  const Array* mean = nullptr;  // as keepdims would give it
};

AxisSet resolveReducedAxes(const Array& array, const ReduceOptions& options);

// Copies a result into `out`, if there is one, and returns whichever then holds it.
Array copyToOutput(const Array& result, const Array* out);

// The dtype in which a ufunc reduces an array.
DType resolveReductionDType(const Ufunc& ufunc, const Array& array, const ReduceOptions& options);
// The loop that combines an accumulator of dtype `resultDType` with an item of `array`.
const Loop& resolveReductionLoop(const Ufunc& ufunc, const Array& array, DType resultDType);
// The fastest reduction kernels for that loop.
ReduceKernels findReduceKernels(const Ufunc& ufunc, const Array& array, DType resultDType);

Array reduce(const Ufunc& ufunc, const Array& array, const ReduceOptions& options = {});
// Sums the terms that `kernels` compute over the axes. Of `options`, it reads only `axes` and
// `keepdims`.
Array sumTerms(const ReduceKernels& kernels, const Array& array, const ReduceOptions& options,
               const Array* centers = nullptr);

// These take one axis, `dtype` and `out`.
Array accumulate(const Ufunc& ufunc, const Array& array, const ReduceOptions& options);
Array reduceAt(const Ufunc& ufunc, const Array& array, const Array& indices,
               const ReduceOptions& options);

}  // namespace numlane
