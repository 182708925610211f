// The functions of np.linalg that are composed of others.
#include <algorithm>

#include "core/layout.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "ops/indexing/diagonal.h"
#include "ops/manipulation/axes.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/stacked_products.h"
#include "ops/matmul/tensor_products.h"
#include "ops/reduction/reductions.h"
#include "packages/linalg/decompositions.h"
#include "registry/integers.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

Value matrixPower(const Array& a, const BigInteger& n) {
  requireSquare(a);
  if (n.bits.empty()) {
    const Array identity = emptyLike(a, a.dtype());
    copyInto(identity, scalarOf(false));
    copyInto(diagonal(identity, 0, -2, -1), scalarOf(true));
    return identity;
  }
  Array base = n.isNegative ? inverse(a) : a;
  std::optional<Array> result;
  for (std::size_t bit = n.bits.size();; base = matmul(base, base)) {
    if (n.bits[--bit] == '1') result = result ? matmul(*result, base) : base;
    if (bit == 0) return makeOperandRef(*result);
  }
}

// The cheapest parenthesization, by dynamic programming over the subchains.
class Chain {
 public:
  explicit Chain(const std::vector<Array>& matrices)
      : matrices_(matrices), count_(matrices.size()), splits_(count_ * count_) {
    std::vector<double> costs(count_ * count_);
    for (std::size_t last = 1; last < count_; ++last) {
      for (std::size_t first = last; first-- > 0;) {
        const auto outerSize =
            static_cast<double>(matrices[first].shape(0) * matrices[last].shape(1));
        for (std::size_t split = first; split < last; ++split) {
          const double cost = costs[first * count_ + split] + costs[(split + 1) * count_ + last] +
                              outerSize * static_cast<double>(matrices[split].shape(1));
          if (split > first && cost >= costs[first * count_ + last]) continue;
          costs[first * count_ + last] = cost;
          splits_[first * count_ + last] = split;
        }
      }
    }
  }

  [[nodiscard]] Array product(std::size_t first, std::size_t last) const {
    if (first == last) return matrices_[first];
    const std::size_t split = splits_[first * count_ + last];
    return matmul(product(first, split), product(split + 1, last));
  }

 private:
  const std::vector<Array>& matrices_;
  std::size_t count_;
  std::vector<std::size_t> splits_;
};

Array multiplyChain(std::vector<Array> arrays) {
  constexpr std::size_t kMaxArrays = 1000;  // the search is cubic
  if (arrays.size() < 2 || arrays.size() > kMaxArrays)
    fail(ErrorKind::Value, "arrays must hold from 2 to {} arrays, but got {}", kMaxArrays,
         arrays.size());
  if (arrays.size() == 2) return dot(arrays[0], arrays[1]);
  const bool startsWithVector = arrays.front().ndim() == 1;
  const bool endsWithVector = arrays.back().ndim() == 1;
  if (startsWithVector) arrays.front() = insertAxis(arrays.front(), 0);
  if (endsWithVector) arrays.back() = insertAxis(arrays.back(), 1);
  for (const Array& array : arrays) {
    if (array.ndim() != 2)
      fail(ErrorKind::LinAlg,
           "arrays must be 2-d, except for a 1-d first or last one, but one has shape {}",
           array.shape());
  }
  Array product = Chain(arrays).product(0, arrays.size() - 1);
  if (endsWithVector) product = pickAxis(product, 1, 0);
  return startsWithVector ? pickAxis(product, 0, 0) : product;
}

Value multiDot(std::vector<Array> arrays, std::optional<Destination> out) {
  const Array product = multiplyChain(std::move(arrays));
  return out ? makeOperandRef(copyToOutput(product, out->array, Casting::No))
             : scalarIfZeroDim(product);
}

Dims getShapeFrom(const Array& a, std::int64_t first) {
  Dims shape;
  for (std::int64_t axis = first; axis < a.ndim(); ++axis)
    shape.push_back(a.shape(static_cast<int>(axis)));
  return shape;
}

Array reshapeToSquare(const Array& a, const Dims& columns) {
  const std::int64_t n = columns.product();
  if (a.size() != n * n)
    fail(ErrorKind::LinAlg,
         "a of shape {} does not reshape to a square matrix with columns of shape {}", a.shape(),
         columns);
  return reshape(a, {n, n});
}

