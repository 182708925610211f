#include "packages/linalg/dense/divide_and_conquer.h"
#include "packages/linalg/dense/householder.h"
#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/spectral.h"

namespace numlane::dense {
namespace {

// Leaves the reflectors below the subdiagonal. `tau` holds a.rows elements.
template <class T>
void tridiagonalize(View<T> a, double* d, double* e, T* tau) {
  const Index n = a.rows;
  for (Index k = 0; k + 1 < n; ++k) {
    const View<T> trailing = a.from(k + 1, k + 1);
    T* const v = &a(k + 1, k);
    T* const w = tau + k + 1;  // not yet in use
    tau[k] = makeReflector(v, trailing.rows);
    e[k] = real(std::exchange(*v, T{1}));
    if (tau[k] == T{0}) continue;
    multiplyHermitianVector(w, trailing, v);
    scaleVector(w, tau[k], trailing.rows);
    addScaled(w, v, -0.5 * tau[k] * dot(w, v, trailing.rows), trailing.rows);
    subtractHermitianRank2(trailing, v, w);
  }
  for (Index k = 0; k < n; ++k) d[k] = real(a(k, k));
}

}  // namespace

template <class T>
bool computeHermitianEigenpairs(View<T> a, double* values, View<T> vectors) {
  const Index n = a.rows;
  const Workspace<double> e(n);
  const Workspace<T> tau(n);
  tridiagonalize(a, values, e.data(), tau.data());
  if (vectors.rows == 0) return decomposeTridiagonal(values, e.data(), n, {});
  if constexpr (kIsComplex<T>) {
    const Matrix<double> realVectors(n, n);
    if (!decomposeTridiagonal(values, e.data(), n, realVectors)) return false;
    vectors.copyFrom(realVectors);
  } else if (!decomposeTridiagonal(values, e.data(), n, vectors)) {
    return false;
  }
  applyReflectors(vectors.from(1, 0), a.block(1, 0, n - 1, n - 1), tau.data());
  return true;
}

template bool computeHermitianEigenpairs(View<double>, double*, View<double>);
template bool computeHermitianEigenpairs(View<Complex>, double*, View<Complex>);

}  // namespace numlane::dense
