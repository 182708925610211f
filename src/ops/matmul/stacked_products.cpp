// The generalized ufuncs: matmul, matvec, vecmat and vecdot.
#include "ops/matmul/stacked_products.h"

#include "core/promotion.h"
#include "core/views.h"
#include "ops/matmul/matmul.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

Array matvec(const Array& a, const Array& b, DType dtype) {
  const Array columns = multiplyMatrices(a, insertAxis(b, b.ndim()), dtype);
  return pickAxis(columns, columns.ndim() - 1, 0);
}

Array vecmat(const Array& a, const Array& b, DType dtype) {
  return matvec(swapLastAxes(b), conjugateIfComplex(a), dtype);
}

// A product, with the counts of its core axes. The other axes broadcast.
struct Product {
  Array (*compute)(const Array&, const Array&, DType);
  // Of the two inputs. Those of matmul may also be 1.
  std::array<int, 2> coreAxes;
};

constexpr Product kMatmul{matmul, {2, 2}};
constexpr Product kMatvec{matvec, {2, 1}};
constexpr Product kVecmat{vecmat, {1, 2}};
constexpr Product kVecdot{vecdot, {1, 1}};

// The order of axes that puts the `core` ones last.
Dims orderCoreAxesLast(const Dims& core, int count, int ndim) {
  if (core.size() != count)
    fail(ErrorKind::Axis, "each entry of axes must have {} items, but got {}", count, core);
  const Dims last = normalizeAxes(core, ndim);
  Dims order;
  for (int axis = 0; axis < ndim; ++axis) {
    if (std::ranges::find(last, axis) == last.end()) order.push_back(axis);
  }
  for (const std::int64_t axis : last) order.push_back(axis);
  return order;
}

// The core axes of the inputs and of the result, or none if they are the last.
std::vector<Dims> readAxes(const Product& product, const Argument& axes,
                           std::optional<std::int64_t> axis, bool keepdims) {
  if ((axis || keepdims) && &product != &kVecdot)
    fail(ErrorKind::Type, "axis and keepdims are supported only by vecdot");
  if (axis && !axes.isAbsent())
    fail(ErrorKind::Type, "axis and axes are mutually exclusive, but got axis = {} and axes = {}",
         *axis, axes.value);
  if (axis) return {{*axis}, {*axis}, keepdims ? Dims{*axis} : Dims()};
  std::vector<Dims> entries;
  if (axes.isAbsent()) return entries;
  for (const Array& entry : axes.arrays()) {
    Value value(entry);
    entries.push_back(Argument{value, axes.name}.dims());
  }
  if (entries.size() == 2 && &product == &kVecdot) entries.push_back(keepdims ? Dims{-1} : Dims());
  if (entries.size() != 3)
    fail(ErrorKind::Value, "axes must have an entry for each input and for the result, but has {}",
         entries.size());
  return entries;
}

Array computeAlong(const Product& product, const Array& a, const Array& b, DType dtype,
                   const std::vector<Dims>& axes, bool keepdims) {
  std::array<int, 2> counts = product.coreAxes;
  for (int i = 0; i < 2; ++i) {
    const int ndim = (i == 0 ? a : b).ndim();
    if (&product == &kMatmul && ndim == 1) counts[i] = 1;
    if (ndim < counts[i])
      fail(ErrorKind::Value, "x{} must have at least {} dimensions, but has {}", i + 1, counts[i],
           ndim);
  }
  const auto compute = [&](const Array& left, const Array& right) {
    if (left.shape().back() != right.shape(right.ndim() - counts[1])) {
      fail(ErrorKind::Value, "x1 of shape {} and x2 of shape {} have mismatched inner dimensions",
           a.shape(), b.shape());
    }
    return product.compute(left, right, dtype);
  };
  if (axes.empty() && !keepdims) return compute(a, b);
  const auto moveCoreAxes = [&](const Array& input, int i) {
    return axes.empty() ? input
                        : permuteAxes(input, orderCoreAxesLast(axes[i], counts[i], input.ndim()));
  };
  Array result = compute(moveCoreAxes(a, 0), moveCoreAxes(b, 1));
  if (keepdims) result = insertAxis(result, result.ndim());
  if (axes.empty()) return result;
  const Dims order =
      orderCoreAxesLast(axes[2], counts[0] + counts[1] - (keepdims ? 1 : 2), result.ndim());
  Dims inverse = order;
  for (int i = 0; i < order.size(); ++i) inverse[static_cast<int>(order[i])] = i;
  return permuteAxes(result, inverse);
}

