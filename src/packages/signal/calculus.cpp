// Derivatives and integrals of samples.
#include "core/layout.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "ops/reduction/reductions.h"
#include "registry/operator.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// The samples from `first` on, with the axis shortened by `dropped`.
Array sliceShifted(const Array& a, int axis, std::int64_t first, std::int64_t dropped) {
  return sliceAxis(a, axis, {first, std::max<std::int64_t>(a.shape(axis) - dropped, 0)});
}

Array computeSteps(const Array& a, int axis) {
  return sliceShifted(a, axis, 1, 1) - sliceShifted(a, axis, 0, 1);
}

// Reshapes a 1-d array to broadcast along `axis` of an array like `a`.
Array alignToAxis(const Array& line, const Array& a, int axis) {
  return moveAxis(withAtLeastDims(line, a.ndim()), a.ndim() - 1, axis);
}

Array convertIntegersToFloat(const Array& a) {
  return isInteger(a.dtype()) ? convert(a, DType::Float64) : a;
}

// A scalar, where the samples are evenly spaced, and otherwise their steps.
Array readSpacing(const Array& given, std::int64_t length) {
  if (given.ndim() == 0)
    return given.literal == Literal::None || isComplex(given.dtype())
               ? given
               : weakFloat(firstAs<double>(given));
  if (given.shape() != Dims{length})
    fail(ErrorKind::Value, "the coordinates in varargs must have shape {}, but have shape {}",
         Dims{length}, given.shape());
  const Array steps = computeSteps(convertIntegersToFloat(given), 0);
  normalizeIndex(0, steps.size(), 0);
  const Array first = pickAxis(steps, 0, 0);
  return !steps.isSpec() && firstAs<bool>(all(equal(steps, first))) ? first : steps;
}

// Python's arithmetic on two floats gives a float, which is still weak.
Array copyWeakness(Array result, const Array& spacing) {
  result.literal = spacing.literal;
  return result;
}

// Three weights times the three samples from `first`.
Array sumWeightedSamples(const std::array<Array, 3>& weights, const Array& f, int axis,
                         std::int64_t first, std::int64_t count) {
  const auto term = [&](int i) { return weights[i] * sliceAxis(f, axis, {first + i, count}); };
  return term(0) + term(1) + term(2);
}

void fillInterior(const Array& out, const Array& f, int axis, const Array& spacing) {
  const Array inner = sliceShifted(out, axis, 1, 2);
  if (spacing.ndim() == 0) {
    subtract(sliceShifted(f, axis, 2, 2), sliceShifted(f, axis, 0, 2), {.out = {&inner}});
    divide(inner, copyWeakness(2 * spacing, spacing),
           {.out = {&inner}, .casting = Casting::Unsafe});
    return;
  }
  const Array before = alignToAxis(sliceShifted(spacing, 0, 0, 1), f, axis);
  const Array after = alignToAxis(sliceShifted(spacing, 0, 1, 1), f, axis);
  const Array totalStep = before + after;
  copyInto(inner,
           sumWeightedSamples({-after / (before * totalStep), (after - before) / (before * after),
                               before / (after * totalStep)},
                              f, axis, 0, inner.shape(axis)));
}

Array computeEdgeGradient(const Array& f, int axis, const Array& spacing, bool atEnd,
                          bool isQuadratic) {
  const std::int64_t first = atEnd ? f.shape(axis) - (isQuadratic ? 3 : 2) : 0;
  const auto step = [&](int i) {
    return spacing.ndim() == 0 ? spacing : pickAxis(spacing, 0, first + i);
  };
  if (!isQuadratic) return computeSteps(sliceAxis(f, axis, {first, 2}), axis) / step(0);
  if (spacing.ndim() == 0) {
    const auto divideBySpacing = [&](double weight) {
      return copyWeakness(weakFloat(weight) / spacing, spacing);
    };
    return sumWeightedSamples({divideBySpacing(atEnd ? 0.5 : -1.5), divideBySpacing(atEnd ? -2 : 2),
                               divideBySpacing(atEnd ? 1.5 : -0.5)},
                              f, axis, first, 1);
  }
  const Array a = step(0);
  const Array b = step(1);
  const Array totalStep = a + b;
  if (atEnd)
    return sumWeightedSamples(
        {b / (a * totalStep), -totalStep / (a * b), (2 * b + a) / (b * totalStep)}, f, axis, first,
        1);
  return sumWeightedSamples(
      {-(2 * a + b) / (a * totalStep), totalStep / (a * b), -a / (b * totalStep)}, f, axis, first,
      1);
}

