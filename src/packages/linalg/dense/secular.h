#pragma once

#include "packages/linalg/dense/matrix.h"

namespace numlane::dense {

// Finds the roots of 1 + sum(z[j]^2 / (p[j] - x)), where the poles p are `d` or, if `isSquared`,
// its squares. `d` is strictly ascending and no `z` is zero.
//
// `roots` receives the roots or, if `isSquared`, their square roots. Column i of `vectors` receives
// w / (p - root[i]), where w is the z for which the computed roots are exact. That makes the
// columns orthogonal however close the roots are (Gu and Eisenstat).
void solveSecularEquation(double* roots, View<double> vectors, const double* d, const double* z,
                          bool isSquared);

}  // namespace numlane::dense
