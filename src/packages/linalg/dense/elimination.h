#pragma once

#include "packages/linalg/dense/matrix.h"

// LU with partial pivoting, and Cholesky.
namespace numlane::dense {

// Step k exchanges rows k and pivots[k]. Returns false at the first pivot that is exactly zero.
template <class T>
bool factorLu(View<T> a, Index* pivots);

// Overwrites each row of `x`, a right-hand side, with its solution. `x` is contiguous.
template <class T>
void solveLu(View<T> x, View<T> lu, const Index* pivots);

// Reads the lower triangle, and leaves the factor with zeros above it. Returns false if `a` is not
// positive definite.
template <class T>
bool factorCholesky(View<T> a);

}  // namespace numlane::dense
