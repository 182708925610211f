// Cuppen's method for eigenvectors, and Gu and Eisenstat's for singular vectors.
#include "packages/linalg/dense/divide_and_conquer.h"

#include <numeric>

#include "packages/linalg/dense/kernels.h"
#include "packages/linalg/dense/qr_iteration.h"
#include "packages/linalg/dense/secular.h"

namespace numlane::dense {
namespace {

// Up to this size, QR iteration is faster.
constexpr Index kMaxLeafSize = 25;

// The rank-one update that joins two solved halves, whose bases form a block diagonal matrix.
class Merge {
 public:
  // The bases' second block starts at row and column `split`.
  Merge(double* d, Index n, Index split)
      : z(n), order(n), d_(d), split_(split), support_(n), kept_(n) {
    std::iota(order.data(), order.data() + n, 0);
    std::sort(order.data(), order.data() + n,
              [d](Index a, Index b) { return d[a] < d[b] || (d[a] == d[b] && a < b); });
    for (Index j = 0; j < n; ++j) support_[j] = j < split ? kTop : kBottom;
  }

  // Adds a column to the secular equation. The others are deflated, and already final.
  void keep(Index column) { kept_[keptCount++] = column; }
  [[nodiscard]] Index getKept(Index index) const { return kept_[index]; }
  void markDense(Index column) { support_[column] = kTop | kBottom; }

  // Deflates the last kept column by rotating its part of z into `column`, which replaces it.
  void replaceLastKept(Index column, Rotation rotation, std::initializer_list<View<double>> bases) {
    const Index previous = std::exchange(kept_[keptCount - 1], column);
    for (const View<double>& basis : bases)
      rotateVectors(basis.column(column), basis.column(previous), basis.rows, rotation.c,
                    rotation.s);
    z[column] = rotation.r;
    support_[column] |= support_[previous];
  }

  // Replaces the kept values with the roots, and returns the unnormalized vectors.
  [[nodiscard]] Matrix<double> solve(double* poles, bool isSquared) const {
    Matrix<double> vectors(keptCount, keptCount);
    const Workspace<double> keptZ(keptCount);
    const Workspace<double> roots(keptCount);
    for (Index i = 0; i < keptCount; ++i) {
      poles[i] = d_[kept_[i]];
      keptZ[i] = z[kept_[i]];
    }
    solveSecularEquation(roots.data(), vectors, poles, keptZ.data(), isSquared);
    for (Index i = 0; i < keptCount; ++i) d_[kept_[i]] = roots[i];
    return vectors;
  }

  // Multiplies the kept columns of `basis` by the normalized `vectors`, skipping the zero blocks.
  void updateBasis(View<double> basis, View<double> vectors) const {
    const Workspace<double> inverseNorms(keptCount);
    for (Index i = 0; i < keptCount; ++i)
      inverseNorms[i] = 1 / computeNorm(vectors.column(i), keptCount);
    const Workspace<Index> used(keptCount);
    for (const std::uint8_t half : {kTop, kBottom}) {
      const View<double> rows =
          half == kTop ? basis.block(0, 0, split_, basis.columns) : basis.from(split_, 0);
      Index usedCount = 0;
      for (Index i = 0; i < keptCount; ++i)
        if ((support_[kept_[i]] & half) != 0) used[usedCount++] = i;
      const Matrix<double> left(rows.rows, usedCount);
      const Matrix<double> right(usedCount, keptCount);
      const Matrix<double> product(rows.rows, keptCount);
      for (Index k = 0; k < usedCount; ++k)
        std::copy_n(rows.column(kept_[used[k]]), rows.rows, left.column(k));
      for (Index i = 0; i < keptCount; ++i)
        for (Index k = 0; k < usedCount; ++k) right(k, i) = vectors(used[k], i) * inverseNorms[i];
      product.fill(0);
      addProduct<double>(product, 1, left, Op::None, right, Op::None);
      for (Index i = 0; i < keptCount; ++i)
        std::copy_n(product.column(i), rows.rows, rows.column(kept_[i]));
    }
  }

  Workspace<double> z;
  Workspace<Index> order;  // of ascending d
  Index keptCount = 0;

 private:
  static constexpr std::uint8_t kTop = 1;
  static constexpr std::uint8_t kBottom = 2;

