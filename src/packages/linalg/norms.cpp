#include <cmath>

#include "core/views.h"
#include "ops/indexing/where.h"
#include "ops/manipulation/reshape.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/stacked_products.h"
#include "ops/reduction/reductions.h"
#include "packages/linalg/decompositions.h"
#include "registry/operator.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/power.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// Which norm: by default the root of the sum of squares.
struct NormOrder {
  enum class Kind : std::uint8_t { Default, Number, Frobenius, Nuclear };

  Kind kind = Kind::Default;
  double p = 0;

  explicit NormOrder(const Argument& ord) {
    if (ord.isAbsent()) return;
    if (!ord.is(Value::Kind::String)) {
      kind = Kind::Number;
      p = ord.real();
      return;
    }
    const std::string_view name = ord.string();
    if (name != "nuc" && name != "fro" && name != "f")
      fail(ErrorKind::Value, "{} must be a number, 'fro' or 'nuc', but got '{}'", ord.name, name);
    kind = name == "nuc" ? Kind::Nuclear : Kind::Frobenius;
  }

  void requireVectorOrder() const {
    if (kind > Kind::Number)
      fail(ErrorKind::Value, "ord '{}' is a matrix norm, but x is reduced as vectors",
           kind == Kind::Nuclear ? "nuc" : "fro");
  }
};

Array reduceMax(const Array& magnitudes, const Dims& axes) {
  const Array zero = scalarOf(false);
  return amax(magnitudes, {.axes = axes, .initial = &zero});
}

Array reduceExtremum(const Array& magnitudes, const Dims& axes, double sign) {
  return sign > 0 ? reduceMax(magnitudes, axes) : amin(magnitudes, {.axes = axes});
}

Array computeEuclideanNorm(const Array& x, const Dims& axes) {
  if (axes.size() > 1 && axes.size() == x.ndim())
    return computeEuclideanNorm(ravel(x, Order::K), {0});
  // A long row is a dot product, which needs no array of squares.
  if (axes == Dims{x.ndim() - 1} && !isComplex(x.dtype()) &&
      (x.ndim() == 1 || x.shape().back() >= 16) && x.strides().back() == x.itemSize()) {
    return squareRoot(x.ndim() == 1 ? matmul(x, x) : vecdot(x, x, x.dtype()));
  }
  return squareRoot(
      sum(isComplex(x.dtype()) ? square(realPart(x)) + square(imaginaryPart(x)) : square(x),
          {.axes = axes}));
}

Array vectorNorm(const Array& x, const NormOrder& ord, const Dims& axes) {
  ord.requireVectorOrder();
  if (ord.kind == NormOrder::Kind::Default || ord.p == 2) return computeEuclideanNorm(x, axes);
  if (ord.p == 0)
    return sum(notEqual(x, scalarOf(false)), {.axes = axes, .dtype = getComponentDType(x.dtype())});
  if (std::isinf(ord.p)) return reduceExtremum(absolute(x), axes, ord.p);
  if (ord.p == 1) return sum(absolute(x), {.axes = axes});
  return power(sum(power(absolute(x), weakFloat(ord.p)), {.axes = axes}), weakFloat(1 / ord.p));
}

// Over the last two axes.
Array matrixNorm(const Array& x, const NormOrder& ord) {
  if (ord.kind == NormOrder::Kind::Nuclear) return sum(svd(x, Bases::None).s, {.axes = Dims{-1}});
  if (ord.kind != NormOrder::Kind::Number) return computeEuclideanNorm(x, {-2, -1});
  const double size = std::abs(ord.p);
  if (size == 2) return reduceExtremum(svd(x, Bases::None).s, {-1}, ord.p);
  if (size != 1 && !std::isinf(size))
    fail(ErrorKind::Value,
         "ord of a matrix norm must be 1, -1, 2, -2, Infinity or -Infinity, but got {}", ord.p);
  return reduceExtremum(sum(absolute(x), {.axes = Dims{size == 1 ? -2 : -1}}), {-1}, ord.p);
}

Dims getAllAxes(const Array& x) {
  Dims axes;
  for (int axis = 0; axis < x.ndim(); ++axis) axes.push_back(axis);
  return axes;
}

Value applyKeepdims(const Array& norms, const Array& x, const Dims& axes, bool keepdims) {
  Dims shape = x.shape();
  for (const std::int64_t axis : axes) shape[static_cast<int>(axis)] = 1;
  return scalarIfZeroDim(keepdims ? reshape(norms, shape) : norms);
}

