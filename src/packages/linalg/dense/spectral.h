#pragma once

#include "packages/linalg/dense/matrix.h"

// Singular values and eigenvalues of one finite matrix whose largest element is between 2^-100 and
// 2^460. A basis with no rows is not computed. Each returns false if it does not converge.
namespace numlane::dense {

// a = u * diag(s) * adjoint(v), for a.rows >= a.columns. `u` is thin or square. `a` is destroyed.
template <class T>
bool computeSvd(View<T> a, double* s, View<T> u, View<T> v);

// Whether `s` ends in values that may be rounding errors, yet are large enough to count in a rank.
bool hasAmbiguousRank(const double* s, Index rowCount, Index columnCount);

// Recomputes those values, given the decomposition of `a` with its bases. `a` is destroyed.
template <class T>
bool refineNullValues(View<T> a, double* s, View<T> u, View<T> v);

// Reads the lower triangle of `a`, and destroys it.
template <class T>
bool computeHermitianEigenpairs(View<T> a, double* values, View<T> vectors);

// `a` is destroyed. Each vector has norm 1 and a real largest component.
template <class T>
bool computeEigenpairs(View<T> a, Complex* values, View<Complex> vectors);

}  // namespace numlane::dense
