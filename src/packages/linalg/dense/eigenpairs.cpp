// General eigenproblems: balancing, Hessenberg and Schur forms, then back-substitution.
#include <numeric>
#include <random>

#include "packages/linalg/dense/back_substitution.h"
#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/schur.h"
#include "packages/linalg/dense/spectral.h"

namespace numlane::dense {
namespace {

// Parlett and Reinsch's exact similarity transformation. A permutation isolates the eigenvalues
// that need no iteration, and powers of two equalize the norms of each other row and its column.
template <class T>
class Balancing {
 public:
  explicit Balancing(View<T> a) : end(a.rows), permutation(a.rows), scales(a.rows), a_(a) {
    std::iota(permutation.data(), permutation.data() + end, 0);
    std::fill_n(scales.data(), end, 1.0);
    for (Index i = end - 1; i >= 0; --i) {
      if (!isIsolated(&a(i, 0), a.stride, i)) continue;
      exchange(i, --end);
      i = end;
    }
    for (Index j = 0; j < end; ++j) {
      if (!isIsolated(a.column(j), 1, j)) continue;
      exchange(j, first);
      j = first++;
    }
    const Workspace<T> row(a.rows);
    for (bool hasChanged = true; hasChanged;) {
      hasChanged = false;
      for (Index i = first; i < end; ++i) hasChanged |= equalizeNorms(i, row.data());
    }
  }

  // The matrix is triangular outside these rows and columns.
  Index first = 0;
  Index end;
  // Coordinate i, times scales[i], is coordinate permutation[i] of the original matrix.
  Workspace<Index> permutation;
  Workspace<double> scales;

 private:
  [[nodiscard]] bool isIsolated(const T* line, Index stride, Index diagonal) const {
    for (Index k = first; k < end; ++k)
      if (k != diagonal && line[k * stride] != T{0}) return false;
    return true;
  }

  void exchange(Index i, Index j) {
    if (i == j) return;
    std::swap(permutation[i], permutation[j]);
    std::swap_ranges(a_.column(i), a_.column(i) + a_.rows, a_.column(j));
    for (Index k = 0; k < a_.columns; ++k) std::swap(a_(i, k), a_(j, k));
  }

  bool equalizeNorms(Index i, T* row) {
    for (Index k = first; k < end; ++k) row[k] = a_(i, k);
    const double columnNorm = computeNorm(&a_(first, i), end - first);
    const double rowNorm = computeNorm(row + first, end - first);
    if (columnNorm == 0 || rowNorm == 0) return false;
    double factor = 1;
    while (columnNorm * factor < rowNorm / factor / 2) factor *= 2;
    while (columnNorm * factor / 2 >= rowNorm / factor) factor /= 2;
    const double scale = scales[i] * factor;
    if (columnNorm * factor + rowNorm / factor >= 0.95 * (columnNorm + rowNorm) ||
        scale > 0x1p969 || scale < 0x1p-969)
      return false;
    // The elements outside the norms must not overflow either.
    double outside = findMaxAbs(a_.column(i), first) * factor;
    for (Index k = end; k < a_.columns; ++k) outside = std::max(outside, abs1(a_(i, k)) / factor);
    if (outside > 0x1p900) return false;
    scales[i] = scale;
    const T diagonal = a_(i, i);
    scaleVector(a_.column(i), T{factor}, end);
    for (Index k = first; k < a_.columns; ++k) a_(i, k) = a_(i, k) / factor;
    a_(i, i) = diagonal;
    return true;
  }

