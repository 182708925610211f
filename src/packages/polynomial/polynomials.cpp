// Polynomials as 1-d arrays of coefficients, highest power first.
#include <algorithm>
#include <cmath>

#include "core/layout.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "ops/creation/arange.h"
#include "ops/creation/matrices.h"
#include "ops/indexing/diagonal.h"
#include "ops/indexing/nonzero.h"
#include "ops/manipulation/concatenate.h"
#include "ops/matmul/matmul.h"
#include "ops/reduction/reductions.h"
#include "ops/sorting/sorting.h"
#include "packages/linalg/decompositions.h"
#include "packages/linalg/least_squares.h"
#include "packages/signal/convolve.h"
#include "registry/operator.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/power.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

Array readCoefficients(const Array& p, const char* name) {
  if (p.ndim() > 1) fail(ErrorKind::Value, "{} must be 1-d, but has shape {}", name, p.shape());
  return withAtLeastDims(p, 1);
}

Array getTermsFrom(const Array& p, std::int64_t first) {
  return sliceAxis(p, 0, {first, p.shape(0) - first});
}

Array padToLength(const Array& p, std::int64_t length) {
  return p.size() >= length ? p : concatenate({{filled({length - p.size()}, p.dtype(), 0), p}});
}

template <const Ufunc& kUfunc>
Array combine(const Array& a, const Array& b) {
  return kUfunc(padToLength(readCoefficients(a, "a1"), b.size()),
                padToLength(readCoefficients(b, "a2"), a.size()));
}

// Drops the terms before the first nonzero element of `isSignificant`, but keeps at least one.
Array trimLeadingTerms(const Array& p, const Array& isSignificant) {
  const Array positions = flatnonzero(isSignificant);
  return p.size() == 0 ? padToLength(p, 1)
                       : getTermsFrom(p, positions.size() > 0 ? firstAs<std::int64_t>(positions)
                                                              : p.size() - 1);
}

Array polymul(const Array& a, const Array& b) {
  return convolve(trimLeadingTerms(readCoefficients(a, "a1"), a),
                  trimLeadingTerms(readCoefficients(b, "a2"), b));
}

// Calls `body(items)` on a contiguous float or complex array of 32 bits or more, unless it is a
// spec.
template <class Body>
void withItems(const Array& array, Body body) {
  if (array.isSpec()) return;
  withDType<kInexact & ~setOf(DType::Float16)>(
      array.dtype(), [&]<DType kDType>() { body(array.mutableData<Element<kDType>>()); });
}

// From the end, so that `terms` may be the target moved up by one.
template <class T>
void subtractMultiple(T* target, const T* terms, T factor, std::int64_t count) {
  for (auto i = static_cast<std::size_t>(count); i-- > 0;) target[i] -= terms[i] * factor;
}

std::vector<Array> polydiv(const Array& givenU, const Array& givenV) {
  const Array u = toInexact(readCoefficients(givenU, "u"));
  const Array v = toInexact(readCoefficients(givenV, "v"));
  normalizeIndex(0, std::min(u.size(), v.size()), 0);
  const std::int64_t steps = u.size() - v.size() + 1;
  const DType dtype = promote(u.dtype(), v.dtype());
  const Array dividend = copyAs(u, promote(dtype, DType::Float32));
  const Array quotient = filled({std::max<std::int64_t>(steps, 1)}, dividend.dtype(), 0);
  const Array scale = weakFloat(1) / pickAxis(v, 0, 0);
  withItems(dividend, [&]<class T>(T* remainder) {
    const Array divisor = convert(v, dividend.dtype(), Order::C);
    const T reciprocal = firstAs<T>(scale);
    for (std::int64_t k = 0; k < steps; ++k) {
      const T factor = quotient.mutableData<T>()[k] = reciprocal * remainder[k];
      subtractMultiple(remainder + k, divisor.data<T>(), factor, v.size());
    }
  });
  // NumPy drops leading terms of the remainder by this absolute bound.
  const Array isSignificant =
      equal(lessEqual(absolute(dividend), weakFloat(1e-8)), scalarOf(false));
  return {convert(quotient, dtype), trimLeadingTerms(convert(dividend, dtype), isSignificant)};
}

// count, count - 1, ..., 1.
Array makeDescendingPowers(std::int64_t count) {
  return sliceAxis(makeIndexRange(count + 1), 0, {count, count, -1});
}

void requireOrder(std::int64_t m) {
  if (m < 0) fail(ErrorKind::Value, "m cannot be negative, but got {}", m);
}

