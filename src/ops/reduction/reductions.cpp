#include "ops/reduction/reductions.h"
#include "core/layout.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/extrema.h"
#include "ufunc/loops/logical.h"
#include "ufunc/reduction_call.h"

namespace numlane {

Array sum(const Array& a, const ReduceOptions& options) { return reduce(add, a, options); }
Array prod(const Array& a, const ReduceOptions& options) { return reduce(multiply, a, options); }
Array amin(const Array& a, const ReduceOptions& options) { return reduce(minimum, a, options); }
Array amax(const Array& a, const ReduceOptions& options) { return reduce(maximum, a, options); }
Array any(const Array& a, const ReduceOptions& options) { return reduce(logicalOr, a, options); }
Array all(const Array& a, const ReduceOptions& options) { return reduce(logicalAnd, a, options); }
Array nanmin(const Array& a, const ReduceOptions& options) { return reduce(fmin, a, options); }
Array nanmax(const Array& a, const ReduceOptions& options) { return reduce(fmax, a, options); }

Array countNonzero(const Array& a, const ReduceOptions& options) {
  return a.dtype() == DType::Bool ? sum(a, options) : sum(copyAs(a, DType::Bool), options);
}

Array replaceNans(const Array& a, double value) {
  if (!isInexact(a.dtype())) return a;
  Array result = emptyLike(a, a.dtype());
  selectInto(result, isNan(a), filled({}, a.dtype(), value), a);
  return result;
}

Array ensureContiguous(const Array& a) {
  if (a.isCContiguous() || a.isFContiguous()) return a;
  Array copy = emptyResult(a.shape(), a.dtype(), {{&a}});
  copyInto(copy, a);
  return copy;
}

Array nansum(const Array& a, const ReduceOptions& options) {
  if (!hasFusedKernels(a.dtype(), options) || !isInOrder(a, Order::A))
    return sum(replaceNans(a, 0), options);
  return sumTerms(getNansumKernels(a.dtype()), a, options);
}

namespace {

Array nanprod(const Array& a, const ReduceOptions& options) {
  return prod(replaceNans(a, 1), options);
}

Array ptp(const Array& a, const ReduceOptions& options) {
  if (options.out == nullptr) return subtract(amax(a, options), amin(a, options));
  // NumPy passes the maximum through `out`, which here is written only once nothing can fail.
  ReduceOptions withoutOut = options;
  withoutOut.out = nullptr;
  const Array highest = convert(amax(a, withoutOut), options.out->dtype());
  requireOutShape(options.out, highest.shape());
  return subtract(highest, amin(a, withoutOut), {.out = {options.out}});
}

constexpr const char* kTruthParameters =
    "(a: ArrayInput, axis: Integers=None, out: ArrayOutput=None, keepdims: boolean=False, *, "
    "where: ArrayInput=True)";

const ReductionOperator kSum{"sum",
                             kSumParameters,
                             sum,
                             {.doc = "The sum over the axes, added pairwise.",
                              .returns = kGivesNumber,
                              .method = true,
                              .isPure = true,
                              .fusesOperands = true}};
const ReductionOperator kProd{"prod",
                              kSumParameters,
                              prod,
                              {.doc = "The product over the axes.",
                               .returns = kGivesNumber,
                               .method = true,
                               .fusesOperands = true}};
const ReductionOperator kMin{"min",
                             kExtremeParameters,
                             amin,
                             {.doc = "The lowest element over the axes, or NaN if there is one.",
                              .returns = kGivesNumber,
                              .method = true,
                              .aliases = "amin",
                              .fusesOperands = true}};
const ReductionOperator kMax{"max",
                             kExtremeParameters,
                             amax,
                             {.doc = "The highest element over the axes, or NaN if there is one.",
                              .returns = kGivesNumber,
                              .method = true,
                              .aliases = "amax",
                              .fusesOperands = true}};
const ReductionOperator kPtp{
    "ptp",
    "(a: ArrayInput, axis: Integers=None, out: ArrayOutput=None, keepdims: boolean=False)",
    ptp,
    {.doc = "The highest element less the lowest, over the axes.",
     .dtypes = kNumbers,
     .returns = kGivesNumber}};
const ReductionOperator kAny{"any",
                             kTruthParameters,
                             any,
                             {.doc = "Whether any element over the axes is true.",
                              .returns = NUMLANE_WHOLE_GIVES("boolean"),
                              .method = true,
                              .fusesOperands = true}};
const ReductionOperator kAll{"all",
                             kTruthParameters,
                             all,
                             {.doc = "Whether every element over the axes is true.",
                              .returns = NUMLANE_WHOLE_GIVES("boolean"),
                              .method = true,
                              .fusesOperands = true}};
const ReductionOperator kCountNonzero{
    "count_nonzero",
    "(a: ArrayInput, axis: Integers=None, *, keepdims: boolean=False)",
    countNonzero,
    {.doc = "The number of elements over the axes that are not zero.",
     .returns = "-axis, -keepdims => number; -axis, keepdims: false => number; NDArray",
     .fusesOperands = true}};
const ReductionOperator kNansum{
    "nansum",
    kSumParameters,
    nansum,
    {.doc = "The sum over the axes, with NaN taken as 0.", .returns = kGivesNumber}};
const ReductionOperator kNanprod{
    "nanprod",
    kSumParameters,
    nanprod,
    {.doc = "The product over the axes, with NaN taken as 1.", .returns = kGivesNumber}};
const ReductionOperator kNanmin{"nanmin",
                                kExtremeParameters,
                                nanmin,
                                {.doc = "The lowest element over the axes that is not NaN.",
                                 .returns = kGivesNumber,
                                 .fusesOperands = true}};
const ReductionOperator kNanmax{"nanmax",
                                kExtremeParameters,
                                nanmax,
                                {.doc = "The highest element over the axes that is not NaN.",
                                 .returns = kGivesNumber,
                                 .fusesOperands = true}};

}  // namespace
}  // namespace numlane
