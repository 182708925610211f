// dot and the related products, in which every axis that is not contracted is kept.
#include "ops/matmul/tensor_products.h"

#include "core/promotion.h"
#include "core/views.h"
#include "ops/matmul/matmul.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// A matrix with a row for each position along the axes that are kept, which it adds to `shape`.
Array reshapeForContraction(const Array& array, const Dims& summed, Dims& shape) {
  Dims order;
  std::array<std::int64_t, 2> lengths{1, 1};
  for (int axis = 0; axis < array.ndim(); ++axis) {
    const bool isKept = std::ranges::find(summed, axis) == summed.end();
    lengths[isKept ? 0 : 1] *= array.shape(axis);
    if (!isKept) continue;
    order.push_back(axis);
    shape.push_back(array.shape(axis));
  }
  for (const std::int64_t axis : summed) order.push_back(axis);
  return reshape(permuteAxes(array, order), {lengths[0], lengths[1]});
}

Array contract(const Array& a, const Dims& axesA, const Array& b, const Dims& axesB) {
  bool matches = axesA.size() == axesB.size();
  for (int i = 0; matches && i < axesA.size(); ++i) {
    matches = a.shape(static_cast<int>(axesA[i])) == b.shape(static_cast<int>(axesB[i]));
  }
  if (!matches)
    fail(ErrorKind::Value, "axes {} of a with shape {} do not match axes {} of b with shape {}",
         axesA, a.shape(), axesB, b.shape());
  Dims shape;
  const Array left = reshapeForContraction(a, axesA, shape);
  const Array right = reshapeForContraction(b, axesB, shape);
  return reshape(matmul(left, swapLastAxes(right)), shape);
}

Value dotInto(const Array& a, const Array& b, std::optional<Destination> out) {
  if (a.ndim() > 0 && b.ndim() > 0 && a.shape().back() != b.shape(std::max(b.ndim() - 2, 0))) {
    fail(ErrorKind::Value, "a of shape {} and b of shape {} have mismatched inner dimensions",
         a.shape(), b.shape());
  }
  const Array product = dot(a, b);
  if (!out) return scalarIfZeroDim(product);
  if (out->array.dtype() != product.dtype() || !out->array.isCContiguous()) {
    fail(ErrorKind::Value,
         "out must be C-contiguous with dtype {}, but has dtype {} and strides {}", product.dtype(),
         out->array.dtype(), out->array.strides());
  }
  const Array& written = copyToOutput(product, out->array, Casting::No);
  return product.ndim() == 0 ? scalarIfZeroDim(written) : makeOperandRef(written);
}

Value vdot(const Array& a, const Array& b) {
  return scalarIfZeroDim(matmul(conjugateIfComplex(flatten(a)), flatten(b)));
}

Value inner(const Array& a, const Array& b) {
  return scalarIfZeroDim(
      a.ndim() == 0 || b.ndim() <= 1 ? dot(a, b) : contract(a, {a.ndim() - 1}, b, {b.ndim() - 1}));
}

Value outerInto(const Array& a, const Array& b, std::optional<Destination> out) {
  if (!out) return outer(a, b);
  return makeOperandRef(multiply(insertAxis(flatten(a), 1), flatten(b), {.out = {&out->array}}));
}

Value kron(const Array& a, const Array& b) {
  if (a.ndim() == 0 || b.ndim() == 0) return scalarIfZeroDim(a * b);
  const int ndim = std::max(a.ndim(), b.ndim());
  const Array left = withAtLeastDims(a, ndim);
  const Array right = withAtLeastDims(b, ndim);
  // Each axis of the result is one of `a` and then one of `b`.
  Array expandedLeft = left.viewWithoutAxes();
  Array expandedRight = right.viewWithoutAxes();
  const auto interleave = [](Array& target, Array& other, std::int64_t length,
                             std::int64_t stride) {
    if (length == 1) return;
    target.appendAxis(length, stride);
    other.appendAxis(1, 0);
  };
  Dims shape;
  for (int axis = 0; axis < ndim; ++axis) {
    interleave(expandedLeft, expandedRight, left.shape(axis), left.stride(axis));
    interleave(expandedRight, expandedLeft, right.shape(axis), right.stride(axis));
    shape.push_back(left.shape(axis) * right.shape(axis));
  }
  return reshape(multiply(expandedLeft, expandedRight, {.order = Order::C}), shape);
}

template <class T>
void crossKernel(T* out, const T* a, std::size_t aStep, const T* b, std::size_t bStep,
                 std::int64_t count) {
  for (; count > 0; --count, out += 3, a += aStep, b += bStep) {
    const T x = a[1] * b[2] - a[2] * b[1];
    const T y = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
    out[1] = y;
    out[0] = x;
  }
}

const Operator kDot{
    "dot(a, b, out=None)",
    dotInto,
    {.doc = "The sum of products over the last axis of a and the last but one of b.",
     .returns = "a: Vector, b: Vector, -out => number; any",
     .method = true,
     .isPure = true}};