Value polyder(const Array& given, std::int64_t m) {
  requireOrder(m);
  Array p = given.ndim() == 1 ? given : readCoefficients(given, "p");
  for (m = std::min(m, p.size() + 1); m > 0; --m) {
    const std::int64_t degree = std::max<std::int64_t>(p.size() - 1, 0);
    p = sliceAxis(p, 0, {0, degree}) * makeDescendingPowers(degree);
  }
  return makeOperandRef(p);
}

Value polyint(const Array& given, std::int64_t m, const Array* k) {
  requireOrder(m);
  Array p = given.ndim() == 1 ? given : readCoefficients(given, "p");
  checkShape({p.size() + m});
  const Array constants = k != nullptr ? readCoefficients(*k, "k") : filled({1}, DType::Float64, 0);
  if (constants.size() != 1 && constants.size() < m)
    fail(ErrorKind::Value, "k must have 1 or {} constants, but has {}", m, constants.size());
  constexpr std::int64_t kMaxOrder = 10000;  // the work is quadratic, and 1 / 200! is already 0
  if (m > kMaxOrder) fail(ErrorKind::Value, "m can be at most {}, but got {}", kMaxOrder, m);
  for (std::int64_t i = 0; i < m; ++i)
    p = concatenate({{p / makeDescendingPowers(p.size()),
                      sliceAxis(constants, 0, {constants.size() == 1 ? 0 : i, 1})}});
  return makeOperandRef(p);
}

template <class T>
void hornerKernel(const KernelArgs& args) {
  const auto& p = *static_cast<const Array*>(args.context);
  const std::span terms(p.data<T>(), static_cast<std::size_t>(p.size()));
  constexpr std::size_t kVectors = 6;
  forEachBlock<kVectors * kLanes<T>, T, T>(args, [&](T* out, const T* x) {
    Vector<T> sums[kVectors];
    unrolled<kVectors>([&](std::size_t i) { sums[i] = hn::Zero(Tag<T>()); });
    for (const T term : terms) {
      unrolled<kVectors>([&](std::size_t i) {
        sums[i] = sums[i] * load(x + i * kLanes<T>) + hn::Set(Tag<T>(), term);
      });
    }
    unrolled<kVectors>([&](std::size_t i) { store(sums[i], out + i * kLanes<T>); });
  });
}

Value polyval(const Array& p, const Array& given) {
  if (p.ndim() == 0) fail(ErrorKind::Type, "p must be a list of coefficients, but got a scalar");
  const Array x = given.view();
  const DType dtype = promote(p.dtype(), x.dtype());
  if (p.ndim() == 1 && p.size() > 0 && (dtype == DType::Float32 || dtype == DType::Float64)) {
    const Array terms = convert(p, dtype, Order::C);
    const Array y = emptyLike(x, dtype);
    iterate({dtype == DType::Float32 ? hornerKernel<float> : hornerKernel<double>,
             1,
             1,
             {dtype, dtype}},
            {{&x, &y}}, &terms);
    return scalarIfZeroDim(y);
  }
  Array y = filled(x.shape(), x.dtype(), 0);
  for (std::int64_t i = 0; i < p.shape(0); ++i) y = y * x + pickAxis(p, 0, i);
  return scalarIfZeroDim(y);
}

Value poly(const Array& given) {
  const bool isMatrix = given.ndim() == 2 && given.shape(0) == given.shape(1) && given.size() != 0;
  const Array zeros = isMatrix ? eigenvalues(given) : readCoefficients(given, "seq_of_zeros");
  if (zeros.size() == 0) return 1.0;
  const DType dtype = zeros.dtype() > DType::Float16 ? zeros.dtype() : DType::Float64;
  const Array p = filled({zeros.size() + 1}, dtype, 0);
  copyInto(pickAxis(p, 0, 0), scalarOf(true));
  withItems(p, [&]<class T>(T* terms) {
    const Array contiguousZeros = convert(zeros, dtype, Order::C);
    for (std::int64_t i = 0; i < zeros.size(); ++i)
      subtractMultiple(terms + 1, terms, contiguousZeros.data<T>()[i], i + 1);
  });
  const bool isReal = isComplex(dtype) &&
                      firstAs<bool>(all(equal(sortComplex(zeros), sortComplex(conjugate(zeros)))));
  return isReal ? copyOf(realPart(p)) : p;
}

