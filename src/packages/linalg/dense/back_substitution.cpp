#include "packages/linalg/dense/back_substitution.h"

#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/schur.h"

namespace numlane::dense {
namespace {

// Solves (t - value * I) * x = b in place, upward from a diagonal block. A tiny divisor is
// perturbed, and `x` is rescaled before it can overflow, so that a defective eigenvalue also gets a
// finite vector.
template <class T>
class BackSubstitution {
 public:
  BackSubstitution(View<T> t, Complex value, Complex* x, Index count)
      : t_(t),
        value_(value),
        minDivisor_(std::max(kEpsilon * abs1(value), kMinNormal / kEpsilon)),
        x_(x),
        count_(count) {}

  // `x` holds the solution from `first` on, and b before it.
  void solve(Index first) {
    for (Index end = count_; first > 0;) {
      for (Index j = first; j < end; ++j) {
        const T* const column = t_.column(j);
        const Complex factor = x_[j];
        for (Index i = 0; i < first; ++i) x_[i] -= column[i] * factor;
      }
      end = first;
      first -= startsPair(t_, first - 2) ? 2 : 1;
      if (end - first == 2) solveBlock(first);
      else divide(first, getShifted(first, first));
    }
  }

 private:
  [[nodiscard]] Complex getShifted(Index i, Index j) const {
    return i == j ? toComplex(t_(i, j)) - value_ : toComplex(t_(i, j));
  }

  void divide(Index i, Complex divisor) {
    if (abs1(divisor) < minDivisor_) divisor = {minDivisor_};
    const Complex dividend = x_[i];
    if (abs1(dividend) > 0x1p60 * abs1(divisor)) {
      scaleVector(x_, Complex{abs1(divisor) / abs1(dividend)}, count_);
      x_[i] = (dividend / abs1(dividend)) / (divisor / abs1(divisor));
    } else {
      x_[i] = dividend / divisor;
    }
  }

  // Gaussian elimination with complete pivoting on rows k and k + 1.
  void solveBlock(Index k) {
    Index row = k;
    Index column = k;
    for (const Index i : {k, k + 1}) {
      for (const Index j : {k, k + 1}) {
        if (abs1(getShifted(i, j)) <= abs1(getShifted(row, column))) continue;
        row = i;
        column = j;
      }
    }
    const Index otherRow = 2 * k + 1 - row;
    const Index otherColumn = 2 * k + 1 - column;
    const Complex pivot = getShifted(row, column);
    const Complex beside = getShifted(row, otherColumn);
    const Complex multiplier = getShifted(otherRow, column) / pivot;
    if (row != column) std::swap(x_[k], x_[k + 1]);
    x_[otherColumn] -= multiplier * x_[column];
    divide(otherColumn, getShifted(otherRow, otherColumn) - multiplier * beside);
    x_[column] -= beside * x_[otherColumn];
    divide(column, pivot);
  }

  View<T> t_;
  Complex value_;
  double minDivisor_;
  Complex* x_;
  Index count_;
};

}  // namespace

template <class T>
void replaceWithEigenvectors(View<T> t, const Complex* values) {
  const Workspace<Complex> x(t.rows);
  for (Index end = t.rows; end > 0;) {
    const bool isPair = startsPair(t, end - 2);
    const Index k = end - (isPair ? 2 : 1);
    fillVector(x.data(), t.rows, Complex{});
    x[k] = {1};
    if (isPair) {
      const double above = real(t(k, k + 1));
      const double below = real(t(k + 1, k));
      x[k + 1] = {0, values[k].im / above};
      if (std::abs(above) < std::abs(below)) {
        x[k] = {0, values[k].im / below};
        x[k + 1] = {1};
      }
    }
    BackSubstitution<T>(t, values[k], x.data(), end).solve(k);
    divideVector(x.data(), Complex{findMaxAbs(x.data(), end)}, end);
    for (Index i = 0; i < t.rows; ++i) {
      if constexpr (kIsComplex<T>) {
        t(i, k) = x[i];
      } else {
        t(i, k) = x[i].re;
        if (isPair) t(i, k + 1) = x[i].im;
      }
    }
    end = k;
  }
}

void solveShifted(View<Complex> t, Complex shift, Complex* x) {
  BackSubstitution<Complex>(t, shift, x, t.rows).solve(t.rows);
}

template void replaceWithEigenvectors(View<double>, const Complex*);
template void replaceWithEigenvectors(View<Complex>, const Complex*);

}  // namespace numlane::dense