Array tensorinv(const Array& a, std::int64_t ind) {
  if (ind <= 0) fail(ErrorKind::Value, "ind must be positive, but got {}", ind);
  Dims shape = getShapeFrom(a, ind);
  const Array inverted = inverse(reshapeToSquare(a, shape));
  for (int axis = 0; shape.size() < a.ndim(); ++axis) shape.push_back(a.shape(axis));
  return reshape(inverted, shape);
}

Array tensorsolve(const Array& given, const Array& b, const std::optional<Dims>& axes) {
  Dims order;
  for (int axis = 0; axis < given.ndim(); ++axis) order.push_back(axis);
  for (const std::int64_t axis : axes.value_or(Dims())) {
    auto* found = std::ranges::find(order, axis);
    if (found == order.end())
      fail(ErrorKind::Value, "axes must be from 0 to {}, but got {}", given.ndim() - 1, axis);
    std::rotate(found, found + 1, order.end());
  }
  const Array a = permuteAxes(given, order);
  const Dims shape = getShapeFrom(a, b.ndim());
  return reshape(solve(reshapeToSquare(a, shape), flatten(b)), shape);
}

Array diagonalOfMatrices(const Array& x, std::int64_t offset) {
  Array view = diagonal(x, offset, -2, -1);
  view.makeReadOnly();
  return view;
}

Array outerOfVectors(const Array& a, const Array& b) {
  if (a.ndim() != 1 || b.ndim() != 1)
    fail(ErrorKind::Value, "x1 and x2 must be 1-d, but have shapes {} and {}", a.shape(),
         b.shape());
  return outer(a, b);
}

Value vecdotAlong(const Array& a, const Array& b, std::int64_t axis) {
  const auto axisLast = [&](const Array& x) {
    return moveAxis(x, normalizeAxis(axis, x.ndim()), x.ndim() - 1);
  };
  return scalarIfZeroDim(vecdot(axisLast(a), axisLast(b), promote(a.dtype(), b.dtype())));
}

const Operator kMatrixPower{
    "linalg.matrix_power(a, n)", matrixPower, {.doc = "A square matrix raised to a whole power."}};
const Operator kMultiDot{
    "linalg.multi_dot(arrays, *, out=None)",
    multiDot,
    {.doc = "The product of a chain of matrices, in the cheapest order.", .returns = "any"}};
const Operator kTensorinv{
    "linalg.tensorinv(a, ind=2)", tensorinv, {.doc = "The inverse under tensordot."}};
const Operator kTensorsolve{"linalg.tensorsolve(a, b, axes=None)",
                            tensorsolve,
                            {.doc = "The x whose tensordot with a is b."}};
const Operator kDiagonal{"linalg.diagonal(x, *, offset=0)",
                         diagonalOfMatrices,
                         {.doc = "A read-only view of a diagonal of the last two axes."}};
const Operator kOuter{
    "linalg.outer(x1, x2)", outerOfVectors, {.doc = "The outer product of two vectors."}};
const Operator kVecdot{
    "linalg.vecdot(x1, x2, *, axis=-1)", vecdotAlong, {.doc = "As np.vecdot.", .returns = "any"}};
const Operator kTensordot{
    "linalg.tensordot(x1, x2, *, axes: Integer | readonly [Integers, Integers]=2)",
    tensordot,
    {.doc = "As np.tensordot."}};
const Operator kMatmul{
    "linalg.matmul(x1, x2)",
    +[](const Array& a, const Array& b) { return scalarIfZeroDim(matmul(a, b)); },
    {.doc = "As np.matmul.", .returns = "x1: Vector, x2: Vector => number; NDArray"}};
const Operator kCross{"linalg.cross(x1, x2, *, axis=-1)",
                      +[](const Array& a, const Array& b, std::int64_t axis) {
                        return crossAlong(a, b, axis, axis, axis, axis);
                      },
                      {.doc = "As np.cross."}};
const Operator kMatrixTranspose{
    "linalg.matrix_transpose(x)", matrixTranspose, {.doc = "As np.matrix_transpose."}};

}  // namespace
}  // namespace numlane
