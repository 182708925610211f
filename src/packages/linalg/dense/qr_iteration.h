#pragma once

#include "packages/linalg/dense/matrix.h"

// Implicit QR iterations on a diagonal `d` of n elements and an off-diagonal `e`. Each leaves the
// unsorted values in `d`, destroys `e`, and applies its rotations to the columns of the bases,
// which may have no rows. Each returns false if it does not converge.
namespace numlane::dense {

// The singular values of an upper bidiagonal matrix, to high relative accuracy (Demmel and Kahan).
bool iterateBidiagonal(double* d, double* e, Index n, View<double> u, View<double> v);

// The eigenvalues of a symmetric tridiagonal matrix whose largest element is near 1 or below it.
bool iterateTridiagonal(double* d, double* e, Index n, View<double> z);

}  // namespace numlane::dense
