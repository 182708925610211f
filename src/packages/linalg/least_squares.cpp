// The functions that truncate small singular values: rank, pseudo-inverse and least squares.
#include "packages/linalg/least_squares.h"

#include <cmath>

#include "core/views.h"
#include "ops/indexing/where.h"
#include "ops/matmul/matmul.h"
#include "ops/reduction/reductions.h"
#include "packages/linalg/decompositions.h"
#include "registry/operator.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

double getDefaultTolerance(const Array& a, DType dtype) {
  return static_cast<double>(std::max(a.shape().back(), a.shape(a.ndim() - 2))) * getEpsilon(dtype);
}

// Which singular values are above `cutoff` times the largest.
Array isAboveCutoff(const Array& s, const Array& cutoff) {
  const Array largest =
      sliceAxis(s, s.ndim() - 1, {0, std::min<std::int64_t>(s.shape().back(), 1)});
  return greater(s, insertAxis(cutoff, cutoff.ndim()) * largest);
}

Array invertKeptValues(const Array& s, const Array& kept) {
  return insertAxis(where(kept, reciprocal(s), scalarOf(false)), s.ndim());
}

// x * 2^exponent, in two steps because the power alone may be out of range.
Array scaleByPowerOfTwo(const Array& x, int exponent) {
  if (exponent == 0) return x;
  return x * scalarOf(std::ldexp(1.0, exponent / 2)) *
         scalarOf(std::ldexp(1.0, exponent - exponent / 2));
}

Value matrixRank(const Array& a, const Array* tol, bool hermitian, const Array* rtol) {
  if (tol != nullptr && rtol != nullptr) fail(ErrorKind::Value, "tol and rtol cannot both be set");
  if (a.ndim() < 2) return scalarIfZeroDim(convert(any(a), DType::Int64));
  const Array s = svd(a, Bases::None, hermitian).s;
  const Array kept =
      tol != nullptr
          ? greater(s, insertAxis(*tol, tol->ndim()))
          : isAboveCutoff(s, rtol != nullptr ? *rtol : scalarOf(getDefaultTolerance(a, s.dtype())));
  return scalarIfZeroDim(countNonzero(kept, {.axes = Dims{-1}}));
}

Array pinv(const Array& a, const Array* rcond, bool hermitian, const Argument& rtol) {
  const bool hasRtol = !rtol.is(Value::Kind::Missing);
  if (rcond != nullptr && hasRtol) fail(ErrorKind::Value, "rcond and rtol cannot both be set");
  const auto [s, u, vh] = svd(a, Bases::Thin, hermitian);
  const Array cutoff = rcond != nullptr ? *rcond
                       : !rtol.isAbsent()
                           ? rtol.array()
                           : scalarOf(hasRtol ? getDefaultTolerance(a, s.dtype()) : 1e-15);
  return matmul(adjoint(*vh), invertKeptValues(s, isAboveCutoff(s, cutoff)) * adjoint(*u));
}

Value lstsqOperator(const Array& a, const Array& b, std::optional<double> rcond) {
  const LeastSquares fit = lstsq(a, b, rcond);
  return std::vector<Value>{fit.x, fit.residuals, fit.rank, fit.s};
}

const Operator kMatrixRank{
    "linalg.matrix_rank(A, tol=None, hermitian=False, *, rtol=None)",
    matrixRank,
    {.doc = "The number of singular values that are not negligible.", .returns = "any"}};
const Operator kPinv{"linalg.pinv(a, rcond=None, hermitian=False, *, rtol?: ArrayInput | null)",
                     pinv,
                     {.doc = "The Moore-Penrose pseudo-inverse."}};
const Operator kLstsq{"linalg.lstsq(a, b, rcond=None)",
                      lstsqOperator,
                      {.doc = "The shortest x that brings a @ x nearest to b, then the residuals, "
                              "the rank and the singular values.",
                       .returns = "[NDArray, NDArray, number, NDArray]"}};

}  // namespace

double getEpsilon(DType inexact) {
  const DType real = getComponentDType(inexact);
  return real == DType::Float64 ? 0x1p-52 : real == DType::Float32 ? 0x1p-23 : 0x1p-10;
}

LeastSquares lstsq(const Array& a, const Array& b, std::optional<double> rcond) {
  if (a.ndim() != 2 || b.ndim() < 1 || b.ndim() > 2 || a.shape(0) != b.shape(0)) {
    fail(ErrorKind::LinAlg,
         "a must be 2-d, and b 1-d or 2-d with as many rows, but they have shapes {} and {}",
         a.shape(), b.shape());
  }
  const DType dtype = promote(getLinalgDType(a.dtype()), getLinalgDType(b.dtype()));
  const Array matrix = convert(a, promote(dtype, DType::Float64));
  const Array rightHandSides =
      convert(b.ndim() == 1 ? insertAxis(b, 1) : b, promote(b.dtype(), DType::Float64));
  // The solution can be in range when the singular values or their reciprocals are not.
  const int aExponent = getSafeExponent(matrix);
  const int bExponent = getSafeExponent(rightHandSides);
  const Array scaledRightHandSides = scaleByPowerOfTwo(rightHandSides, bExponent);
  const auto [s, u, vh] = svd(scaleByPowerOfTwo(matrix, aExponent), Bases::Thin);
  const double cutoff = rcond.value_or(getDefaultTolerance(a, DType::Float64));
  // LAPACK reads an rcond outside this range as half an epsilon.
  const Array kept = isAboveCutoff(s, scalarOf(cutoff > 0 && cutoff < 1 ? cutoff : 0x1p-53));
  const auto rank = firstAs<std::int64_t>(countNonzero(kept));
  const Array projection = matmul(adjoint(*u), scaledRightHandSides);
  const Array x = scaleByPowerOfTwo(matmul(adjoint(*vh), invertKeptValues(s, kept) * projection),
                                    aExponent - bExponent);
  const bool isOverdetermined = rank == a.shape(1) && a.shape(0) > rank;
  const Array residuals =
      isOverdetermined ? sum(square(absolute(scaleByPowerOfTwo(
                                 scaledRightHandSides - matmul(*u, projection), -bExponent))),
                             {.axes = Dims{0}})
                       : Array::empty({0}, DType::Float64);
  return {convert(b.ndim() == 1 ? pickAxis(x, 1, 0) : x, dtype),
          convert(residuals, getComponentDType(dtype)), rank,
          convert(scaleByPowerOfTwo(s, -aExponent), getComponentDType(dtype))};
}

}  // namespace numlane
