#pragma once

#include "kernels/math/exp.h"

// Logarithms and inverse hyperbolic functions of vectors. docs/accuracy.md gives the errors.
namespace numlane::math {

template <class V>
HWY_INLINE auto isPositiveNormal(V x) {
  return hn::And(x >= constant<Limits<V>::min()>(x), x <= constant<Limits<V>::max()>(x));
}

// A positive normal x as 2^exponent significand, with the significand from kLowerBound up to twice
// that.
template <double kLowerBound, class V>
struct Factored {
  HWY_INLINE explicit Factored(V x) {
    using T = Lane<V>;
    constexpr auto kMinBits = std::bit_cast<Word<V>>(static_cast<T>(kLowerBound));
    constexpr auto kUnit = Word<V>{1} << kFractionBits<V>;
    const auto shifted = toBits(x) + constant<std::bit_cast<Word<V>>(T{1}) - kMinBits>(toBits(x));
    position = hn::And(shifted, constant<kUnit - 1>(shifted));
    significand = bitCast<T>(position + constant<kMinBits>(shifted));
    // The low bits of 2^kFractionBits count units, which converts an integer in two steps.
    const V biased =
        hn::Or(bitCast<T>(hn::ShiftRight<kFractionBits<V>>(shifted)), constant<kUnit>(x));
    exponent = biased - constant<kUnit + Limits<V>::max_exponent - 1>(x);
  }

  V exponent;
  V significand;
  Vector<Word<V>> position;  // the count of floats from kLowerBound to `significand`
};

// (2 atanh(s) - 2s) / s^3, in powers of s^2.
template <class T>
inline constexpr auto kLogCoefficients = economize<T, selectByType<T>(7, 3)>(
    0, 0.02944L, [](int n) { return Extended{2} / (2 * n + 3); });

// log(x) = exponent ln(2) + f - halfSquare + correction, from log(1 + f) = 2 atanh(f / (2 + f)).
template <class V>
struct LogTerms {
  [[nodiscard]] HWY_INLINE V sum() const {
    constexpr Split kLogOfTwo{kIsDouble<V> ? 42 : 15, kLn2};
    return exponent * constant<kLogOfTwo.head>(f) +
           (f + (correction + (exponent * constant<kLogOfTwo.tail>(f) - halfSquare)));
  }

