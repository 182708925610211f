#pragma once

#include "packages/linalg/dense/matrix.h"

// Scalar LU of small matrices. It is inline, so that a loop over a stack can make `n` a constant.
namespace numlane::dense {

// Calls `body(size)`, with a compile-time constant for the small real sizes that come in stacks.
template <class T, class Body>
bool dispatchSmallSize(Index size, Body body) {
  if constexpr (!kIsComplex<T>) {
    if (size == 2) return body(std::integral_constant<Index, 2>());
    if (size == 3) return body(std::integral_constant<Index, 3>());
    if (size == 4) return body(std::integral_constant<Index, 4>());
  }
  return body(size);
}

// Up to this size, scalar loops are faster than calls of the vector kernels.
constexpr Index kMaxScalarSize = 6;

template <class T>
[[gnu::always_inline]] inline Index findPivot(const T* column, Index first, Index end) {
  Index pivot = first;
  double largest = abs1(column[first]);
  for (Index i = first + 1; i < end; ++i) {
    const double magnitude = abs1(column[i]);
    pivot = magnitude > largest ? i : pivot;
    largest = std::max(largest, magnitude);
  }
  return pivot;
}

// As factorLu, from `source(i, j)` into `lu`. With a constant `n`, every index of `m` is a
// constant, so that it stays in registers.
template <class T, class Size, class Source>
[[gnu::always_inline]] inline bool factorSmallLu(View<T> lu, Index* pivots, Size n, Source source) {
  T m[kMaxScalarSize][kMaxScalarSize];
  for (Index j = 0; j < n; ++j)
    for (Index i = 0; i < n; ++i) m[j][i] = source(i, j);
  for (Index k = 0; k < n; ++k) {
    const Index pivot = pivots[k] = findPivot(m[k], k, n);
    for (Index i = k + 1; i < n; ++i) {
      if (i != pivot) continue;
      for (Index j = 0; j < n; ++j) std::swap(m[j][k], m[j][i]);
    }
    if (m[k][k] == T{0}) return false;
    for (Index i = k + 1; i < n; ++i) {
      m[k][i] = m[k][i] / m[k][k];
      for (Index j = k + 1; j < n; ++j) m[j][i] -= m[k][i] * m[j][k];
    }
  }
  for (Index j = 0; j < n; ++j)
    for (Index i = 0; i < n; ++i) lu(i, j) = m[j][i];
  return true;
}

// As solveLu.
template <class T, class Size>
[[gnu::always_inline]] inline void solveSmallLu(View<T> x, View<T> lu, const Index* pivots,
                                                Size n) {
  for (Index row = 0; row < x.rows; ++row) {
    T solution[kMaxScalarSize];
    for (Index i = 0; i < n; ++i) {
      solution[i] = std::exchange(x(row, pivots[i]), x(row, i));
      for (Index j = 0; j < i; ++j) solution[i] -= lu(i, j) * solution[j];
    }
    for (Index i = n - 1; i >= 0; --i) {
      for (Index j = n - 1; j > i; --j) solution[i] -= lu(i, j) * solution[j];
      x(row, i) = solution[i] = solution[i] / lu(i, i);
    }
  }
}

}  // namespace numlane::dense
