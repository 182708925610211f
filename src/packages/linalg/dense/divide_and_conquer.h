#pragma once

#include "packages/linalg/dense/matrix.h"

// Decompositions of real band matrices with a diagonal `d` of n elements and an off-diagonal `e`.
// Each leaves its values in `d` and destroys `e`. A basis is n x n, or has no rows if only the
// values are needed. Each returns false if it does not converge.
namespace numlane::dense {

// An upper bidiagonal matrix is u * diag(d) * transpose(v), with `d` descending.
bool decomposeBidiagonal(double* d, double* e, Index n, View<double> u, View<double> v);

// A symmetric tridiagonal matrix is z * diag(d) * transpose(z), with `d` ascending.
bool decomposeTridiagonal(double* d, double* e, Index n, View<double> z);

}  // namespace numlane::dense
