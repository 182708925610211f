#include "packages/linalg/dense/elimination.h"

#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/small_lu.h"

namespace numlane::dense {
namespace {

constexpr Index kBlockSize = 32;

template <class T>
void applyPivots(View<T> a, const Index* pivots, Index count) {
  for (Index j = 0; j < a.columns; ++j)
    for (Index k = 0; k < count; ++k) std::swap(a(k, j), a(pivots[k], j));
}

template <class T>
bool factorSmallCholesky(View<T> a) {
  return dispatchSmallSize<T>(a.rows, [&](auto n) {
    for (Index k = 0; k < n; ++k) {
      if (real(a(k, k)) <= 0) return false;
      const double root = std::sqrt(real(a(k, k)));
      a(k, k) = T{root};
      for (Index i = k + 1; i < n; ++i) {
        a(k, i) = T{0};
        a(i, k) = a(i, k) / root;
        for (Index j = k + 1; j <= i; ++j) a(i, j) -= a(i, k) * conj(a(j, k));
      }
    }
    return true;
  });
}

// Left-looking LU of at most kBlockSize columns.
template <class T>
bool factorPanel(View<T> a, Index* pivots) {
  for (Index k = 0; k < a.columns; ++k) {
    T* const column = a.column(k);
    T factors[kBlockSize];
    for (Index j = 0; j < k; ++j) {
      factors[j] = -column[j];
      addScaled(column + j + 1, &a(j + 1, j), factors[j], k - j - 1);
    }
    addMatrixVector(column + k, a.block(k, 0, a.rows - k, k), factors);
    const Index pivot = pivots[k] = findPivot(column, k, a.rows);
    if (column[pivot] == T{0}) return false;
    for (Index j = 0; j < a.columns; ++j) std::swap(a(k, j), a(pivot, j));
    divideVector(column + k + 1, column[k], a.rows - k - 1);
  }
  return true;
}

enum class Triangle : std::uint8_t { UnitLower, Upper };

// x = x * inverse(transpose(triangle of lu)), which solves for each row of x.
template <class T>
void solveTriangular(View<T> x, View<T> lu, Triangle triangle) {
  const Index n = lu.rows;
  const bool isLower = triangle == Triangle::UnitLower;
  if (x.rows == 1 && x.stride == 1) {
    for (Index step = 0; step < n; ++step) {
      const Index k = isLower ? step : n - 1 - step;
      if (isLower) addScaled(x.data + k + 1, &lu(k + 1, k), -x.data[k], n - k - 1);
      else addScaled(x.data, lu.column(k), -(x.data[k] = x.data[k] / lu(k, k)), k);
    }
  } else if (n <= kBlockSize) {
    for (Index solvedCount = 0; solvedCount < n; ++solvedCount) {
      const Index k = isLower ? solvedCount : n - 1 - solvedCount;
      const Index first = isLower ? 0 : k + 1;
      T factors[kBlockSize];
      for (Index j = 0; j < solvedCount; ++j) factors[j] = -lu(k, first + j);
      addMatrixVector(x.column(k), x.block(0, first, x.rows, solvedCount), factors);
      if (!isLower) divideVector(x.column(k), lu(k, k), x.rows);
    }
  } else {
    const Index half = n / 8 * 4;
    const Index earlyFirst = isLower ? 0 : n - half;
    const Index lateFirst = isLower ? half : 0;
    const View<T> early = x.block(0, earlyFirst, x.rows, half);
    const View<T> late = x.block(0, lateFirst, x.rows, n - half);
    solveTriangular(early, lu.block(earlyFirst, earlyFirst, half, half), triangle);
    addProduct(late, -1, early, Op::None, lu.block(lateFirst, earlyFirst, n - half, half),
               Op::Transpose);
    solveTriangular(late, lu.block(lateFirst, lateFirst, n - half, n - half), triangle);
  }
}

// Toledo's recursive LU of a tall matrix.
template <class T>
bool factorRecursively(View<T> a, Index* pivots) {
  if (a.columns <= kBlockSize) return factorPanel(a, pivots);
  const Index half = a.columns / 8 * 4;
  const Index rest = a.columns - half;
  if (!factorRecursively(a.block(0, 0, a.rows, half), pivots)) return false;
  applyPivots(a.from(0, half), pivots, half);
  const View<T> upper = a.block(0, half, half, rest);
  const View<T> lower = a.block(half, 0, a.rows - half, half);
  {
    const Matrix<T> transposed(rest, half);
    transpose(transposed, upper);
    solveTriangular(transposed, a.block(0, 0, half, half), Triangle::UnitLower);
    transpose(upper, transposed);
  }
  addProduct(a.from(half, half), -1, lower, Op::None, upper, Op::None);
  if (!factorRecursively(a.from(half, half), pivots + half)) return false;
  applyPivots(lower, pivots + half, rest);
  for (Index k = half; k < a.columns; ++k) pivots[k] += half;
  return true;
}

}  // namespace

template <class T>
bool factorLu(View<T> a, Index* pivots) {
  return a.rows <= kMaxScalarSize ? factorSmallLu(a, pivots, a.rows, a)
                                  : factorRecursively(a, pivots);
}

template <class T>
void solveLu(View<T> x, View<T> lu, const Index* pivots) {
  if (lu.rows <= kMaxScalarSize && x.rows <= kMaxScalarSize)
    return solveSmallLu(x, lu, pivots, lu.rows);
  for (Index k = 0; k < lu.rows; ++k)
    if (pivots[k] != k) std::swap_ranges(x.column(k), x.column(k) + x.rows, x.column(pivots[k]));
  solveTriangular(x, lu, Triangle::UnitLower);
  solveTriangular(x, lu, Triangle::Upper);
}

template <class T>
bool factorCholesky(View<T> a) {
  const Index n = a.rows;
  if (n <= kMaxScalarSize) return factorSmallCholesky(a);
  for (Index first = 0; first < n; first += kBlockSize) {
    const Index width = std::min(kBlockSize, n - first);
    if (first > 0) {
      addProduct(a.block(first, first, n - first, width), -1, a.block(first, 0, n - first, first),
                 Op::None, a.block(first, 0, width, first), Op::Adjoint);
    }
    for (Index k = first; k < first + width; ++k) {
      T factors[kBlockSize];
      for (Index j = first; j < k; ++j) factors[j - first] = -conj(a(k, j));
      addMatrixVector(&a(k, k), a.block(k, first, n - k, k - first), factors);
      if (real(a(k, k)) <= 0) return false;
      a(k, k) = T{std::sqrt(real(a(k, k)))};
      divideVector(&a(k, k) + 1, a(k, k), n - k - 1);
      std::fill_n(a.column(k), k, T{0});
    }
  }
  return true;
}

template bool factorLu(View<double>, Index*);
template bool factorLu(View<Complex>, Index*);
template void solveLu(View<double>, View<double>, const Index*);
template void solveLu(View<Complex>, View<Complex>, const Index*);
template bool factorCholesky(View<double>);
template bool factorCholesky(View<Complex>);

}  // namespace numlane::dense