Value callProduct(const Operator& op, Arguments& arguments) {
  const auto& product = *static_cast<const Product*>(op.userData());
  const Array& a = arguments.get(op, 0).array();
  const Array& b = arguments.get(op, 1).array();
  if (arguments.count() == 2)
    return scalarIfZeroDim(computeAlong(product, a, b, promote(a.dtype(), b.dtype()), {}, false));

  const auto read = [&]<class T>(std::size_t index) {
    return Reader<T>::read(arguments.get(op, index));
  };
  const auto out = read.operator()<std::optional<Destination>>(2);
  const bool keepdims = read.operator()<bool>(5);
  const std::vector<Dims> axes = readAxes(
      product, arguments.get(op, 3), read.operator()<std::optional<std::int64_t>>(4), keepdims);
  const Casting casting = read.operator()<Casting>(6);
  const Order order = read.operator()<Order>(7);
  const auto requestedDType = read.operator()<std::optional<DType>>(8);
  const WholeNumbers wholeNumbers =
      isInteger(requestedDType.value_or(out ? out->array.dtype() : DType::Float64))
          ? WholeNumbers::AsIntegers
          : WholeNumbers::ByContext;
  const DType dtype = requestedDType.value_or(resultType({{&a, &b}}, wholeNumbers));
  for (const Array* input : {&a, &b})
    requireCast(strongDType(*input, wholeNumbers), dtype, casting, "an input");
  const Array result = computeAlong(product, a, b, dtype, axes, keepdims);
  return out ? makeOperandRef(copyToOutput(result, out->array, casting))
             : scalarIfZeroDim(convert(result, dtype, order == Order::A ? Order::K : order));
}

constexpr const char* kSignature =
    "(x1: ArrayInput, x2: ArrayInput, out: ArrayOutput=None, *, axes: readonly Integers[]=None, "
    "axis: Integer=None, "
    "keepdims: boolean=False, casting: Casting='same_kind', order: Order='K', dtype: "
    "DTypeInput=None)";

const Operator kMatmulOperator{
    "matmul",
    kSignature,
    callProduct,
    &kMatmul,
    {.doc = "The matrix product, NumPy's x1 @ x2. Leading axes broadcast.",
     .returns = "x1: Vector, x2: Vector, -out => number; NDArray",
     .method = true,
     .isPure = true}};
const Operator kMatvecOperator{"matvec",
                               kSignature,
                               callProduct,
                               &kMatvec,
                               {.doc = "Matrices times vectors.", .returns = "NDArray"}};
const Operator kVecmatOperator{"vecmat",
                               kSignature,
                               callProduct,
                               &kVecmat,
                               {.doc = "Conjugated vectors times matrices.", .returns = "NDArray"}};
const Operator kVecdotOperator{
    "vecdot",
    kSignature,
    callProduct,
    &kVecdot,
    {.doc = "The dot products of vectors, the first conjugated.", .returns = "any"}};

}  // namespace

Array vecdot(const Array& a, const Array& b, DType dtype) {
  // Strided vectors are faster to copy first. Broadcast ones are not copied, as they would grow.
  const auto makeContiguous = [](const Array& v) {
    return v.strides().back() == v.itemSize() || std::ranges::count(v.strides(), 0) > 0
               ? v
               : contiguous(v);
  };
  const Array sums = matvec(insertAxis(makeContiguous(conjugateIfComplex(a)), a.ndim() - 1),
                            makeContiguous(b), dtype);
  return pickAxis(sums, sums.ndim() - 1, 0);
}

}  // namespace numlane