Value norm(const Array& given, const Argument& order, const std::optional<Dims>& axis,
           bool keepdims) {
  const NormOrder ord(order);
  if (!axis && !keepdims && ord.kind == NormOrder::Kind::Default && given.ndim() == 1 &&
      isFloat(given.dtype()))
    return scalarIfZeroDim(squareRoot(matmul(given, given)));
  const Array x = toInexact(given);
  if (axis && axis->size() == 1) ord.requireVectorOrder();
  if (axis && axis->size() > 2)
    fail(ErrorKind::Value, "axis must have 1 or 2 entries, but is {}", *axis);
  const Dims axes = axis ? normalizeAxes(*axis, x.ndim()) : getAllAxes(x);
  if (!axis && ord.kind == NormOrder::Kind::Default)
    return applyKeepdims(computeEuclideanNorm(ravel(x, Order::K), {0}), x, axes, keepdims);
  if (axes.size() == 1) return applyKeepdims(vectorNorm(x, ord, axes), x, axes, keepdims);
  if (axes.size() != 2)
    fail(ErrorKind::Value, "ord requires 1 or 2 axes, but {} axes of x of shape {} are reduced",
         axes.size(), x.shape());
  const int last = x.ndim() - 1;
  const auto columnAxis = static_cast<int>(axes[1] - (axes[1] > axes[0] ? 1 : 0));
  return applyKeepdims(
      matrixNorm(moveAxis(moveAxis(x, static_cast<int>(axes[0]), last), columnAxis, last), ord), x,
      axes, keepdims);
}

Value normOfVectors(const Array& x, const std::optional<Dims>& axis, bool keepdims,
                    const Argument& ord) {
  const Dims axes = axis ? normalizeAxes(*axis, x.ndim()) : getAllAxes(x);
  return applyKeepdims(vectorNorm(toInexact(x), NormOrder(ord), axes), x, axes, keepdims);
}

Value normOfMatrices(const Array& x, bool keepdims, const Argument& ord) {
  return norm(x, ord, Dims{-2, -1}, keepdims);
}

// A matrix that is not finite counts as singular, and does not fail the others in its stack.
Array getSingularValuesOrZeros(const Array& x) {
  const Array isUsable = all(isFinite(x), {.axes = Dims{-2, -1}, .keepdims = true});
  return svd(where(isUsable, x, scalarOf(false)), Bases::None).s;
}

Array computeCondition(const Array& x, const NormOrder& ord) {
  if (ord.kind == NormOrder::Kind::Default || std::abs(ord.p) == 2) {
    const Array s = getSingularValuesOrZeros(x);
    const Array first = pickAxis(s, s.ndim() - 1, 0);
    const Array last = pickAxis(s, s.ndim() - 1, s.shape().back() - 1);
    return ord.p < 0 ? last / first : first / last;
  }
  const Array inverted = inverseOrNan(x);
  if (ord.kind != NormOrder::Kind::Nuclear) return matrixNorm(x, ord) * matrixNorm(inverted, ord);
  const Array s = getSingularValuesOrZeros(x);
  const Array ratio = sum(s, {.axes = Dims{-1}}) * sum(reciprocal(s), {.axes = Dims{-1}});
  return where(any(isNan(inverted), {.axes = Dims{-2, -1}}), weakFloat(NAN), ratio);
}

Value cond(const Array& given, const Argument& p) {
  requireMatrices(given);
  if (given.shape().back() == 0 || given.shape(given.ndim() - 2) == 0)
    fail(ErrorKind::LinAlg, "x must not be empty, but has shape {}", given.shape());
  const Array x = convert(given, getLinalgDType(given.dtype()));
  const Array hasNan = any(isNan(x), {.axes = Dims{-2, -1}});
  const Array ratio = computeCondition(x, NormOrder(p));
  // A NaN result for a matrix without NaN means that it is singular.
  return scalarIfZeroDim(
      where(hasNan, weakFloat(NAN), where(isNan(ratio), weakFloat(INFINITY), ratio)));
}

constexpr const char* kNormOrNorms = "-axis, -keepdims => number; any";

const Operator kNorm{"linalg.norm(x, ord: NormOrder=None, axis=None, keepdims=False)",
                     norm,
                     {.doc = "The norm of a vector or a matrix, or of those along some axes.",
                      .returns = kNormOrNorms,
                      .isPure = true}};
const Operator kVectorNorm{
    "linalg.vector_norm(x, *, axis=None, keepdims=False, ord: number=2)",
    normOfVectors,
    {.doc = "The vector norm over some axes, or all.", .returns = kNormOrNorms}};
const Operator kMatrixNorm{"linalg.matrix_norm(x, *, keepdims=False, ord: NormOrder='fro')",
                           normOfMatrices,
                           {.doc = "The matrix norm over the last two axes.", .returns = "any"}};
const Operator kCond{
    "linalg.cond(x, p: NormOrder=None)", cond, {.doc = "The condition number.", .returns = "any"}};

}  // namespace
}  // namespace numlane
