#include <cmath>
#include <numbers>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/axis_slices.h"
#include "iter/iterate.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

struct UnwrapOptions {
  double period;
  double half;  // rounded down, for integers
  double discont;
};

// The running total of the corrections that bring each step to within half a period.
template <class T>
void accumulateCorrections(const AxisSlice& slice, const UnwrapOptions& options) {
  const auto period = static_cast<T>(options.period);
  const auto half = static_cast<T>(options.half);
  const auto discont = static_cast<T>(options.discont);
  T total = 0;
  for (std::size_t i = 0; i < slice.sourceLength; ++i) {
    const T step = reinterpret_cast<const T*>(slice.source)[i];
    if (!(std::abs(step) < discont)) {
      const T shiftedStep = step + half;
      // Within a period of the range, one exact subtraction does what fmod would.
      T phase = shiftedStep >= period && shiftedStep < 2 * period ? shiftedStep - period
                : std::abs(shiftedStep) < period                  ? shiftedStep
                                                                  : std::fmod(shiftedStep, period);
      if (phase != 0 && (phase < 0) != (period < 0)) phase += period;
      phase -= half;
      total += (phase == -half && step > 0 && 2 * half == period ? half : phase) - step;
    }
    reinterpret_cast<T*>(slice.target)[i] = total;
  }
}

Array unwrap(const Array& p, std::optional<double> discont, std::int64_t axis,
             const Argument& givenPeriod) {
  if (p.ndim() == 0) fail(ErrorKind::Value, "p must have at least 1 dimension, but is 0-d");
  const int axisIndex = normalizeAxis(axis, p.ndim());
  const Array period =
      givenPeriod.isAbsent() ? weakFloat(2 * std::numbers::pi) : givenPeriod.array();
  const Array samples = p.view();
  const DType dtype = resultType({{&samples, &period}});
  if (isComplex(dtype) || period.ndim() != 0)
    fail(ErrorKind::Type,
         "p must be real and period a real scalar, but p is {} and period is {} of shape {}",
         p.dtype(), period.dtype(), period.shape());
  requireFit(period, dtype);
  const auto length = firstAs<double>(period);
  const UnwrapOptions options{length, isFloat(dtype) ? length / 2 : std::floor(length / 2),
                              discont.value_or(length / 2)};

  const Range later{1, std::max<std::int64_t>(p.shape(axisIndex) - 1, 0)};
  const Array given = p.dtype() == DType::Bool ? convert(samples, dtype) : samples;
  const DType working = isFloat(dtype) ? promote(dtype, DType::Float32) : DType::Float64;
  const Array corrections = convert(
      sliceAxis(given, axisIndex, later) - sliceAxis(given, axisIndex, {0, later.count}), working);
  const auto accumulate =
      working == DType::Float32 ? accumulateCorrections<float> : accumulateCorrections<double>;
  forEachAxisSlice(corrections, corrections, axisIndex,
                   [&](const AxisSlice& slice) { accumulate(slice, options); });

  Array result = copyAs(samples, dtype);
  const Array rest = sliceAxis(result, axisIndex, later);
  add(rest, isFloat(dtype) ? corrections : convert(convert(corrections, DType::Int64), dtype),
      {.out = {&rest}});
  return result;
}

const Operator kUnwrap{
    "unwrap(p, discont=None, axis=-1, *, period?: Scalar | NDArray)",
    unwrap,
    {.doc = "Removes the jumps of a phase by adding whole periods, by default of 2 pi.",
     .dtypes = kBool | kReals}};

}  // namespace
}  // namespace numlane
