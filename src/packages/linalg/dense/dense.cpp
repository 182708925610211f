// Moves each matrix of a stack between C order and the column-major algorithms, and scales it.
#include "packages/linalg/dense/dense.h"

#include <limits>
#include <optional>

#include "kernels/bytes.h"
#include "packages/linalg/dense/elimination.h"
#include "packages/linalg/dense/householder.h"
#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/small_lu.h"
#include "packages/linalg/dense/spectral.h"

namespace numlane {
namespace {

using dense::Index;
using dense::Matrix;
using dense::View;
using dense::Workspace;

template <class T>
using Scalar = std::conditional_t<std::is_same_v<T, double>, double, dense::Complex>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
// Below 2^this, a sum of products of two elements cannot overflow.
constexpr int kMaxExponent = 459;
// The same for LU and QR, which never multiply two elements.
constexpr int kMaxLinearExponent = 990;

// Matrix `index` of a C-order stack, which in column-major order is its transpose.
template <class T>
View<Scalar<T>> getTransposed(const T* stack, Index index, Index rowCount, Index columnCount) {
  auto* const elements = reinterpret_cast<Scalar<T>*>(const_cast<T*>(stack));
  return {elements + index * rowCount * columnCount, columnCount, rowCount, columnCount};
}

int chooseExponent(double maxAbs, int maxExponent) {
  if (!std::isfinite(maxAbs) || maxAbs == 0 || (maxAbs > 0x1p-100 && maxAbs < 0x1p100)) return 0;
  const int exponent = std::ilogb(maxAbs);
  // Scaling down flushes the smallest elements to zero, so it goes no further than it must.
  return exponent < -100 ? std::min(-exponent, 1022) : std::min(maxExponent - exponent, 0);
}

template <class T>
void scaleElements(T* elements, double factor, Index count) {
  if (factor != 1)
    dense::scaleVector(reinterpret_cast<double*>(elements), factor,
                       count * dense::kComponentCount<T>);
}

// Scales `a` by a power of two into the safe range. Returns the factor that undoes it, or nothing
// if `a` is not finite.
template <class T>
std::optional<double> scaleIntoSafeRange(View<T> a, int maxExponent = kMaxExponent) {
  if (a.stride == a.rows) a = {a.data, a.rows * a.columns, 1, 0};
  double maxAbs = 0;
  for (Index j = 0; j < a.columns; ++j) {
    const double columnMax = dense::findMaxAbs(a.column(j), a.rows);
    if (!std::isfinite(columnMax)) return std::nullopt;
    maxAbs = std::max(maxAbs, columnMax);
  }
  const int exponent = chooseExponent(maxAbs, maxExponent);
  if (exponent == 0) return 1;
  for (Index j = 0; j < a.columns; ++j)
    scaleElements(a.column(j), std::ldexp(1.0, exponent), a.rows);
  return std::ldexp(1.0, -exponent);
}

// The LU factorization of one matrix of a stack at a time. Size is Index, or a small constant.
template <class T, class Size>
struct ScaledLu {
  static constexpr bool kIsConstantSize = !std::is_same_v<Size, Index>;

  explicit ScaledLu(Size size) : n(size), factors(size, size), pivots(size) {}

  [[nodiscard]] View<T> getFactors() const {
    return {factors.data, n, n, kIsConstantSize ? Index{n} : factors.stride};
  }

  // Scaling can flush small elements to zero, so it waits until the pivots show that it is needed.
  [[gnu::always_inline]] void factor(View<T> transposed) {
    const View<T> lu = getFactors();
    if constexpr (kIsConstantSize) {
      isRegular = dense::factorSmallLu(lu, pivots.data(), n,
                                       [&](Index i, Index j) { return transposed(j, i); });
    } else {
      dense::transpose(lu, transposed);
      isRegular = dense::factorLu(lu, pivots.data());
    }
    scale = 1;
    double pivotSum = 0;
    for (Index k = 0; isRegular && k < n; ++k) pivotSum += dense::abs1(lu(k, k));
    if (!(pivotSum > 0x1p-900 && std::isfinite(pivotSum))) factorScaled(transposed);
  }

  [[gnu::noinline]] void factorScaled(View<T> transposed) {
    dense::transpose(factors, transposed);
    scale = scaleIntoSafeRange(factors, kMaxLinearExponent).value_or(1);
    isRegular = dense::factorLu(factors, pivots.data());
  }