  double* d_;
  Index split_;
  Workspace<std::uint8_t> support_;  // the halves in which each column is nonzero
  Workspace<Index> kept_;
};

// Row `middle`, with `alpha` on the diagonal and `beta` beside it, joins the halves.
void mergeBidiagonal(double* d, Index middle, double beta, View<double> u, View<double> v) {
  const Index n = u.rows;
  const double scale = getUnitScale(std::max(findMaxAbs(d, n), std::abs(beta)));
  scaleVector(d, scale, n);
  const double alpha = std::exchange(d[middle], 0);
  beta *= scale;
  Merge merge(d, n, middle + 1);
  const Workspace<double>& z = merge.z;
  for (Index j = 0; j < n; ++j) z[j] = j <= middle ? alpha * v(middle, j) : beta * v(middle + 1, j);
  if (v.rows > n) {
    const Rotation rotation = makeRotation(z[middle], beta * v(middle + 1, n));
    rotateVectors(v.column(middle), v.column(n), v.rows, rotation.c, rotation.s);
    z[middle] = rotation.r;
    merge.markDense(middle);
  }

  // The pole at 0 cannot be deflated, so it is kept apart from the others by a tiny perturbation.
  constexpr double kPerturbation = kEpsilon / 1024;
  if (std::abs(z[middle]) < kPerturbation) z[middle] = kPerturbation;
  merge.keep(middle);
  for (Index i = 0; i < n; ++i) {
    const Index j = merge.order[i];
    if (j == middle || std::abs(z[j]) <= kEpsilon) continue;
    d[j] = std::max(d[j], kPerturbation);
    const Index previous = merge.getKept(merge.keptCount - 1);
    if (previous == middle || d[j] - d[previous] > kEpsilon) merge.keep(j);
    else merge.replaceLastKept(j, makeRotation(z[j], z[previous]), {u, v});
  }

  const Workspace<double> poles(merge.keptCount);
  const Matrix<double> vectors = merge.solve(poles.data(), true);
  merge.updateBasis(v, vectors);
  for (Index i = 0; i < vectors.columns; ++i) {
    vectors(0, i) = -1;
    for (Index j = 1; j < vectors.rows; ++j) vectors(j, i) *= poles[j];
  }
  merge.updateBasis(u, vectors);
  scaleVector(d, 1 / scale, n);
}

// The matrix has u.rows rows and v.rows columns, which is as many or one more. The bases start as
// identities.
bool divideBidiagonal(double* d, double* e, View<double> u, View<double> v) {
  const Index n = u.rows;
  if (n <= kMaxLeafSize) {
    double bulge = v.rows > n ? e[n - 1] : 0;
    for (Index i = n - 1; bulge != 0; --i) {  // rotates the extra column to zero
      const Rotation rotation = makeRotation(d[i], bulge);
      d[i] = rotation.r;
      rotateVectors(v.column(i), v.column(n), v.rows, rotation.c, rotation.s);
      if (i == 0) break;
      bulge = -rotation.s * e[i - 1];
      e[i - 1] *= rotation.c;
    }
    return iterateBidiagonal(d, e, n, u, v);
  }
  const Index middle = n / 2;
  const Index next = middle + 1;
  if (!divideBidiagonal(d, e, u.block(0, 0, middle, middle), v.block(0, 0, next, next)) ||
      !divideBidiagonal(d + next, e + next, u.from(next, next), v.from(next, next)))
    return false;
  mergeBidiagonal(d, middle, e[middle], u, v);
  return true;
}

void mergeTridiagonal(double* d, Index split, double coupling, View<double> basis) {
  const Index n = basis.rows;
  const double scale = getUnitScale(std::max(findMaxAbs(d, n), std::abs(coupling)));
  scaleVector(d, scale, n);
  Merge merge(d, n, split);
  const Workspace<double>& z = merge.z;
  const double weight = std::sqrt(std::abs(coupling) * scale);
  for (Index j = 0; j < n; ++j)
    z[j] = j < split ? weight * basis(split - 1, j)
                     : std::copysign(weight, coupling) * basis(split, j);

  for (Index i = 0; i < n; ++i) {
    const Index j = merge.order[i];
    if (weight * std::abs(z[j]) <= kEpsilon) continue;
    if (merge.keptCount > 0) {
      const Index previous = merge.getKept(merge.keptCount - 1);
      const Rotation rotation = makeRotation(z[j], z[previous]);
      const double gap = d[j] - d[previous];
      if (std::abs(gap * rotation.c * rotation.s) <= 2 * kEpsilon) {
        d[previous] += gap * rotation.s * rotation.s;
        d[j] -= gap * rotation.s * rotation.s;
        merge.replaceLastKept(j, rotation, {basis});
        continue;
      }
    }
    merge.keep(j);
  }
  const Workspace<double> poles(merge.keptCount);
  if (merge.keptCount > 0) merge.updateBasis(basis, merge.solve(poles.data(), false));
  scaleVector(d, 1 / scale, n);
}

// The basis starts as the identity.
bool divideTridiagonal(double* d, double* e, View<double> basis) {
  const Index n = basis.rows;
  if (n <= kMaxLeafSize) return iterateTridiagonal(d, e, n, basis);
  const Index split = n / 2;
  const double coupling = e[split - 1];
  d[split - 1] -= std::abs(coupling);
  d[split] -= std::abs(coupling);
  if (!divideTridiagonal(d, e, basis.block(0, 0, split, split)) ||
      !divideTridiagonal(d + split, e + split, basis.from(split, split)))
    return false;
  mergeTridiagonal(d, split, coupling, basis);
  return true;
}

// Calls `solve(first, size)` on each unreduced block, scaled so that its largest element is near 1.
template <class IsNegligible, class Solve>
bool solveBlocks(double* d, double* e, Index n, IsNegligible isNegligible, Solve solve) {
  for (Index first = 0, size = 0; first < n; first += size) {
    for (size = 1; first + size < n && !isNegligible(first + size - 1);) ++size;
    const double scale =
        getUnitScale(std::max(findMaxAbs(d + first, size), findMaxAbs(e + first, size - 1)));
    scaleVector(d + first, scale, size);
    scaleVector(e + first, scale, size - 1);
    if (!solve(first, size)) return false;
    scaleVector(d + first, 1 / scale, size);
  }
  return true;
}

// Selection sort by ascending `sign * d`, which exchanges each column at most once.
void sortValues(double* d, Index n, double sign, std::initializer_list<View<double>> bases) {
  for (Index i = 0; i + 1 < n; ++i) {
    const Index j =
        (sign > 0 ? std::min_element(d + i, d + n) : std::max_element(d + i, d + n)) - d;
    if (j == i) continue;
    std::swap(d[i], d[j]);
    for (const View<double>& basis : bases)
      std::swap_ranges(basis.column(i), basis.column(i) + basis.rows, basis.column(j));
  }
}

}  // namespace

bool decomposeBidiagonal(double* d, double* e, Index n, View<double> u, View<double> v) {
  u.setIdentity();
  v.setIdentity();
  if (u.rows <= kMaxLeafSize) {
    if (!iterateBidiagonal(d, e, n, u, v)) return false;
  } else if (!solveBlocks(
                 d, e, n,
                 [&](Index i) {
                   return std::abs(e[i]) <=
                          kUnitRoundoff * std::max(std::abs(d[i]), std::abs(d[i + 1]));
                 },
                 [&](Index first, Index size) {
                   return divideBidiagonal(d + first, e + first, u.block(first, first, size, size),
                                           v.block(first, first, size, size));
                 })) {
    return false;
  }
  sortValues(d, n, -1, {u, v});
  return true;
}

bool decomposeTridiagonal(double* d, double* e, Index n, View<double> z) {
  z.setIdentity();
  const auto isNegligible = [&](Index i) {
    return std::abs(e[i]) <=
           kUnitRoundoff * std::sqrt(std::abs(d[i])) * std::sqrt(std::abs(d[i + 1]));
  };
  const auto solve = [&](Index first, Index size) {
    return z.rows == 0 ? iterateTridiagonal(d + first, e + first, size, z)
                       : divideTridiagonal(d + first, e + first, z.block(first, first, size, size));
  };
  if (!solveBlocks(d, e, n, isNegligible, solve)) return false;
  sortValues(d, n, 1, {z});
  return true;
}

}  // namespace numlane::dense