const Operator kVdot{
    "vdot(a, b)",
    vdot,
    {.doc = "The dot product of the flattened arrays, the first conjugated.", .returns = "any"}};
const Operator kInner{
    "inner(a, b)", inner, {.doc = "The sum of products over the last axes.", .returns = "any"}};
const Operator kOuter{
    "outer(a, b, out=None)",
    outerInto,
    {.doc = "The product of each element of a with each of b, as a matrix.", .isPure = true}};
const Operator kTensordot{"tensordot(a, b, axes: Integer | readonly [Integers, Integers]=2)",
                          tensordot,
                          {.doc = "The sum of products over the given axes.", .isPure = true}};
const Operator kKron{
    "kron(a, b)",
    kron,
    {.doc = "The Kronecker product: a block of b for each element of a.", .isPure = true}};
const Operator kCross{
    "cross(a, b, axisa=-1, axisb=-1, axisc=-1, axis=None)",
    crossAlong,
    {.doc = "The cross products of 3-d vectors.", .dtypes = kNumbers, .isPure = true}};

}  // namespace

Array dot(const Array& a, const Array& b) {
  if (a.ndim() == 0 || b.ndim() == 0) return a.view() * b.view();
  return b.ndim() <= 2 ? matmul(a, b) : contract(a, {a.ndim() - 1}, b, {b.ndim() - 2});
}

Array tensordot(const Array& a, const Array& b, const Argument& axes) {
  std::array<Dims, 2> summed;
  if (axes.is(Value::Kind::Number) || (axes.is(Value::Kind::Array) && axes.array().ndim() == 0)) {
    for (std::int64_t i = 0, count = axes.integer(); i < count; ++i) {
      summed[0].push_back(i - count);
      summed[1].push_back(i);
    }
  } else {
    const std::vector<Array> pair = axes.arrays();
    if (pair.size() != 2)
      fail(ErrorKind::Value, "axes must be a count or a pair, but has {} entries", pair.size());
    for (std::size_t i = 0; i < 2; ++i) {
      Value entry(pair[i]);
      summed[i] = Argument{entry, axes.name}.dims();
    }
  }
  for (std::size_t i = 0; i < 2; ++i) {
    const int ndim = (i == 0 ? a : b).ndim();
    for (std::int64_t& axis : summed[i]) axis = normalizeIndex(axis, ndim, 0);
    summed[i] = normalizeAxes(summed[i], ndim);
  }
  return contract(a, summed[0], b, summed[1]);
}

Array outer(const Array& a, const Array& b) { return insertAxis(flatten(a), 1) * flatten(b); }

Array cross(const Array& a, const Array& b) {
  if (a.shape().back() != 3 || b.shape().back() != 3) {
    fail(ErrorKind::Value, "a and b must hold vectors of length 3, but have lengths {} and {}",
         a.shape().back(), b.shape().back());
  }
  Dims shape = a.shape();
  broadcastInto(shape, b.shape());
  const DType dtype = promote(a.dtype(), b.dtype());
  Array product = Array::empty(shape, dtype);
  constexpr DTypeSet kFused = setOf(DType::Float32, DType::Float64);
  if (contains(kFused, dtype) && !product.isSpec()) {
    const auto makeContiguous = [&](const Array& v) {
      return convert(v.size() == 3 || v.shape() == shape ? v : broadcastTo(v, shape), dtype,
                     Order::C);
    };
    const Array left = makeContiguous(a);
    const Array right = makeContiguous(b);
    withDType<kFused>(dtype, [&]<DType kDType>() {
      using T = Element<kDType>;
      crossKernel(product.mutableData<T>(), left.data<T>(), left.size() == 3 ? 0 : 3,
                  right.data<T>(), right.size() == 3 ? 0 : 3, product.size() / 3);
    });
    return product;
  }
  const auto getComponent = [](const Array& v, int i) { return pickAxis(v, v.ndim() - 1, i % 3); };
  for (int i = 0; i < 3; ++i) {
    const Array out = getComponent(product, i);
    subtract(getComponent(a, i + 1) * getComponent(b, i + 2),
             getComponent(a, i + 2) * getComponent(b, i + 1), {.out = {&out}});
  }
  return product;
}

Array crossAlong(const Array& a, const Array& b, std::int64_t axisA, std::int64_t axisB,
                 std::int64_t axisC, std::optional<std::int64_t> axis) {
  if (a.ndim() == 0 || b.ndim() == 0)
    fail(ErrorKind::Value, "a and b must have at least 1 dimension, but have shapes {} and {}",
         a.shape(), b.shape());
  const auto moveAxisLast = [&](const Array& vectors, std::int64_t vectorAxis) {
    return moveAxis(vectors, normalizeAxis(axis.value_or(vectorAxis), vectors.ndim()),
                    vectors.ndim() - 1);
  };
  const Array product = cross(moveAxisLast(a, axisA), moveAxisLast(b, axisB));
  return moveAxis(product, product.ndim() - 1, normalizeAxis(axis.value_or(axisC), product.ndim()));
}

}  // namespace numlane