  View<T> a_;
};

void normalizeEigenvector(Complex* x, Index count) {
  divideVector(x, Complex{computeNorm(x, count)}, count);
  Complex* const largest = std::max_element(
      x, x + count, [](Complex a, Complex b) { return absSquared(a) < absSquared(b); });
  if (largest->im == 0) return;
  scaleVector(x, conj(*largest) / modulus(*largest), count);
  largest->im = 0;
}

// Undoing the balancing can magnify a vector's error by the ratio of the scales (Watkins). Replaces
// each vector that has a large residual by inverse iteration on the unbalanced matrix.
template <class T>
void refineEigenvectors(View<T> original, const Complex* values, View<Complex> vectors) {
  const Index n = original.rows;
  const Matrix<Complex> a(n, n);
  a.copyFrom(original);
  const Workspace<Complex> scratch(n);
  const auto computeResidual = [&](const Complex* x, Complex value) {
    for (Index i = 0; i < n; ++i) scratch[i] = -value * x[i];
    addMatrixVector(scratch.data(), a, x);
    return computeNorm(scratch.data(), n);
  };
  double tolerance = 0;
  for (Index j = 0; j < n; ++j) tolerance = std::max(tolerance, computeNorm(a.column(j), n));
  tolerance *= 3 * static_cast<double>(n + 2) * kEpsilon;
  Index first = 0;
  while (first < n && computeResidual(vectors.column(first), values[first]) <= tolerance) ++first;
  if (first == n) return;

  const Matrix<Complex> t(n, n);
  const Matrix<Complex> z(n, n);
  t.copyFrom(a);
  if (!reduceToSchurForm<Complex>(t, 0, n, z)) return;
  const Workspace<Complex> candidate(n);
  // Distinct starting vectors keep the vectors of a repeated eigenvalue independent.
  std::minstd_rand generator;
  for (Index k = first; k < n; ++k) {
    Complex* const x = vectors.column(k);
    if (!kIsComplex<T> && values[k].im < 0) {
      for (Index i = 0; i < n; ++i) x[i] = conj(vectors(i, k - 1));
      continue;
    }
    double residual = computeResidual(x, values[k]);
    for (int attempt = 0; attempt < 4 && residual > tolerance; ++attempt) {
      for (Index i = 0; i < n; ++i) scratch[i] = {static_cast<double>(generator()) * 0x1p-30 - 1};
      solveShifted(t, values[k], scratch.data());
      std::fill_n(candidate.data(), n, Complex{});
      addMatrixVector(candidate.data(), z, scratch.data());
      normalizeEigenvector(candidate.data(), n);
      if (!kIsComplex<T> && values[k].im == 0) {
        for (Index i = 0; i < n; ++i) candidate[i].im = 0;
        normalizeEigenvector(candidate.data(), n);
      }
      const double candidateResidual = computeResidual(candidate.data(), values[k]);
      if (!(candidateResidual < residual / 2)) continue;
      residual = candidateResidual;
      std::copy_n(candidate.data(), n, x);
    }
  }
}

}  // namespace

template <class T>
bool computeEigenpairs(View<T> a, Complex* values, View<Complex> vectors) {
  const Index n = a.rows;
  const Matrix<T> original(vectors.rows, vectors.rows);
  original.copyFrom(a);
  const Balancing<T> balancing(a);
  const Matrix<T> z(vectors.rows, vectors.rows);
  if (!reduceToSchurForm(a, balancing.first, balancing.end, z)) return false;
  for (Index k = 0; k < n; ++k) {
    values[k] = toComplex(a(k, k));
    if (!startsPair(a, k)) continue;
    const double above = abs1(a(k, k + 1));
    const double below = abs1(a(k + 1, k));
    values[k].im = above == below ? above : std::sqrt(above) * std::sqrt(below);
    values[k + 1] = conj(values[k]);
    ++k;
  }
  if (vectors.rows == 0) return true;

  replaceWithEigenvectors(a, values);
  const Matrix<T> product(n, n);
  product.fill(T{0});
  addProduct<T>(product, 1, z, Op::None, a, Op::None);
  for (Index k = 0; k < n; ++k) {
    const bool isPair = !kIsComplex<T> && values[k].im != 0;
    for (Index i = 0; i < n; ++i) {
      const Complex element =
          isPair ? Complex{real(product(i, k)), real(product(i, k + 1))} : toComplex(product(i, k));
      vectors(balancing.permutation[i], k) = element * balancing.scales[i];
    }
    normalizeEigenvector(vectors.column(k), n);
    if (!isPair) continue;
    for (Index i = 0; i < n; ++i) vectors(i, k + 1) = conj(vectors(i, k));
    ++k;
  }
  const auto [minScale, maxScale] = std::minmax_element(&balancing.scales[0], &balancing.scales[n]);
  if (*maxScale > 4 * *minScale) refineEigenvectors(original, values, vectors);
  return true;
}

template bool computeEigenpairs(View<double>, Complex*, View<Complex>);
template bool computeEigenpairs(View<Complex>, Complex*, View<Complex>);

}  // namespace numlane::dense
