#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "kernels/simd.h"

// The Minkowski distance from a point to an axis-aligned box: the bound by which a
// nearest-neighbor search prunes.
namespace numlane {

// How far each coordinate lies outside its interval, with a sign. NaN for an infinite coordinate.
template <class V>
HWY_INLINE V boxGap(V point, V lowest, V highest) {
  return point - hn::Min(hn::Max(point, lowest), highest);
}

// The same for one coordinate, without a sign, and right for infinities and NaN.
inline double boxGap(double point, double lowest, double highest) {
  if (point >= lowest && point <= highest) return 0;
  if (std::isnan(lowest) || std::isnan(highest)) return std::numeric_limits<double>::quiet_NaN();
  return point < lowest ? lowest - point : point - highest;
}

// How far each coordinate lies from the further end of its interval.
template <class V>
HWY_INLINE V farGap(V point, V lowest, V highest) {
  return hn::Max(point - lowest, highest - point);
}

// A norm combines the terms of the gaps, and then finishes the total. Each step is monotonic,
// rounding included, so the total for a box never exceeds that of a point inside it, combined in
// the same order.
struct Euclidean {
  static constexpr bool kSquares = true;
  template <class V>
  static V term(V gap) {
    return gap * gap;
  }
  template <class V>
  static V combine(V a, V b) {
    return a + b;
  }
  template <class V>
  static V finish(V total) {
    return hn::Sqrt(total);
  }
};

struct Manhattan {
  static constexpr bool kSquares = false;
  template <class V>
  static V term(V gap) {
    return hn::Abs(gap);
  }
  template <class V>
  static V combine(V a, V b) {
    return a + b;
  }
  template <class V>
  static V finish(V total) {
    return total;
  }
};

struct Chebyshev : Manhattan {
  // Max would drop a NaN. Of two values without signs, the bits order NaN above all others.
  template <class V>
  static V combine(V a, V b) {
    const hn::DFromV<V> d;
    const hn::RebindToSigned<decltype(d)> bits;
    return hn::IfThenElse(hn::RebindMask(d, hn::BitCast(bits, a) < hn::BitCast(bits, b)), b, a);
  }
};

// A sum of powers below this may have lost terms to underflow.
inline constexpr double kMinAccurateTotal = 0x1p-960;

// Any other p. A power may overflow or underflow, so callers check the range of the total.
struct Minkowski {
  double p;

  [[nodiscard]] HWY_INLINE Vector<double> term(Vector<double> gap) const {
    constexpr double kMaxFactors = 8;
    const auto magnitude = hn::Abs(gap);
    if (!(p >= 1 && p <= kMaxFactors && p == std::trunc(p))) return raise(magnitude, p);
    auto product = magnitude;
    for (double factors = 1; factors < p; ++factors) product = product * magnitude;
    return product;
  }
  static Vector<double> combine(Vector<double> a, Vector<double> b) { return a + b; }
  [[nodiscard]] Vector<double> finish(Vector<double> total) const { return raise(total, 1 / p); }

 private:
  [[gnu::noinline]] static Vector<double> raise(Vector<double> bases, double exponent) {
    const double first = hn::GetLane(bases);
    const double second = hn::ExtractLane(bases, 1);
    const double power = std::pow(first, exponent);
    return hn::Dup128VecFromValues(Tag<double>(), power,
                                   second == first ? power : std::pow(second, exponent));
  }
};

// Minkowski in units of `scale`, so that only powers far from scale ** p leave the range.
struct ScaledMinkowski : Minkowski {
  double scale;

  [[nodiscard]] Vector<double> term(Vector<double> gap) const {
    return Minkowski::term(gap / hn::Set(Tag<double>(), scale));
  }
};

// Minkowski whose totals are the distances, so that none overflows or underflows. It is slow, and
// monotonic only to within rounding.
struct StableMinkowski : Manhattan {
  double p;

  [[nodiscard, gnu::noinline]] double combineScalars(double a, double b) const {
    if (a == 0 || b == 0 || !std::isfinite(a) || !std::isfinite(b)) return a + b;
    if (p == 2) return std::hypot(a, b);
    const double larger = std::max(a, b);
    return larger * std::pow(1 + std::pow(std::min(a, b) / larger, p), 1 / p);
  }
  [[nodiscard]] Vector<double> combine(Vector<double> a, Vector<double> b) const {
    return hn::Dup128VecFromValues(Tag<double>(), combineScalars(hn::GetLane(a), hn::GetLane(b)),
                                   combineScalars(hn::ExtractLane(a, 1), hn::ExtractLane(b, 1)));
  }
};

// For any p and any values. Dividing by the largest gap keeps every power in range.
template <class T>
double scaledBoxDistance(const T* point, const T* lowest, const T* highest, std::size_t length,
                         double p) {
  const auto gapAt = [&](std::size_t i) {
    return boxGap(double{point[i]}, double{lowest[i]}, double{highest[i]});
  };
  double largest = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const double gap = gapAt(i);
    if (std::isnan(gap)) return gap;
    largest = std::max(largest, gap);
  }
  if (largest == 0 || std::isinf(largest) || std::isinf(p)) return largest;
  // A power of two scales exactly, but could still overflow under a very large p.
  const double scale = p <= 2 ? std::ldexp(1.0, std::ilogb(largest)) : largest;
  double total = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const double gap = gapAt(i) / scale;
    if (gap != 0) total += p == 2 ? gap * gap : gap == 1 ? 1 : std::pow(gap, p);
  }
  return scale * (p == 2 ? std::sqrt(total) : std::pow(total, 1 / p));
}

}  // namespace numlane