Value gradient(const Array& given, const Argument& varargs, const std::optional<Dims>& axis,
               std::int64_t edgeOrder) {
  Dims axes = normalizeAxes(axis.value_or(Dims()), given.ndim());
  for (int i = 0; !axis && i < given.ndim(); ++i) axes.push_back(i);
  std::vector<Array> spacings = varargs.arrays();
  if (spacings.empty()) spacings.push_back(weakFloat(1));
  if (spacings.size() == 1 && spacings[0].ndim() == 0)
    spacings.resize(axes.size(), Array(spacings[0]));
  if (std::ssize(spacings) != axes.size())
    fail(ErrorKind::Type, "varargs must hold one spacing, or one for each of {} axes, but holds {}",
         axes.size(), spacings.size());
  if (edgeOrder != 1 && edgeOrder != 2)
    fail(ErrorKind::Value, "edge_order must be 1 or 2, but got {}", edgeOrder);

  const Array f = convertIntegersToFloat(given.view());
  std::vector<Array> slopes;
  for (int i = 0; i < axes.size(); ++i) {
    const auto axisIndex = static_cast<int>(axes[i]);
    const Array spacing = readSpacing(spacings[i], f.shape(axisIndex));
    if (f.shape(axisIndex) <= edgeOrder)
      fail(ErrorKind::Value,
           "f must have at least edge_order + 1 = {} samples along axis {}, but has {}",
           edgeOrder + 1, axisIndex, f.shape(axisIndex));
    const Array& out = slopes.emplace_back(emptyLike(f, f.dtype()));
    fillInterior(out, f, axisIndex, spacing);
    for (const bool atEnd : {false, true}) {
      copyInto(sliceAxis(out, axisIndex, {atEnd ? f.shape(axisIndex) - 1 : 0, 1}),
               computeEdgeGradient(f, axisIndex, spacing, atEnd, edgeOrder == 2));
    }
  }
  return axes.size() == 1 ? Value(slopes[0]) : Value(std::move(slopes));
}

Value trapezoid(const Array& y, const Array* x, const Array& dx, std::int64_t axis) {
  if (x != nullptr && x->ndim() != 1) normalizeAxis(axis, x->ndim());
  const auto axisIndex = static_cast<int>(normalizeIndex(axis, y.ndim(), 0));
  const auto widths = [&] {
    if (x == nullptr) return dx.ndim() == 0 ? readSpacing(dx, 0) : dx;
    return x->ndim() == 1 ? alignToAxis(computeSteps(*x, 0), y, axisIndex)
                          : computeSteps(*x, normalizeAxis(axis, x->ndim()));
  };
  const Array areas =
      widths() * (sliceShifted(y, axisIndex, 1, 1) + sliceShifted(y, axisIndex, 0, 1));
  return scalarIfZeroDim(
      sum(isFloat(areas.dtype()) ? multiply(areas, weakFloat(0.5), {.out = {&areas}}) : areas / 2,
          {.axes = Dims{axis}}));
}

const Operator kGradient{"gradient(f, *varargs, axis=None, edge_order=1)",
                         gradient,
                         {.doc = "The slopes along each axis, by central differences: one array, "
                                 "or a list. varargs are spacings or coordinates.",
                          .dtypes = kNumbers,
                          .returns = "f: Vector => NDArray; axis: number => NDArray; any",
                          .isPure = true}};
const Operator kTrapezoid{
    "trapezoid(y, x=None, dx=1, axis=-1)",
    trapezoid,
    {.doc = "The integral along an axis, by the trapezoidal rule.", .returns = "any"}};

}  // namespace
}  // namespace numlane
