#pragma once

#include "packages/linalg/dense/matrix.h"

namespace numlane::dense {

// Reduces `h`, which is already triangular outside rows and columns
// [first, end), to Schur form, and writes the transformation to `z`. If `z` has no rows, only
// the diagonal blocks of `h` are valid. Returns false if the iteration does not converge.
//
// A real form has a 2 x 2 block for each conjugate pair, with equal diagonal elements and
// off-diagonal ones of opposite signs. Every other subdiagonal element is exactly zero.
template <class T>
bool reduceToSchurForm(View<T> h, Index first, Index end, View<T> z);

// Whether rows k and k + 1 of a Schur form hold a conjugate pair.
template <class T>
bool startsPair(View<T> t, Index k) {
  return !kIsComplex<T> && k >= 0 && k + 1 < t.rows && t(k + 1, k) != T{0};
}

}  // namespace numlane::dense