  // Solves for each row of `b`, or of the identity if `b` is null. `x` is contiguous.
  [[gnu::always_inline]] void solve(View<T> x, const T* b) const {
    const bool isScalar = kIsConstantSize && x.rows <= dense::kMaxScalarSize;
    if (isScalar) {
#pragma clang loop vectorize(disable) unroll(disable)
      for (Index row = 0; row < x.rows; ++row) {
        for (Index i = 0; i < n; ++i)
          x(row, i) = b != nullptr ? b[row + i * x.rows] : T{static_cast<double>(i == row)};
      }
    } else if (b != nullptr) {
      copyBytes(reinterpret_cast<std::byte*>(x.data), reinterpret_cast<const std::byte*>(b),
                n * x.rows * sizeof(T));
    } else {
      x.setIdentity();
    }
    if (scale != 1) scaleElements(x.data, 1 / scale, n * x.rows);
    if (isScalar) dense::solveSmallLu(x, getFactors(), pivots.data(), n);
    else dense::solveLu(x, factors, pivots.data());
  }

  Size n;
  Matrix<T> factors;  // of the matrix divided by `scale`
  Workspace<Index> pivots;
  double scale = 1;
  bool isRegular = false;
};

template <class T>
void conjugate(View<T> a) {
  if constexpr (dense::kIsComplex<T>) {
    for (Index j = 0; j < a.columns; ++j)
      for (Index i = 0; i < a.rows; ++i) a(i, j) = conj(a(i, j));
  }
}

// Decomposes the tall matrix that `load(work)` writes, as often as it is called.
template <class T, class Load>
bool computeScaledSvd(View<T> work, Load load, double* s, View<T> u, View<T> v) {
  const auto loadScaled = [&] {
    load(work);
    return scaleIntoSafeRange(work);
  };
  const std::optional<double> scale = loadScaled();
  if (!scale || !dense::computeSvd(work, s, u, v)) return false;
  if (dense::hasAmbiguousRank(s, work.rows, work.columns)) {
    if (u.rows == 0) {
      return computeScaledSvd<T>(work, load, s, Matrix<T>(work.rows, work.columns),
                                 Matrix<T>(work.columns, work.columns));
    }
    loadScaled();
    if (!dense::refineNullValues(work, s, u, v)) return false;
  }
  scaleElements(s, *scale, work.columns);
  return true;
}

}  // namespace

template <class T>
int Dense<T>::getSafeExponent(const T* a, Stack shape) {
  const auto elements = getTransposed(a, 0, shape.count * shape.rows, shape.columns);
  return chooseExponent(dense::findMaxAbs(elements.data, elements.rows * elements.columns),
                        kMaxExponent);
}

template <class T>
bool Dense<T>::solve(T* x, const T* a, const T* b, Stack shape, bool sharesA) {
  return dense::dispatchSmallSize<Scalar<T>>(shape.rows, [=](auto n) {
    ScaledLu<Scalar<T>, decltype(n)> lu(n);
    bool succeeded = true;
    for (Index i = 0; i < shape.count; ++i) {
      if (i == 0 || !sharesA) lu.factor(getTransposed(a, i, n, n));
      const auto solution = getTransposed(x, i, n, shape.columns);
      if (lu.isRegular) {
        lu.solve(solution, b != nullptr ? getTransposed(b, i, n, shape.columns).data : nullptr);
      } else {
        solution.fill(Scalar<T>{kNan});
        succeeded = false;
      }
    }
    return succeeded;
  });
}

template <class T>
void Dense<T>::logDeterminant(T* signs, double* logs, const T* a, Stack shape) {
  dense::dispatchSmallSize<Scalar<T>>(shape.rows, [=](auto n) {
    ScaledLu<Scalar<T>, decltype(n)> lu(n);
    for (Index i = 0; i < shape.count; ++i) {
      lu.factor(getTransposed(a, i, n, n));
      Scalar<T> sign{lu.isRegular ? 1.0 : 0.0};
      double logSum = lu.isRegular ? 0 : -std::numeric_limits<double>::infinity();
      if (lu.scale != 1) logSum += static_cast<double>(n) * std::log(lu.scale);
      bool isNegated = false;
      for (Index k = 0; lu.isRegular && k < n; ++k) {
        const Scalar<T> pivot = lu.getFactors()(k, k);
        const double magnitude = dense::modulus(pivot);
        if constexpr (std::is_same_v<T, double>) isNegated ^= pivot < 0;
        else sign = sign * (pivot / magnitude);
        isNegated ^= lu.pivots[k] != k;
        logSum += std::log(magnitude);
      }
      logs[i] = logSum;
      *getTransposed(signs, i, 1, 1).data = sign * (1 - 2 * static_cast<double>(isNegated));
    }
    return true;
  });
}

template <class T>
bool Dense<T>::cholesky(T* lower, const T* a, Stack shape) {
  const Index n = shape.rows;
  const Matrix<Scalar<T>> work(n, n);
  for (Index i = 0; i < shape.count; ++i) {
    dense::transpose(work, getTransposed(a, i, n, n));
    if (!dense::factorCholesky(work)) return false;
    dense::transpose(getTransposed(lower, i, n, n), work);
  }
  return true;
}

template <class T>
bool Dense<T>::eigh(double* values, T* vectors, const T* a, Stack shape) {
  const Index n = shape.rows;
  const Index basisSize = vectors != nullptr ? n : 0;
  const Matrix<Scalar<T>> work(n, n);
  const Matrix<Scalar<T>> basis(basisSize, basisSize);
  for (Index i = 0; i < shape.count; ++i, values += n) {
    dense::transpose(work, getTransposed(a, i, n, n));
    for (Index j = 0; j < n; ++j) {  // what is not read must not affect the scale
      std::fill_n(work.column(j), j, Scalar<T>{0});
      work(j, j) = Scalar<T>{dense::real(work(j, j))};
    }
    const std::optional<double> scale = scaleIntoSafeRange(work);
    if (!scale || !dense::computeHermitianEigenpairs(work, values, basis)) return false;
    scaleElements(values, *scale, n);
    dense::transpose(getTransposed(vectors, i, basisSize, basisSize), basis);
  }
  return true;
}

template <class T>
void Dense<T>::qr(T* packed, T* tau, T* q, Index qColumns, const T* a, Stack shape) {
  const auto [count, rows, columns] = shape;
  const Index reflectorCount = std::min(rows, columns);
  const Matrix<Scalar<T>> work(rows, columns);
  const Matrix<Scalar<T>> basis(rows, q != nullptr ? qColumns : 0);
  for (Index i = 0; i < count; ++i) {
    dense::transpose(work, getTransposed(a, i, rows, columns));
    const double scale = scaleIntoSafeRange(work, kMaxLinearExponent).value_or(1);
    auto* const factors = getTransposed(tau, i, 1, reflectorCount).data;
    dense::factorQr(work, factors);
    for (Index j = 0; j < columns; ++j) scaleElements(work.column(j), scale, std::min(j + 1, rows));
    dense::transpose(getTransposed(packed, i, rows, columns), work);
    if (q == nullptr) continue;
    basis.setIdentity();
    dense::applyReflectors(basis, work.block(0, 0, rows, reflectorCount), factors, true);
    dense::transpose(getTransposed(q, i, rows, qColumns), basis);
  }
}

template <class T>
bool Dense<T>::eig(Complex* values, Complex* vectors, const T* a, Stack shape) {
  const Index n = shape.rows;
  const Index basisSize = vectors != nullptr ? n : 0;
  const Matrix<Scalar<T>> work(n, n);
  const Matrix<dense::Complex> basis(basisSize, basisSize);
  for (Index i = 0; i < shape.count; ++i) {
    dense::transpose(work, getTransposed(a, i, n, n));
    dense::Complex* const spectrum = getTransposed(values, i, 1, n).data;
    const std::optional<double> scale = scaleIntoSafeRange(work);
    if (!scale || !dense::computeEigenpairs(work, spectrum, basis)) return false;
    scaleElements(spectrum, *scale, n);
    dense::transpose(getTransposed(vectors, i, basisSize, basisSize), basis);
  }
  return true;
}

template <class T>
bool Dense<T>::svd(T* u, double* values, T* vh, bool full, const T* a, Stack shape) {
  using Element = Scalar<T>;
  const auto [count, rows, columns] = shape;
  // A wide matrix is decomposed as its transpose, which exchanges and conjugates the bases.
  const bool isWide = rows < columns;
  const auto [shortSize, longSize] = std::minmax({rows, columns});
  const Index longCount = u == nullptr ? 0 : full ? longSize : shortSize;
  const Index shortCount = u == nullptr ? 0 : shortSize;
  const Matrix<Element> work(longSize, shortSize);
  const Matrix<Element> longBasis(u == nullptr ? 0 : longSize, longCount);
  const Matrix<Element> shortBasis(shortCount, shortCount);
  for (Index i = 0; i < count; ++i) {
    const View<Element> source = getTransposed(a, i, shape.rows, shape.columns);
    const auto load = [&](View<Element> target) {
      if (isWide) target.copyFrom(source);
      else dense::transpose(target, source);
    };
    if (!computeScaledSvd<Element>(work, load, values + i * shortSize, longBasis, shortBasis))
      return false;
    if (u == nullptr) continue;
    conjugate(shortBasis);
    const View<Element> left = isWide ? shortBasis : longBasis;
    const View<Element> right = isWide ? longBasis : shortBasis;
    dense::transpose(getTransposed(u, i, rows, left.columns), left);
    getTransposed(vh, i, right.columns, columns).copyFrom(right);
  }
  return true;
}

template struct Dense<double>;
template struct Dense<std::complex<double>>;

}  // namespace numlane
