#include <algorithm>
#include <cmath>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/cast.h"
#include "ops/reduction/reductions.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/extrema.h"
#include "ufunc/loops/logical.h"
#include "ufunc/loops/power.h"
#include "ufunc/reduction_call.h"

// Means and variances. Each follows NumPy step by step, so that it rounds identically; where the
// options allow, fused kernels do those steps without the temporary arrays.
namespace numlane {
namespace {

// Replaces each contiguous float32 or float64 accumulator by `transform(total, position)`.
template <class Transform>
void transformAccumulators(const Array& accumulators, Transform transform) {
  if (accumulators.isSpec()) return;
  withDType<setOf(DType::Float32, DType::Float64)>(accumulators.dtype(), [&]<DType kDType>() {
    auto* items = accumulators.mutableData<Element<kDType>>();
    const auto count = static_cast<std::size_t>(accumulators.size());
#pragma clang loop unroll(disable) interleave(disable)
    for (std::size_t i = 0; i < count; ++i)
      items[i] = static_cast<Element<kDType>>(transform(static_cast<double>(items[i]), i));
  });
}

bool isFloat32Or64(const Array& accumulators) { return hasFusedKernels(accumulators.dtype(), {}); }

void divideInPlace(const Array& accumulators, const Array& divisor) {
  divide(accumulators, divisor, {.out = {&accumulators}, .casting = Casting::Unsafe});
}

void divideAccumulators(const Array& accumulators, double divisor) {
  transformAccumulators(accumulators, [=](double total, std::size_t) { return total / divisor; });
}

// Divides by each count minus `ddof`, or gives NaN if that is not positive.
void divideByCounts(const Array& accumulators, const Array& counts, double ddof) {
  if (accumulators.isSpec()) return;
  const std::byte* items = counts.data();
  const int width = counts.itemSize();
  transformAccumulators(accumulators, [=](double total, std::size_t i) {
    // A count fits in the low half of 64 bits.
    const double degreesOfFreedom =
        *reinterpret_cast<const std::int32_t*>(items + i * width) - ddof;
    return degreesOfFreedom > 0 ? total / degreesOfFreedom : NAN;
  });
}

double getReducedCount(const Array& accumulators, const Array& a) {
  const std::int64_t count = accumulators.size() == 0 ? 0 : a.size() / accumulators.size();
  return static_cast<double>(count);
}

// The same axes and mask, for an intermediate reduction.
ReduceOptions makeStepOptions(const ReduceOptions& options, bool keepdims,
                              std::optional<DType> dtype) {
  ReduceOptions step = options;
  step.keepdims = keepdims;
  step.dtype = dtype;
  step.out = nullptr;
  return step;
}

// The number of elements reduced into each accumulator, as float64.
Array countReduced(const Array& accumulators, const Array& a, const ReduceOptions& options) {
  if (options.where == nullptr) return scalarOf(getReducedCount(accumulators, a));
  ReduceOptions countOptions = makeStepOptions(options, options.keepdims, std::nullopt);
  countOptions.where = nullptr;
  return convert(countNonzero(broadcastTo(*options.where, a.shape()), countOptions),
                 DType::Float64);
}

Array countNonNan(const Array& a, const ReduceOptions& options, bool keepdims) {
  return convert(sum(logicalNot(isNan(a)), makeStepOptions(options, keepdims, std::nullopt)),
                 DType::Float64);
}

// Unlike sum, mean and var throw for axis 0 of a scalar.
void requireAxes(const Array& a, const ReduceOptions& options) {
  if (a.ndim() == 0 && options.axes) normalizeAxes(*options.axes, 0);
}

void requireInexactResult(const ReduceOptions& options) {
  const DType outDType = options.out != nullptr ? options.out->dtype() : DType::Float64;
  for (const DType dtype : {options.dtype.value_or(DType::Float64), outDType}) {
    if (!isInexact(dtype))
      fail(ErrorKind::Type, "dtype and out must be inexact when a is, but got {}", dtype);
  }
}

Array divideSum(const Array& a, const ReduceOptions& options) {
  Array accumulators = sum(a, options);
  if (options.where == nullptr && options.out == nullptr && isFloat32Or64(accumulators))
    divideAccumulators(accumulators, getReducedCount(accumulators, a));
  else divideInPlace(accumulators, countReduced(accumulators, a, options));
  return accumulators;
}

// An integer sum is exact and needs no widened copy of the array.
Array meanOfNarrowIntegers(const Array& a, const ReduceOptions& options) {
  Array accumulators = sum(a, options);
  if (!accumulators.isSpec() && accumulators.size() != 0) {
    castItems(accumulators.mutableData(), DType::Float64, accumulators.data(), DType::Int64,
              static_cast<std::size_t>(accumulators.size()));
  }
  accumulators.reinterpretAs(DType::Float64);
  divideAccumulators(accumulators, getReducedCount(accumulators, a));
  return accumulators;
}

Array squaredMagnitudes(const Array& x) {
  if (!isComplex(x.dtype())) return multiply(x, x);
  return add(square(realPart(x)), square(imaginaryPart(x)));
}

[[gnu::noinline]] Array composeVariance(const Array& a, const VarianceOptions& options) {
  ReduceOptions sumOptions = options;
  if (!options.dtype && !isInexact(a.dtype())) sumOptions.dtype = DType::Float64;
  const Array centers = options.mean != nullptr
                            ? *options.mean
                            : divideSum(a, makeStepOptions(options, true, sumOptions.dtype));
  Array accumulators = sum(squaredMagnitudes(subtract(a, centers)), sumOptions);
  const Array degreesOfFreedom =
      subtract(countReduced(accumulators, a, options), scalarOf(options.ddof));
  divideInPlace(accumulators, maximum(degreesOfFreedom, scalarOf(0.0)));
  return accumulators;
}

[[gnu::noinline]] Array composeNanVariance(const Array& a, const VarianceOptions& options) {
  requireInexactResult(options);
  const Array centers = options.mean != nullptr
                            ? *options.mean
                            : nanmean(a, makeStepOptions(options, true, options.dtype));
  const Array deviations = emptyLike(a, a.dtype());
  subtract(a, centers, {.out = {&deviations}, .casting = Casting::Unsafe});
  selectInto(deviations, isNan(a), scalarOf(false), deviations);
  const Array degreesOfFreedom =
      subtract(countNonNan(a, options, options.keepdims), scalarOf(options.ddof));
  Array accumulators = sum(squaredMagnitudes(deviations), options);
  divideInPlace(accumulators, degreesOfFreedom);
  selectInto(accumulators, greater(degreesOfFreedom, scalarOf(0.0)), accumulators,
             scalarOf(double{NAN}));
  return accumulators;
}

Array nanVariance(const Array& a, const VarianceOptions& options) {
  if (!isInexact(a.dtype())) return variance(a, options);
  if (!hasFusedKernels(a.dtype(), options) || options.mean != nullptr || !isInOrder(a, Order::A))
    return composeNanVariance(a, options);
  const Array counts = sumTerms(getNonNanCountKernels(a.dtype()), a, options);
  const Array centers = nansum(a, options);
  divideByCounts(centers, counts, 0);
  Array accumulators = sumTerms(getDeviationKernels(a.dtype(), true), a, options, &centers);
  divideByCounts(accumulators, counts, options.ddof);
  return accumulators;
}

Array computeStandardDeviation(VarianceReducer computeVariance, const Array& a,
                               const VarianceOptions& options) {
  if (options.out != nullptr)
    requireCast(DType::Float16, options.out->dtype(), Casting::SameKind, "the result into out");
  Array accumulators = computeVariance(a, options);
  if (options.out == nullptr && isFloat32Or64(accumulators)) {
    transformAccumulators(accumulators, [](double total, std::size_t) { return std::sqrt(total); });
  } else {
    const Casting casting = accumulators.ndim() == 0 ? Casting::Unsafe : Casting::SameKind;
    squareRoot(accumulators, {.out = {&accumulators}, .casting = casting});
  }
  return accumulators;
}

Array nanStandardDeviation(const Array& a, const VarianceOptions& options) {
  return computeStandardDeviation(nanVariance, a, options);
}

}  // namespace

Array mean(const Array& a, const ReduceOptions& options) {
  requireAxes(a, options);
  const DType dtype = a.dtype();
  if (options.dtype || (isInexact(dtype) && dtype != DType::Float16)) return divideSum(a, options);
  if (!isInexact(dtype) && a.itemSize() <= 4 && options.out == nullptr && options.where == nullptr)
    return meanOfNarrowIntegers(a, options);
  ReduceOptions widened = options;
  widened.dtype = dtype == DType::Float16 ? DType::Float32 : DType::Float64;
  if (dtype != DType::Float16 || options.out != nullptr) return divideSum(a, widened);
  const Array accumulators = sum(a, widened);
  // NumPy rounds an array through float32, but not a scalar.
  const Array quotients = divide(accumulators, countReduced(accumulators, a, options));
  return convert(accumulators.ndim() == 0 ? quotients : convert(quotients, DType::Float32), dtype);
}

Array nanmean(const Array& a, const ReduceOptions& options) {
  if (!isInexact(a.dtype())) return mean(a, options);
  if (hasFusedKernels(a.dtype(), options) && isInOrder(a, Order::A)) {
    Array accumulators = nansum(a, options);
    divideByCounts(accumulators, sumTerms(getNonNanCountKernels(a.dtype()), a, options), 0);
    return accumulators;
  }
  requireInexactResult(options);
  const Array counts = countNonNan(a, options, options.keepdims);
  Array accumulators = nansum(a, options);
  divideInPlace(accumulators, counts);
  return accumulators;
}

Array variance(const Array& a, const VarianceOptions& options) {
  requireAxes(a, options);
  const DType dtype = isInexact(a.dtype()) ? a.dtype() : DType::Float64;
  if (!hasFusedKernels(dtype, options) || options.mean != nullptr)
    return composeVariance(a, options);
  const Array centers = mean(a, options);
  const ReduceKernels& kernels = getDeviationKernels(dtype, false);
  Array accumulators = a.isCContiguous()
                           ? sumTerms(kernels, a, options, &centers)
                           : sumTerms(kernels, ensureContiguous(a), options, &centers);
  divideAccumulators(accumulators, std::max(getReducedCount(accumulators, a) - options.ddof, 0.0));
  return accumulators;
}

Array standardDeviation(const Array& a, const VarianceOptions& options) {
  return computeStandardDeviation(variance, a, options);
}

namespace {

// Weights given only along the axes become a view that broadcasts to the array.
Array alignWeights(const Array& weights, const Array& a, const std::optional<Dims>& axes) {
  if (weights.shape() == a.shape()) return weights.view();
  if (!axes) {
    fail(ErrorKind::Type, "axis is required when weights of shape {} differs from a of shape {}",
         weights.shape(), a.shape());
  }
  Dims expectedShape;
  for (const std::int64_t axis : *axes) expectedShape.push_back(a.shape(static_cast<int>(axis)));
  if (weights.shape() != expectedShape) {
    fail(ErrorKind::Value, "weights must have shape {} or {}, but has shape {}", a.shape(),
         expectedShape, weights.shape());
  }
  Array view = weights.viewWithoutAxes();
  for (int axis = 0; axis < a.ndim(); ++axis) view.appendAxis(1, 0);
  for (int i = 0; i < axes->size(); ++i)
    view.setAxis(static_cast<int>((*axes)[i]), weights.shape(i), weights.stride(i));
  return view;
}

Value averageAndScale(const Array& average, const Array& scale) {
  return std::vector{
      scalarIfZeroDim(average),
      scalarIfZeroDim(copyAs(broadcastTo(scale, average.shape()), average.dtype(), Order::C))};
}

Value average(const Array& a, const std::optional<Dims>& axis, const Array* weights, bool returned,
              bool keepdims) {
  ReduceOptions options{.keepdims = keepdims};
  if (axis) options.axes = normalizeAxes(*axis, a.ndim());
  if (weights == nullptr) {
    const Array result = mean(a, options);
    if (result.size() == 0)
      fail(ErrorKind::Value, "a of shape {} gives an empty result of shape {}", a.shape(),
           result.shape());
    return returned ? averageAndScale(result, scalarOf(getReducedCount(result, a)))
                    : scalarIfZeroDim(result);
  }
  const Array aligned = alignWeights(*weights, a, options.axes);
  const DType promoted = promote(a.dtype(), aligned.dtype());
  options.dtype = isInexact(a.dtype()) ? promoted : promote(promoted, DType::Float64);
  const Array scale = sum(aligned, options);
  if (!scale.isSpec() && !firstAs<bool>(all(scale)))
    fail(ErrorKind::Value, "weights must not sum to zero");
  const Array result =
      divide(sum(multiply(a.view(), aligned, {.dtype = options.dtype}), options), scale);
  return returned ? averageAndScale(result, scale) : scalarIfZeroDim(result);
}

constexpr const char* kMeanParameters =
    "(a: ArrayInput, axis: Integers=None, dtype: DTypeInput=None, out: ArrayOutput=None, "
    "keepdims: boolean=False, *, where: ArrayInput=True)";
constexpr const char* kVarianceParameters =
    "(a: ArrayInput, axis: Integers=None, dtype: DTypeInput=None, out: ArrayOutput=None, "
    "ddof: number=0, keepdims: boolean=False, *, where: ArrayInput=True, mean?: ArrayInput, "
    "correction?: number)";

const ReductionOperator kMean{"mean",
                              kMeanParameters,
                              mean,
                              {.doc = "The arithmetic mean over the axes.",
                               .returns = kGivesNumber,
                               .method = true,
                               .fusesOperands = true}};
const ReductionOperator kVar{
    "var",
    kVarianceParameters,
    variance,
    {.doc = "The variance over the axes, with the count less ddof as divisor.",
     .returns = kGivesNumber,
     .method = true}};
const ReductionOperator kStd{
    "std",
    kVarianceParameters,
    standardDeviation,
    {.doc = "The standard deviation over the axes, with the count less ddof as divisor.",
     .returns = kGivesNumber,
     .method = true}};
const ReductionOperator kNanmean{
    "nanmean",
    kMeanParameters,
    nanmean,
    {.doc = "The mean over the axes of the elements that are not NaN.", .returns = kGivesNumber}};
const ReductionOperator kNanvar{
    "nanvar",
    kVarianceParameters,
    nanVariance,
    {.doc = "The variance over the axes of the elements that are not NaN.",
     .returns = kGivesNumber}};
const ReductionOperator kNanstd{
    "nanstd",
    kVarianceParameters,
    nanStandardDeviation,
    {.doc = "The standard deviation over the axes of the elements that are not NaN.",
     .returns = kGivesNumber}};
const Operator kAverage{
    "average(a, axis=None, weights=None, returned=False, *, keepdims=False)",
    average,
    {.doc = "The weighted mean over the axes and, if returned is true, the sum of the weights.",
     .returns = "-axis, returned: true, -keepdims => [number, number]; returned: true => [NDArray, "
                "NDArray]; -axis, -keepdims => number; -axis, keepdims: false => number; NDArray"}};

}  // namespace
}  // namespace numlane
