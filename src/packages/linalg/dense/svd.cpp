#include "packages/linalg/dense/divide_and_conquer.h"
#include "packages/linalg/dense/householder.h"
#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/spectral.h"

namespace numlane::dense {
namespace {

constexpr Index kPanelSteps = 12;
constexpr Index kMinBlockedColumns = 96;

// a = Q * B * adjoint(P), with a real upper bidiagonal B (Golub and Kahan).
template <class T>
class Bidiagonalization {
 public:
  Bidiagonalization(View<T> a, double* d, double* e)
      : a_(a), right_(a.columns, a.columns), tau_(2 * a.columns + a.rows), d_(d), e_(e) {
    Index k = 0;
    for (; a.columns - k >= kMinBlockedColumns; k += kPanelSteps) reducePanel(k);
    T* const scratch = &tau_[2 * a.columns];
    for (; k < a.columns; ++k) {
      const T leftTau = eliminateColumn(k);
      if (k + 1 == a.columns) break;
      reflectLeft(a.from(k, k + 1), &a(k, k), conj(leftTau));
      const T* const row = loadRow(k);
      const T rightTau = eliminateLoadedRow(k);
      if (rightTau != T{0}) reflectRight(a.from(k + 1, k + 1), row, rightTau, scratch);
    }
  }

  void applyQ(View<T> target) const {
    // With two real rows, only the first reflector is not the identity. It still has its
    // explicit 1.
    if (!kIsComplex<T> && a_.rows == 2) reflectLeft(target, a_.data, tau_[0]);
    else applyReflectors(target, a_, tau_.data());
  }
  void applyP(View<T> target) const {
    const Index n = a_.columns;
    if (!kIsComplex<T> && n <= 2) return;  // a real reflector of length 1 is the identity
    applyReflectors(target.from(1, 0), right_.block(1, 0, n - 1, n - 1), &tau_[n]);
  }

 private:
  // These return tau, and leave the reflector with an explicit 1.
  T eliminateColumn(Index k) {
    tau_[k] = makeReflector(&a_(k, k), a_.rows - k);
    d_[k] = real(std::exchange(a_(k, k), T{1}));
    return tau_[k];
  }
  T eliminateLoadedRow(Index k) {
    const T tau = tau_[a_.columns + k] = makeReflector(&right_(k + 1, k), a_.columns - k - 1);
    e_[k] = real(std::exchange(right_(k + 1, k), T{1}));
    return tau;
  }

  T* loadRow(Index k) {
    for (Index j = k + 1; j < a_.columns; ++j) right_(j, k) = conj(a_(k, j));
    return &right_(k + 1, k);
  }

  // Defers the updates of kPanelSteps steps, as a -= x * adjoint(y), to one product.
  void reducePanel(Index first) {
    const Index m = a_.rows;
    const Index n = a_.columns;
    const Matrix<T> x(m, 2 * kPanelSteps);
    const Matrix<T> y(n, 2 * kPanelSteps);
    T factors[2 * kPanelSteps];
    // target -= left * adjoint(first row of right)
    const auto updateVector = [&](T* target, View<T> left, View<T> right) {
      for (Index j = 0; j < left.columns; ++j) factors[j] = -conj(right(0, j));
      addMatrixVector(target, left, factors);
    };
    // target = tau * (target - left * adjoint(right) * reflector)
    const auto correctProduct = [&](T* target, View<T> left, View<T> right, T* reflector, T tau) {
      multiplyAdjointVector(factors, right, reflector);
      scaleVector(factors, T{-1}, right.columns);
      addMatrixVector(target, left, factors);
      scaleVector(target, tau, left.rows);
    };
    const Index end = first + kPanelSteps;
    for (Index k = first, count = 0; k < end; ++k) {
      const auto pendingX = [&](Index row) { return x.block(row, 0, m - row, count); };
      const auto pendingY = [&](Index row) { return y.block(row, 0, n - row, count); };
      T* const column = &a_(k, k);
      updateVector(column, pendingX(k), pendingY(k));
      const T leftTau = eliminateColumn(k);
      multiplyAdjointVector(&y(k + 1, count), a_.from(k, k + 1), column);
      correctProduct(&y(k + 1, count), pendingY(k + 1), pendingX(k), column, leftTau);
      std::copy_n(column, m - k, &x(k, count++));

      T* const row = loadRow(k);
      updateVector(row, pendingY(k + 1), pendingX(k));
      const T rightTau = eliminateLoadedRow(k);
      std::fill_n(&x(k + 1, count), m - k - 1, T{0});
      addMatrixVector(&x(k + 1, count), a_.from(k + 1, k + 1), row);
      correctProduct(&x(k + 1, count), pendingX(k + 1), pendingY(k + 1), row, rightTau);
      std::copy_n(row, n - k - 1, &y(k + 1, count++));
    }
    addProduct(a_.from(end, end), -1, x.from(end, 0), Op::None, y.from(end, 0), Op::Adjoint);
  }

