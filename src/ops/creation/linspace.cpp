// A given number of samples, evenly spaced on a linear or a logarithmic scale.
#include "ops/creation/linspace.h"

#include <cmath>
#include <limits>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/creation/arange.h"
#include "ops/indexing/nonzero.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/logarithm.h"
#include "ufunc/loops/power.h"
#include "ufunc/loops/rounding.h"

namespace numlane {
namespace {

std::int64_t countIntervals(std::int64_t num, bool endpoint) { return endpoint ? num - 1 : num; }

// A spec has no values, and so no zeros.
bool hasZero(const Array& array) {
  return !InferenceScope::active() && flatnonzero(array).size() != array.size();
}

// Integers are rounded down, not toward zero.
Array castSamples(const Array& samples, std::optional<DType> dtype) {
  if (!dtype) return samples;
  return convert(isInteger(*dtype) ? floor(samples, {.out = {&samples}}) : samples, *dtype);
}

Array moveSampleAxis(const Array& samples, std::int64_t axis) {
  return axis == 0 ? samples : moveAxis(samples, 0, normalizeAxis(axis, samples.ndim()));
}

Value linspaceOperator(const Argument& start, const Argument& stop, std::int64_t num, bool endpoint,
                       bool retstep, std::optional<DType> dtype, std::int64_t axis) {
  if (start.is(Value::Kind::Number) && stop.is(Value::Kind::Number) && !retstep)
    return moveSampleAxis(castSamples(linspace(start.real(), stop.real(), num, endpoint), dtype),
                          axis);
  std::optional<Array> step;
  const Array samples =
      moveSampleAxis(linspace(start.array(), stop.array(), num, endpoint, dtype, &step), axis);
  if (!retstep) return samples;
  return std::vector<Value>{
      samples, step ? scalarIfZeroDim(*step) : std::numeric_limits<double>::quiet_NaN()};
}

// As an operand that has the axes of both bounds, and is weak if it was.
Array expandToBoundDims(const Array& operand, int ndim) {
  return operand.ndim() >= ndim ? operand : withAtLeastDims(operand, ndim);
}

Array logspace(const Array& start, const Array& stop, std::int64_t num, bool endpoint,
               const Array& base, std::optional<DType> dtype, std::int64_t axis) {
  const int ndim = base.ndim() == 0 ? 0 : std::max({start.ndim(), stop.ndim(), base.ndim()});
  const Array exponents = moveSampleAxis(
      linspace(expandToBoundDims(start, ndim), expandToBoundDims(stop, ndim), num, endpoint), axis);
  const Array powers = power(
      ndim == 0 ? base : insertAxis(expandToBoundDims(base, ndim), normalizeAxis(axis, ndim + 1)),
      exponents);
  return convert(powers, dtype.value_or(powers.dtype()));
}

Array geomspace(const Array& start, const Array& stop, std::int64_t num, bool endpoint,
                std::optional<DType> dtype, std::int64_t axis) {
  if (hasZero(start) || hasZero(stop))
    fail(ErrorKind::Value, "{} must not contain zero", hasZero(start) ? "start" : "stop");
  DType working = promote(promote(start.dtype(), stop.dtype()), dtype.value_or(DType::Float64));
  if (!isInexact(working)) working = DType::Float64;
  // Rotating `start` onto the positive real axis keeps negative and complex bounds off the branch
  // cut.
  const Array origin = convert(start.view(), working);
  const Array direction = sign(origin);
  const Array first = divide(origin, direction);
  const Array last = divide(convert(stop.view(), working), direction);
  const Array samples = logspace(commonLog(first), commonLog(last), num, endpoint,
                                 filled({}, getComponentDType(working), 10), working, 0);
  if (num > 0) copyInto(pickAxis(samples, 0, 0), first);
  if (num > 1 && endpoint) copyInto(pickAxis(samples, 0, num - 1), last);
  multiply(samples, direction, {.out = {&samples}});
  return convert(moveSampleAxis(samples, axis), dtype.value_or(working));
}

const Operator kLinspace{
    "linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0)",
    linspaceOperator,
    {.doc = "A number of evenly spaced values from start to stop.",
     .returns = "retstep: true => [NDArray, any]; NDArray",
     .isPure = true}};
const Operator kLogspace{
    "logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None, axis=0)",
    logspace,
    {.doc = "Powers of a base whose exponents are evenly spaced from start to stop."}};
const Operator kGeomspace{"geomspace(start, stop, num=50, endpoint=True, dtype=None, axis=0)",
                          geomspace,
                          {.doc = "A geometric progression from start to stop."}};

}  // namespace

Array linspace(double start, double stop, std::int64_t num, bool endpoint) {
  const double step = (stop - start) /
                      static_cast<double>(std::max<std::int64_t>(countIntervals(num, endpoint), 1));
  if (step == 0) return linspace(scalarOf(start), scalarOf(stop), num, endpoint);
  Array samples = makeRamp(start, step, num);
  if (endpoint && num > 1 && !samples.isSpec()) samples.mutableData<double>()[num - 1] = stop;
  return samples;
}

Array linspace(const Array& start, const Array& stop, std::int64_t num, bool endpoint,
               std::optional<DType> dtype, std::optional<Array>* step) {
  DType working = resultType({{&start, &stop}});
  if (!isInexact(working)) working = DType::Float64;
  const Array first = convert(start.view(), working);
  const Array last = convert(stop.view(), working);
  Array factor = subtract(last, first);
  Array positions = convert(makeRamp(0, 1, num), working);
  for (int axis = 0; axis < factor.ndim(); ++axis) positions.appendAxis(1, 0);
  if (const std::int64_t intervals = countIntervals(num, endpoint); intervals > 0) {
    const Array divisor = filled({}, working, static_cast<double>(intervals));
    const Array spacing = divide(factor, divisor);
    if (step != nullptr) step->emplace(spacing);
    // If the spacing underflows to 0, divide the positions instead, so that the samples still
    // differ.
    if (hasZero(spacing)) positions = divide(positions, divisor);
    else factor = spacing;
  }
  const Array samples = multiply(positions, factor);
  add(samples, first, {.out = {&samples}});
  if (endpoint && num > 1) copyInto(pickAxis(samples, 0, num - 1), last);
  return castSamples(samples, dtype);
}

}  // namespace numlane
