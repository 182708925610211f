#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/reduction/reductions.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/reduction_call.h"

namespace numlane {
namespace {

Array accumulateFlatByDefault(const Ufunc& ufunc, const Array& a, const ReduceOptions& options) {
  if (a.ndim() == 1 || (a.ndim() > 1 && options.axes)) return accumulate(ufunc, a, options);
  return accumulate(ufunc, flatten(a), options);
}

Array nancumsum(const Array& a, const ReduceOptions& options) {
  return cumsum(replaceNans(a, 0), options);
}

Array nancumprod(const Array& a, const ReduceOptions& options) {
  return cumprod(replaceNans(a, 1), options);
}

// The array API's form, which never flattens and may start with the identity.
Value cumulative(const Operator& op, Arguments& arguments) {
  const auto& ufunc = *static_cast<const Ufunc*>(op.userData());
  const Array x = withAtLeastDims(arguments.get(op, 0).array(), 1);
  VarianceOptions options;
  readReduceOptions(op, arguments, 1, options);
  if (!arguments.get(op, 4).boolean())
    return wrapReductionResult(accumulate(ufunc, x, options), options);

  ReduceOptions accumulateOptions = options;
  accumulateOptions.dtype = resolveReductionDType(ufunc, x, options);
  accumulateOptions.out = nullptr;
  const Array accumulated = accumulate(ufunc, x, accumulateOptions);
  const int axis = std::countr_zero(resolveReducedAxes(x, options));
  Dims shape = x.shape();
  ++shape[axis];
  requireOutShape(options.out, shape);
  const Array result = options.out != nullptr
                           ? *options.out
                           : emptyLike(accumulated, accumulated.dtype(), Order::K, shape);
  copyInto(sliceAxis(result, axis, {0, 1}), scalarOf(ufunc.reduction().identity.value_or(0)));
  copyInto(sliceAxis(result, axis, {1, x.shape(axis)}), accumulated);
  return wrapReductionResult(result, options);
}

constexpr const char* kParameters =
    "(a: ArrayInput, axis: Integer=None, dtype: DTypeInput=None, out: ArrayOutput=None)";
constexpr const char* kArrayApiParameters =
    "(x: ArrayInput, *, axis: Integer=None, dtype: DTypeInput=None, out: ArrayOutput=None, "
    "include_initial: boolean=False)";

const ReductionOperator kCumsum{
    "cumsum",
    kParameters,
    cumsum,
    {.doc = "The running sums along an axis, or of the flattened array.",
     .returns = "NDArray",
     .method = true,
     .isPure = true}};
const ReductionOperator kCumprod{
    "cumprod",
    kParameters,
    cumprod,
    {.doc = "The running products along an axis, or of the flattened array.",
     .returns = "NDArray",
     .method = true}};
const ReductionOperator kNancumsum{
    "nancumsum",
    kParameters,
    nancumsum,
    {.doc = "The running sums, with NaN taken as 0.", .returns = "NDArray"}};
const ReductionOperator kNancumprod{
    "nancumprod",
    kParameters,
    nancumprod,
    {.doc = "The running products, with NaN taken as 1.", .returns = "NDArray"}};
const Operator kCumulativeSum{
    "cumulative_sum",
    kArrayApiParameters,
    cumulative,
    &add,
    {.doc = "The running sums along an axis, after a 0 if include_initial is true.",
     .returns = "NDArray"}};
const Operator kCumulativeProd{
    "cumulative_prod",
    kArrayApiParameters,
    cumulative,
    &multiply,
    {.doc = "The running products along an axis, after a 1 if include_initial is true.",
     .returns = "NDArray"}};

}  // namespace

Array cumsum(const Array& a, const ReduceOptions& options) {
  return accumulateFlatByDefault(add, a, options);
}

Array cumprod(const Array& a, const ReduceOptions& options) {
  return accumulateFlatByDefault(multiply, a, options);
}

}  // namespace numlane