// The eigenvalues of the companion matrix.
Array roots(const Array& given) {
  const Array p = toInexact(readCoefficients(given, "p"));
  const Array nonzeroIndices = flatnonzero(p);
  if (nonzeroIndices.size() == 0) return Array::empty({0}, DType::Float64);
  const std::int64_t first = nonzeroIndices.data<std::int64_t>()[0];
  const std::int64_t last = nonzeroIndices.data<std::int64_t>()[nonzeroIndices.size() - 1];
  const std::int64_t degree = last - first;
  const Array companion = filled({degree, degree}, degree == 0 ? DType::Float64 : p.dtype(), 0);
  if (degree > 0) {
    copyInto(diagonal(companion, -1), scalarOf(true));
    copyInto(pickAxis(companion, 0, 0),
             -sliceAxis(p, 0, {first + 1, degree}) / pickAxis(p, 0, first));
  }
  Array values = eigenvalues(companion);
  if (!isComplex(companion.dtype()) && !firstAs<bool>(any(imaginaryPart(values))))
    values = realPart(values);
  return concatenate({{values, filled({p.size() - 1 - last}, values.dtype(), 0)}});
}

Value polyfit(const Array& givenX, const Array& givenY, std::int64_t degree,
              std::optional<double> givenRcond, bool full, const Array* w, const Argument& cov) {
  if (degree < 0) fail(ErrorKind::Value, "deg cannot be negative, but got {}", degree);
  const Array x = toInexact(givenX);
  const Array y = toInexact(givenY);
  if (x.ndim() != 1 || x.size() == 0 || y.ndim() < 1 || y.ndim() > 2 || y.shape(0) != x.size() ||
      (w != nullptr && w->shape() != x.shape())) {
    fail(ErrorKind::Type,
         "x must be 1-d and nonempty, with as many rows in y and w, but x has shape {}, y {} and w "
         "{}",
         x.shape(), y.shape(), w != nullptr ? toText(w->shape()) : "is null");
  }
  const double rcond = givenRcond.value_or(static_cast<double>(x.size()) * getEpsilon(x.dtype()));
  const auto expandForColumns = [&](const Array& column) {
    return y.ndim() == 2 ? insertAxis(column, column.ndim()) : column;
  };
  Array powers = vander(x, degree + 1);
  if (w != nullptr) powers = powers * insertAxis(*w, 1);
  const Array scale = squareRoot(sum(square(powers), {.axes = Dims{0}}));
  powers = powers / scale;
  const LeastSquares fit =
      lstsq(powers, w != nullptr ? convert(y * expandForColumns(*w), y.dtype()) : y, rcond);
  const Array p = fit.x / expandForColumns(scale);
  if (full) return std::vector<Value>{p, fit.residuals, fit.rank, fit.s, rcond};
  if (!cov.is(Value::Kind::String) && !cov.boolean()) return p;

  const Array base = expandForColumns(inverse(matmul(swapLastAxes(powers), powers)) /
                                      (insertAxis(scale, 1) * scale));
  if (cov.is(Value::Kind::String) && cov.string() == "unscaled") return std::vector{p, base};
  if (x.size() <= degree + 1)
    fail(ErrorKind::Value, "x must have more than deg + 1 = {} points to scale cov, but has {}",
         degree + 1, x.size());
  return std::vector{p, base * (fit.residuals / static_cast<double>(x.size() - degree - 1))};
}

const Operator kPoly{
    "poly(seq_of_zeros)",
    poly,
    {.doc = "The polynomial with these roots, or a square matrix's characteristic one."}};
const Operator kPolyadd{"polyadd(a1, a2)", combine<add>, {.doc = "The sum of two polynomials."}};
const Operator kPolysub{
    "polysub(a1, a2)", combine<subtract>, {.doc = "The difference of two polynomials."}};
const Operator kPolymul{"polymul(a1, a2)", polymul, {.doc = "The product of two polynomials."}};
const Operator kPolydiv{
    "polydiv(u, v)",
    polydiv,
    {.doc = "The quotient and the remainder of two polynomials.", .returns = "[NDArray, NDArray]"}};
const Operator kPolyder{
    "polyder(p, m=1)", polyder, {.doc = "The m-th derivative of a polynomial."}};
const Operator kPolyint{"polyint(p, m=1, k=None)",
                        polyint,
                        {.doc = "The m-th antiderivative of a polynomial, with the constants k."}};
const Operator kPolyval{"polyval(p, x)",
                        polyval,
                        {.doc = "A polynomial's values; p has the highest power first.",
                         .returns = "x: Scalar => any; NDArray"}};
const Operator kRoots{"roots(p)", roots, {.doc = "The roots of a polynomial."}};
const Operator kPolyfit{
    "polyfit(x, y, deg, rcond=None, full=False, w=None, cov: boolean | 'unscaled'=False)",
    polyfit,
    {.doc = "The polynomial of least squares.",
     .returns = "full: true => [NDArray, NDArray, number, NDArray, number]; cov: true | 'unscaled' "
                "=> [NDArray, NDArray]; NDArray"}};

}  // namespace
}  // namespace numlane
