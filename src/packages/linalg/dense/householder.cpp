#include "packages/linalg/dense/householder.h"

#include "packages/linalg/dense/kernels.h"

namespace numlane::dense {
namespace {

constexpr Index kBlockSize = 24;

// Whether gemm's speed repays the cost of forming a block reflector.
bool isWorthBlocking(Index rowCount, Index columnCount) {
  return columnCount >= 96 && rowCount >= 96;
}

// Applies the product of the reflectors, or its adjoint, in the compact WY form I - V T adjoint(V).
template <class T>
void applyBlockReflector(View<T> target, View<T> reflectors, const T* tau, Op op) {
  const Index count = reflectors.columns;
  const Matrix<T> v(reflectors.rows, count);
  const Matrix<T> t(count, count);
  v.copyFrom(reflectors);
  t.fill(T{0});
  for (Index j = 0; j < count; ++j) {
    std::fill_n(v.column(j), j, T{0});
    v(j, j) = T{1};
    T products[kBlockSize];
    multiplyAdjointVector(products, v.block(j, 0, v.rows - j, j), &v(j, j));
    scaleVector(products, -tau[j], j);
    addMatrixVector(t.column(j), t.block(0, 0, j, j), products);
    t(j, j) = tau[j];
  }
  const Matrix<T> projections(count, target.columns);
  const Matrix<T> coefficients(count, target.columns);
  projections.fill(T{0});
  coefficients.fill(T{0});
  addProduct<T>(projections, 1, v, Op::Adjoint, target, Op::None);
  addProduct<T>(coefficients, 1, t, op, projections, Op::None);
  addProduct<T>(target, -1, v, Op::None, coefficients, Op::None);
}

}  // namespace

template <class T>
T makeReflector(T* x, Index count) {
  if (count == 1 && imag(x[0]) == 0) return T{0};

  double tailSquare = count == 2 ? absSquared(x[1]) : real(dot(x + 1, x + 1, count - 1));
  double scale = 1;
  if (!isSafeSquare(tailSquare) || !(abs1(x[0]) < 0x1p450)) {
    const double tailMax = findMaxAbs(x + 1, count - 1);
    if (tailMax == 0 && imag(x[0]) == 0) return T{0};
    scale = getUnitScale(std::max(tailMax, findMaxAbs(x, 1)));
    scaleVector(x, T{scale}, count);
    tailSquare = real(dot(x + 1, x + 1, count - 1));
  }
  const T alpha = x[0];
  const double beta = -std::copysign(std::sqrt(absSquared(alpha) + tailSquare), real(alpha));
  if (!kIsComplex<T> && count == 2) x[1] = x[1] / (alpha - T{beta});
  else divideVector(x + 1, alpha - T{beta}, count - 1);
  x[0] = T{beta / scale};
  return (T{beta} - alpha) / beta;
}

template <class T>
void applyReflectors(View<T> target, View<T> reflectors, const T* tau, bool isIdentity) {
  for (Index end = reflectors.columns; end > 0;) {
    const Index first = (end - 1) / kBlockSize * kBlockSize;
    const View<T> block = target.from(first, isIdentity ? first : 0);
    if (end - first >= 8 && isWorthBlocking(block.rows, block.columns)) {
      applyBlockReflector(block, reflectors.block(first, first, block.rows, end - first),
                          tau + first, Op::None);
    } else {
      for (Index k = end - 1; k >= first; --k) {
        const UnitHeadGuard guard(&reflectors(k, k));
        reflectLeft(target.from(k, isIdentity ? k : 0), &reflectors(k, k), tau[k]);
      }
    }
    end = first;
  }
}

template <class T>
void factorQr(View<T> a, T* tau) {
  const Index count = std::min(a.rows, a.columns);
  for (Index first = 0; first < count; first += kBlockSize) {
    const Index end = std::min(first + kBlockSize, count);
    const bool isBlocked = isWorthBlocking(a.rows - first, a.columns - end);
    const View<T> panel = a.block(0, 0, a.rows, isBlocked ? end : a.columns);
    for (Index k = first; k < end; ++k) {
      tau[k] = makeReflector(&a(k, k), a.rows - k);
      const UnitHeadGuard guard(&a(k, k));
      reflectLeft(panel.from(k, k + 1), &a(k, k), conj(tau[k]));
    }
    if (isBlocked)
      applyBlockReflector(a.from(first, end), panel.from(first, first), tau + first, Op::Adjoint);
  }
}

template double makeReflector(double*, Index);
template Complex makeReflector(Complex*, Index);
template void applyReflectors(View<double>, View<double>, const double*, bool);
template void applyReflectors(View<Complex>, View<Complex>, const Complex*, bool);
template void factorQr(View<double>, double*);
template void factorQr(View<Complex>, Complex*);

}  // namespace numlane::dense