  V exponent;
  V f;
  V halfSquare;
  V correction;
};

template <class V>
HWY_INLINE auto logTerms(V x) {
  const Factored<0.70710678, V> factored(x);
  const V exponent = factored.exponent;
  const V f = factored.significand - constant<1>(x);
  const V s = f / (factored.significand + constant<1>(x));
  return NUMLANE_STAGE() {
    const V halfSquare = constant<0.5>(f) * f * f;
    return LogTerms<V>{exponent, f, halfSquare,
                       s * (halfSquare + s * s * polynomial<kLogCoefficients<Lane<V>>>(s * s))};
  };
}

template <class V>
HWY_INLINE auto log(V x) {
  return validWhere(isPositiveNormal(x),
                    then(logTerms(x), NUMLANE_STAGE(LogTerms<V> terms) { return terms.sum(); }));
}

// The leading products are exact, so that a power of the base gives a whole number.
template <int kBase, class V>
HWY_INLINE V sumToBase(LogTerms<V> terms) {
  constexpr Extended kLnBase = kBase == 2 ? kLn2 : kLn10;
  constexpr Split kScale{kIsDouble<V> ? 30 : 11, 1 / kLnBase};
  constexpr Split kLogOfTwo{kIsDouble<V> ? 42 : 15, kLn2 / kLnBase};
  const auto [exponent, f, halfSquare, correction] = terms;
  const V head = truncateSignificand<kIsDouble<V> ? 21 : 12>(f - halfSquare);
  const V tail = ((f - head) - halfSquare) + correction;
  V large = exponent;
  const V medium = head * constant<kScale.head>(f);
  V small = (head + tail) * constant<kScale.tail>(f) + tail * constant<kScale.head>(f);
  if constexpr (kBase != 2) {
    large = exponent * constant<kLogOfTwo.head>(f);
    small = small + exponent * constant<kLogOfTwo.tail>(f);
  }
  const V sum = large + medium;
  return sum + (((large - sum) + medium) + small);
}

template <int kBase, class V>
HWY_INLINE auto logToBase(V x) {
  const auto sum = NUMLANE_STAGE(LogTerms<V> terms) { return sumToBase<kBase>(terms); };
  return validWhere(isPositiveNormal(x), thenInNewStage(logTerms(x), sum));
}

// log(1 + x), except for the sign of zero. 1 + x must be positive and normal.
template <class V>
HWY_INLINE auto logOfOnePlus(V x) {
  const V one = constant<1>(x);
  const V sum = one + x;
  const V sumError = (x - (sum - one)) / sum;
  return then(
      logTerms(sum), NUMLANE_STAGE(LogTerms<V> terms) {
        terms.correction = terms.correction + sumError;
        return terms.sum();
      });
}

// log(1 + x) with the sign of `signSource`.
template <class V>
HWY_INLINE auto signedLogOfOnePlus(V x, V signSource) {
  return validWhere(isPositiveNormal(constant<1>(x) + x),
                    then(
                        logOfOnePlus(x),
                        NUMLANE_STAGE(V value) { return hn::Or(value, getSignBit(signSource)); }));
}

template <class V>
HWY_INLINE auto log1p(V x) {
  return signedLogOfOnePlus(x, x);
}

template <class V>
HWY_INLINE auto asinh(V x) {
  const V one = constant<1>(x);
  const V square = x * x;
  const V excess = getMagnitude(x) + square / (one + hn::Sqrt(one + square));
  return NUMLANE_STAGE() { return signedLogOfOnePlus(excess, x); };
}

template <class V>
HWY_INLINE auto acosh(V x) {
  const V t = x - constant<1>(x);
  const V excess = t + hn::Sqrt(t * t + (t + t));
  const auto valid = hn::And(x >= constant<1>(x), excess <= constant<Limits<V>::max()>(x));
  return validWhere(valid, NUMLANE_STAGE() { return logOfOnePlus(excess); });
}

template <class V>
HWY_INLINE auto atanh(V x) {
  const V magnitude = getMagnitude(x);
  const V twice = magnitude + magnitude;
  // 2x / (1 - x), with its leading term exact.
  const V excess = twice + twice * magnitude / (constant<1>(x) - magnitude);
  return then(
      NUMLANE_STAGE() { return logOfOnePlus(excess); },
      NUMLANE_STAGE(V value) {
        return Partial{value * hn::Or(constant<0.5>(x), getSignBit(x)),
                       getMagnitude(x) < constant<1>(x)};
      });
}

// larger + kScale log(1 + ratio), from the stages that give the ratio of the two powers.
template <double kScale, class V, class Step>
HWY_INLINE auto logOfSum(V larger, Step ratios) {
  return thenInNewStage(
      ratios, NUMLANE_STAGE(Partial<V> ratio) {
        return validWhere(ratio.valid,
                          then(
                              logOfOnePlus(ratio.value), NUMLANE_STAGE(V value) {
                                return larger +
                                       (kScale == 1 ? value : value * constant<kScale>(value));
                              }));
      });
}

template <class V>
HWY_INLINE auto logaddexp(V a, V b) {
  return logOfSum<1.0>(hn::Max(a, b), exp(hn::Neg(getMagnitude(a - b))));
}

template <class V>
HWY_INLINE auto logaddexp2(V a, V b) {
  return logOfSum<static_cast<double>(1 / kLn2)>(hn::Max(a, b), exp2(hn::Neg(getMagnitude(a - b))));
}

}  // namespace numlane::math