  View<T> a_;
  Matrix<T> right_;
  Workspace<T> tau_;  // of Q, of P, then scratch
  double* d_;
  double* e_;
};

// The index of the first value that is within the error bound of zero, or `columnCount`.
Index findFirstNullValue(const double* s, Index rowCount, Index columnCount) {
  const double bound = (static_cast<double>(rowCount) + 16) * kEpsilon * s[0];
  return std::find_if(s, s + columnCount, [&](double value) { return value <= bound; }) - s;
}

template <class T>
Matrix<T> multiply(View<T> a, Op opA, View<T> b) {
  Matrix<T> product(opA == Op::None ? a.rows : a.columns, b.columns);
  product.fill(T{0});
  addProduct<T>(product, 1, a, opA, b, Op::None);
  return product;
}

}  // namespace

template <class T>
bool computeSvd(View<T> a, double* s, View<T> u, View<T> v) {
  const Index n = a.columns;
  const bool needsBases = u.rows > 0;
  if (u.rows > n) u.setIdentity();  // the n x n corner is overwritten below
  const View<T> corner = needsBases ? u.block(0, 0, n, n) : u;
  if (a.rows >= 2 * n && n >= 8) {  // a QR factorization first saves up to half of the work
    const Workspace<T> tau(n);
    factorQr(a, tau.data());
    const Matrix<T> r(n, n);
    r.fill(T{0});
    for (Index j = 0; j < n; ++j) std::copy_n(a.column(j), j + 1, r.column(j));
    if (!computeSvd<T>(r, s, corner, v)) return false;
    if (needsBases) applyReflectors(u, a, tau.data());
    return true;
  }

  const Workspace<double> e(n);
  const Bidiagonalization<T> reduction(a, s, e.data());
  if (!needsBases) return decomposeBidiagonal(s, e.data(), n, {}, {});
  if constexpr (kIsComplex<T>) {
    const Matrix<double> realU(n, n);
    const Matrix<double> realV(n, n);
    if (!decomposeBidiagonal(s, e.data(), n, realU, realV)) return false;
    corner.copyFrom(realU);
    v.copyFrom(realV);
  } else if (!decomposeBidiagonal(s, e.data(), n, corner, v)) {
    return false;
  }
  reduction.applyQ(u);
  reduction.applyP(v);
  return true;
}

bool hasAmbiguousRank(const double* s, Index rowCount, Index columnCount) {
  const Index rank = findFirstNullValue(s, rowCount, columnCount);
  if (rank == 0 || rank == columnCount) return false;
  // The default cutoffs of pinv, and of matrix_rank and lstsq.
  const double cutoff = std::min(1e-15, static_cast<double>(rowCount) * kEpsilon) * s[0];
  // A spectrum that decays with no gap has no rank to recover.
  return s[rank] > 0.75 * cutoff && s[rank - 1] > 1024 * s[rank];
}

// The rounding errors of a reduction add up coherently on structured matrices, to several eps times
// s[0]. To first order, the errors of the leading triplets lie in their own subspaces. So the
// residual of those triplets, projected onto the other vectors, holds the small values without
// them.
template <class T>
bool refineNullValues(View<T> a, double* s, View<T> u, View<T> v) {
  const Index n = a.columns;
  const Index rank = findFirstNullValue(s, a.rows, n);
  const Index nullity = n - rank;
  if (nullity == 0) return true;
  const Matrix<T> scaledV(n, rank);
  scaledV.copyFrom(v);
  for (Index j = 0; j < rank; ++j) scaleVector(scaledV.column(j), T{s[j]}, n);
  addProduct<T>(a, -1, u.block(0, 0, u.rows, rank), Op::None, scaledV, Op::Adjoint);

  const View<T> nullU = u.block(0, rank, u.rows, nullity);
  const View<T> nullV = v.from(0, rank);
  const Matrix<T> core = multiply<T>(nullU, Op::Adjoint, multiply(a, Op::None, nullV));
  const Matrix<T> coreU(nullity, nullity);
  const Matrix<T> coreV(nullity, nullity);
  const Workspace<double> refined(nullity);
  if (!computeSvd<T>(core, refined.data(), coreU, coreV)) return false;
  // A value that stands is no rounding error, and in a graded matrix is more accurate as it is.
  if (refined[0] > 0.99 * s[rank]) return true;
  std::copy_n(refined.data(), nullity, s + rank);
  nullU.copyFrom(multiply<T>(nullU, Op::None, coreU));
  nullV.copyFrom(multiply<T>(nullV, Op::None, coreV));
  return true;
}

template bool computeSvd(View<double>, double*, View<double>, View<double>);
template bool computeSvd(View<Complex>, double*, View<Complex>, View<Complex>);
template bool refineNullValues(View<double>, double*, View<double>, View<double>);
template bool refineNullValues(View<Complex>, double*, View<Complex>, View<Complex>);

}  // namespace numlane::dense
