#include "packages/linalg/dense/qr_iteration.h"

#include "packages/linalg/dense/kernels.h"

namespace numlane::dense {
namespace {

constexpr Index kMaxSweepsPerValue = 60;

// An unreduced block, indexed from either end, so that one sweep can chase its bulge in either
// direction. A graded matrix converges fastest, and most accurately, from its larger end.
class Band {
 public:
  Band(double* d, double* e, Index first, Index last, bool isReversed)
      : last(last - first),
        origin_(isReversed ? last : first),
        step_(isReversed ? -1 : 1),
        d_(d + origin_),
        e_(e + (isReversed ? last - 1 : first)) {}

  [[nodiscard]] double& d(Index i) const { return d_[i * step_]; }
  [[nodiscard]] double& e(Index i) const { return e_[i * step_]; }
  void rotateColumns(const View<double>& basis, Index i, double c, double s) const {
    if (basis.rows == 0) return;
    const Index column = origin_ + i * step_;
    rotateVectors(basis.column(column), basis.column(column + step_), basis.rows, c, s);
  }

  Index last;

 private:
  Index origin_;
  Index step_;
  double* d_;
  double* e_;
};

// The smaller singular value of [[f, g], [0, h]], for a nonzero g.
double computeSmallerSingularValue(double f, double g, double h) {
  const double low = std::min(std::abs(f), std::abs(h));
  const double high = std::max(std::abs(f), std::abs(h));
  const double scale = std::max(high, std::abs(g));
  const double sum = (high + low) / scale;
  const double difference = (high - low) / scale;
  const double square = absSquared(g / scale);
  return 2 * low * (high / scale) /
         (std::sqrt(sum * sum + square) + std::sqrt(difference * difference + square));
}

// Diagonalizes [[f, g], [0, h]] to high relative accuracy, for |f| >= |h| and a g that is not
// negligible (Demmel and Kahan).
void diagonalizeTwoByTwo(const Band& band, const View<double>& u, const View<double>& v) {
  const double f = band.d(0);
  const double g = std::exchange(band.e(0), 0);
  const double h = band.d(1);
  if (std::abs(f) < kUnitRoundoff * std::abs(g)) {
    band.d(0) = g;
    band.d(1) = f / g * h;
    band.rotateColumns(u, 0, 1, h / g);
    return band.rotateColumns(v, 0, f / g, 1);
  }
  const double ratio = g / f;
  const double difference = (std::abs(f) - std::abs(h)) / std::abs(f);
  const double sum = 2 - difference;
  const double sumNorm = std::sqrt(sum * sum + ratio * ratio);
  const double differenceNorm = std::sqrt(difference * difference + ratio * ratio);
  const double growth = (sumNorm + differenceNorm) / 2;
  band.d(0) = f * growth;
  band.d(1) = h / growth;
  if (u.rows == 0) return;
  const Rotation right = makeRotation(
      2, (ratio / (sumNorm + sum) + ratio / (differenceNorm + difference)) * (1 + growth));
  band.rotateColumns(u, 0, (right.c + right.s * ratio) / growth, h / f * right.s / growth);
  band.rotateColumns(v, 0, right.c, right.s);
}

// This sweep has no subtraction, so that small singular values keep their relative accuracy.
void sweepWithZeroShift(const Band& band, const View<double>& u, const View<double>& v) {
  Rotation right{1, 0, 0};
  Rotation left{1, 0, 0};
  for (Index i = 0; i < band.last; ++i) {
    right = makeRotation(band.d(i) * right.c, band.e(i));
    if (i > 0) band.e(i - 1) = left.s * right.r;
    left = makeRotation(left.c * right.r, band.d(i + 1) * right.s);
    band.d(i) = left.r;
    band.rotateColumns(v, i, right.c, right.s);
    band.rotateColumns(u, i, left.c, left.s);
  }
  const double corner = band.d(band.last) * right.c;
  band.d(band.last) = corner * left.c;
  band.e(band.last - 1) = corner * left.s;
}

void sweepBidiagonal(const Band& band, double shift, const View<double>& u, const View<double>& v) {
  double f = (std::abs(band.d(0)) - shift) * (std::copysign(1.0, band.d(0)) + shift / band.d(0));
  double g = band.e(0);
  for (Index i = 0; i < band.last; ++i) {
    const Rotation right = makeRotation(f, g);
    if (i > 0) band.e(i - 1) = right.r;
    const double above = right.c * band.e(i) - right.s * band.d(i);
    const double next = right.c * band.d(i + 1);
    const Rotation left =
        makeRotation(right.c * band.d(i) + right.s * band.e(i), right.s * band.d(i + 1));
    band.d(i) = left.r;
    f = left.c * above + left.s * next;
    band.d(i + 1) = left.c * next - left.s * above;
    if (i + 1 < band.last) {
      g = left.s * band.e(i + 1);
      band.e(i + 1) *= left.c;
    }
    band.rotateColumns(v, i, right.c, right.s);
    band.rotateColumns(u, i, left.c, left.s);
  }
  band.e(band.last - 1) = f;
}

// Zeroes an off-diagonal element that changes no singular value by more than `tolerance` of itself,
// or else does one sweep.
void stepBidiagonal(const Band& band, double tolerance, const View<double>& u,
                    const View<double>& v) {
  const Index last = band.last;
  if (std::abs(band.e(last - 1)) <= tolerance * std::abs(band.d(last))) {
    band.e(last - 1) = 0;
    return;
  }
  double bound = std::abs(band.d(0));
  double smallest = bound;
  double largest = bound;
  for (Index i = 0; i < last; ++i) {
    const double offDiagonal = std::abs(band.e(i));
    if (offDiagonal <= tolerance * bound) {
      band.e(i) = 0;
      return;
    }
    bound = std::abs(band.d(i + 1)) * (bound / (bound + offDiagonal));
    smallest = std::min(smallest, bound);
    largest = std::max({largest, offDiagonal, std::abs(band.d(i + 1))});
  }
  if (last == 1) return diagonalizeTwoByTwo(band, u, v);
  if (100 * static_cast<double>(last + 1) * smallest <= largest)
    return sweepWithZeroShift(band, u, v);
  sweepBidiagonal(
      band, computeSmallerSingularValue(band.d(last - 1), band.e(last - 1), band.d(last)), u, v);
}

// The tangent of the smaller rotation that diagonalizes [[a, b], [b, c]], for a nonzero b. The
// eigenvalues are a - tangent * b and c + tangent * b.
double computeJacobiTangent(double a, double b, double c) {
  const double ratio = (c - a) / (2 * b);
  return 1 / (ratio + std::copysign(std::sqrt(ratio * ratio + 1), ratio));
}

void stepTridiagonal(const Band& band, const View<double>& z) {
  const Index last = band.last;
  const double tangent = computeJacobiTangent(band.d(last - 1), band.e(last - 1), band.d(last));
  const double wilkinsonShift = band.d(last) + tangent * band.e(last - 1);
  if (last == 1) {
    band.d(0) -= tangent * band.e(0);
    band.d(1) = wilkinsonShift;
    band.e(0) = 0;
    const double cosine = 1 / std::sqrt(tangent * tangent + 1);
    return band.rotateColumns(z, 0, cosine, -tangent * cosine);
  }
  Rotation rotation{1, 1, 0};
  double g = band.d(0) - wilkinsonShift;
  double correction = 0;
  for (Index i = 0; i < last; ++i) {
    const double offDiagonal = rotation.c * band.e(i);
    rotation = makeRotation(g, rotation.s * band.e(i));
    if (i > 0) band.e(i - 1) = rotation.r;
    const double diagonal = band.d(i) - correction;
    const double r = (band.d(i + 1) - diagonal) * rotation.s + 2 * rotation.c * offDiagonal;
    correction = rotation.s * r;
    band.d(i) = diagonal + correction;
    g = rotation.c * r - offDiagonal;
    band.rotateColumns(z, i, rotation.c, rotation.s);
  }
  band.d(last) -= correction;
  band.e(last - 1) = g;
}

// Calls `step(band, isReversed, stepsOnBlock)` on the last unreduced block until none is left.
template <class IsNegligible, class Step>
bool reduceToDiagonal(double* d, double* e, Index n, IsNegligible isNegligible, Step step) {
  Index previousFirst = n;
  Index previousLast = n;
  Index stepsOnBlock = 0;
  bool isReversed = false;
  Index remainingSweeps = kMaxSweepsPerValue * n;
  for (Index last = n - 1; last > 0;) {
    Index first = last;
    while (first > 0 && !isNegligible(first - 1)) --first;
    if (first > 0) e[first - 1] = 0;
    if (first == last) {
      --last;
      continue;
    }
    if (remainingSweeps-- == 0) return false;
    // The direction is kept while the block overlaps the previous one and needs a sweep.
    if (last < previousFirst || last == first + 1)
      isReversed = std::abs(d[first]) < std::abs(d[last]);
    stepsOnBlock = first == previousFirst && last == previousLast ? stepsOnBlock + 1 : 0;
    previousFirst = first;
    previousLast = last;
    step(Band(d, e, first, last, isReversed), isReversed, stepsOnBlock);
  }
  return true;
}

}  // namespace

bool iterateBidiagonal(double* d, double* e, Index n, View<double> u, View<double> v) {
  const bool converged = reduceToDiagonal(
      d, e, n, [&](Index i) { return std::abs(e[i]) <= kMinNormal / kEpsilon; },
      [&](const Band& band, bool isReversed, Index stepsOnBlock) {
        // Rounding can hold a cluster above the strict tolerance. The looser one is LAPACK's.
        const double tolerance = (stepsOnBlock < 12 ? 2 : 49) * kEpsilon;
        // Reversing an upper bidiagonal matrix also transposes it.
        stepBidiagonal(band, tolerance, isReversed ? v : u, isReversed ? u : v);
      });
  for (Index i = 0; i < n; ++i) {
    if (d[i] < 0 && v.rows > 0) scaleVector(v.column(i), -1.0, v.rows);
    d[i] = std::abs(d[i]);
  }
  return converged;
}

bool iterateTridiagonal(double* d, double* e, Index n, View<double> z) {
  // The absolute term keeps a bulge, which is a product of two off-diagonal elements, from
  // underflow.
  return reduceToDiagonal(
      d, e, n,
      [&](Index i) {
        return e[i] * e[i] <= absSquared(kUnitRoundoff) * std::abs(d[i] * d[i + 1]) + 0x1p-960;
      },
      [&](const Band& band, bool /*isReversed*/, Index /*stepsOnBlock*/) {
        stepTridiagonal(band, z);
      });
}

}  // namespace numlane::dense
