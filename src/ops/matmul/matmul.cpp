// Products of stacks of matrices and vectors.
#include "ops/matmul/matmul.h"

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "iter/strided_iterator.h"
#include "kernels/gemm.h"
#include "registry/operator.h"
#include "ufunc/operators.h"
#include "ufunc/reduce.h"

namespace numlane {
namespace {

Array convertToWorking(const Array& operand, DType dtype, DType working) {
  if (operand.dtype() == working) return operand;
  return convert(convert(operand.view(), dtype), working);
}

Array viewStackAxes(const Array& matrices) {
  Array view = matrices.viewWithoutAxes();
  for (int axis = 0; axis < matrices.ndim() - 2; ++axis)
    view.appendAxis(matrices.shape(axis), matrices.stride(axis));
  return view;
}

MatrixView makeMatrixView(const std::byte* data, const Array& matrices) {
  const int last = matrices.ndim() - 1;
  return {data, static_cast<std::ptrdiff_t>(matrices.stride(last - 1)),
          static_cast<std::ptrdiff_t>(matrices.stride(last))};
}

void multiplyReals(const Array& product, const Array& a, const Array& b) {
  const Gemm gemm = getGemmKernel(toUnsigned(product.dtype()));
  const auto toSize = [](std::int64_t length) { return static_cast<std::size_t>(length); };
  ProductShape shape{toSize(a.shape(a.ndim() - 2)), toSize(a.shape().back()),
                     toSize(b.shape().back())};
  if (product.ndim() == 2)
    return gemm(product.mutableData(), makeMatrixView(a.data(), a), makeMatrixView(b.data(), b),
                shape);
  if (b.ndim() == 2) {
    // With one matrix on the right, a stack of rows is one tall matrix.
    if (const std::optional<Array> tall =
            reshapeView(a, {a.size() / a.shape().back(), a.shape().back()})) {
      shape.rows = toSize(tall->shape(0));
      return gemm(product.mutableData(), makeMatrixView(a.data(), *tall),
                  makeMatrixView(b.data(), b), shape);
    }
  }
  const std::array stacks{viewStackAxes(a), viewStackAxes(b), viewStackAxes(product)};
  const CoalescedAxes axes(stacks[2].shape(), {{&stacks[0], &stacks[1], &stacks[2]}},
                           memoryOrder({{&stacks[2]}}, stacks[2].ndim()));
  StridedIterator iterator(
      axes, 0,
      {const_cast<std::byte*>(a.data()), const_cast<std::byte*>(b.data()), product.mutableData()});
  MatrixView left = makeMatrixView(nullptr, a);
  MatrixView right = makeMatrixView(nullptr, b);
  do {
    left.data = iterator.pointer(0);
    right.data = iterator.pointer(1);
    gemm(iterator.pointer(2), left, right, shape);
  } while (iterator.advance());
}

// Fast path for two vectors, which skips the iteration over stacks.
Array dotOfVectors(const Array& a, const Array& b, DType dtype) {
  const Array left = convert(a, dtype, Order::C);
  const Array right = convert(b, dtype, Order::C);
  Array sum = Array::empty({}, dtype);
  const std::ptrdiff_t width = itemSize(dtype);
  getGemmKernel(dtype)(sum.mutableData(), {left.data(), 0, width}, {right.data(), width, 0},
                       {1, static_cast<std::size_t>(a.size()), 1});
  return sum;
}

// With its parts side by side, a row of `a` times this real matrix is a row of the complex product:
// each element of `b` becomes the block [[re, im], [-im, re]].
Array asRealBlocks(const Array& b) {
  const int rowAxis = b.ndim() - 2;
  Dims shape = b.shape();
  shape[rowAxis] *= 2;
  const Array blocks = Array::empty(shape, b.dtype());
  const Array rotated = sliceAxis(blocks, rowAxis, {1, b.shape(rowAxis), 2});
  copyInto(sliceAxis(blocks, rowAxis, {0, b.shape(rowAxis), 2}), b);
  const Array rotatedReal = realPart(rotated);
  negative(imaginaryPart(b), {.out = {&rotatedReal}});
  copyInto(imaginaryPart(rotated), realPart(b));
  return reinterpret(blocks, getComponentDType(b.dtype()));
}

}  // namespace

// Small integers wrap to the same low bits in 32, and a count of true pairs cannot reach 2^32.
DType getProductDType(DType dtype) {
  if (isInexact(dtype)) return promote(dtype, DType::Float32);
  return itemSize(dtype) >= 4 ? dtype : DType::UInt32;
}

Array adjoint(const Array& a) { return conjugateIfComplex(swapLastAxes(a)); }

Array multiplyMatrices(const Array& a, const Array& b, DType dtype) {
  if (a.shape().back() != b.shape(b.ndim() - 2)) {
    fail(ErrorKind::Value, "the operands have mismatched inner dimensions, {} and {}",
         a.shape().back(), b.shape(b.ndim() - 2));
  }
  Dims shape;
  if (a.ndim() > 2) shape = viewStackAxes(a).shape();
  if (b.ndim() > 2) broadcastInto(shape, viewStackAxes(b).shape());
  shape.push_back(a.shape(a.ndim() - 2));
  shape.push_back(b.shape().back());
  if (a.size() == 0 || b.size() == 0 || InferenceScope::active()) return filled(shape, dtype, 0);

  const DType working = getProductDType(dtype);
  const Array product = Array::empty(shape, working);
  if (isComplex(dtype)) {
    const DType part = getComponentDType(dtype);
    multiplyReals(reinterpret(product, part), reinterpret(convert(a.view(), dtype, Order::C), part),
                  asRealBlocks(convert(b.view(), dtype)));
  } else {
    multiplyReals(product, convertToWorking(a, dtype, working),
                  convertToWorking(b, dtype, working));
  }
  return convert(product, dtype);
}

Array matmul(const Array& a, const Array& b, DType dtype) {
  if (a.ndim() == 0 || b.ndim() == 0)
    fail(ErrorKind::Value,
         "the operands must have at least 1 dimension, but have shapes {} and {}; use np.multiply "
         "for scalars",
         a.shape(), b.shape());
  if (a.ndim() > 1 && b.ndim() > 1) return multiplyMatrices(a, b, dtype);
  if (a.shape() == b.shape() && a.size() > 0 && contains(kGemmDTypes, dtype) &&
      !InferenceScope::active())
    return dotOfVectors(a, b, dtype);
  Array product = multiplyMatrices(a.ndim() == 1 ? insertAxis(a, 0) : a,
                                   b.ndim() == 1 ? insertAxis(b, 1) : b, dtype);
  if (a.ndim() == 1) product = pickAxis(product, product.ndim() - 2, 0);
  return b.ndim() == 1 ? pickAxis(product, product.ndim() - 1, 0) : product;
}

Array matmul(const Array& a, const Array& b) { return matmul(a, b, promote(a.dtype(), b.dtype())); }

Array toInexact(const Array& a) {
  return isInexact(a.dtype()) ? a.view() : convert(a, DType::Float64);
}

const Array& copyToOutput(const Array& result, const Array& out, Casting casting) {
  requireOutShape(&out, result.shape());
  requireCast(result.dtype(), out.dtype(), casting, "the result into out");
  copyInto(out, result);
  return out;
}

}  // namespace numlane
