#pragma once

#include "packages/linalg/dense/matrix.h"

// Shifted solves with a Schur form `t`.
namespace numlane::dense {

// Replaces a Schur form with its eigenvectors. The columns of a conjugate pair hold the real and
// the imaginary part of its first vector.
template <class T>
void replaceWithEigenvectors(View<T> t, const Complex* values);

// Replaces `x` with a multiple of inverse(t - shift * I) * x, which is finite even if that matrix
// is singular.
void solveShifted(View<Complex> t, Complex shift, Complex* x);

}  // namespace numlane::dense
