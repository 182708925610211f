#pragma once

#include "kernels/math/floats.h"

// Trigonometric functions of vectors, and their inverses. docs/accuracy.md gives the errors.
namespace numlane::math {

// A non-negative angle as turns pi/2 + head + tail, with |head| <= pi/4.
template <class V>
struct QuarterTurns {
  HWY_INLINE explicit QuarterTurns(V angle) {
    constexpr auto kPerRadian = static_cast<double>(2 / kPi);
    if constexpr (kIsDouble<V>) {
      // Literals, because the two hold more bits than x86's long double.
      constexpr double kQuarterHead = 0x1.921fb544p0;
      constexpr double kQuarterTail = 0x1.0b4611a626331p-34;
      const Nearest<V> nearest(angle * constant<kPerRadian>(angle));
      const V exact = angle - nearest.value * constant<kQuarterHead>(angle);
      const V excess = nearest.value * constant<kQuarterTail>(angle);
      turns = nearest.bits;
      head = exact - excess;
      tail = (exact - head) - excess;
    } else {
      const auto [low, high] = widenToDoubles(angle);
      const auto perRadian = constant<kPerRadian>(low);
      const auto quarter = constant<static_cast<double>(kPi / 2)>(low);
      const Nearest lowTurns(low * perRadian);
      const Nearest highTurns(high * perRadian);
      const auto lowRemainder = low - lowTurns.value * quarter;
      const auto highRemainder = high - highTurns.value * quarter;
      turns = lowWords(lowTurns.bits, highTurns.bits);
      head = narrowToFloats(lowRemainder, highRemainder);
      const auto [lowHead, highHead] = widenToDoubles(head);
      tail = narrowToFloats(lowRemainder - lowHead, highRemainder - highHead);
    }
    // For larger angles, or this close to a multiple of pi/2, the constants have too few digits.
    valid =
        hn::And(angle < constant<1'600'000>(angle),
                getMagnitude(head) >= angle * constant<kIsDouble<V> ? 0x1p-29 : 0x1p-25>(angle));
  }

  Vector<Word<V>> turns;
  V head;
  V tail;
  hn::Mask<hn::DFromV<V>> valid;
};

// (sin(r) - r) / r^3 and (cos(r) - 1 + r^2 / 2) / r^4, in powers of r^2.
template <class T>
inline constexpr auto kSineCoefficients = economize<T, selectByType<T>(6, 3)>(
    0, 0.6169L, [](int n) { return -alternating(n) / factorial(2 * n + 3); });
template <class T>
inline constexpr auto kCosineCoefficients = economize<T, selectByType<T>(6, 3)>(
    0, 0.6169L, [](int n) { return alternating(n) / factorial(2 * n + 4); });

// The sine and the cosine of head + tail.
template <class V>
HWY_INLINE std::array<V, 2> sineAndCosine(const QuarterTurns<V>& angle) {
  const V r = angle.head;
  const V z = r * r;
  const V one = constant<1>(r);
  const V halfSquare = constant<0.5>(r) * z;
  const V parabola = one - halfSquare;
  const V roundingError = ((one - parabola) - halfSquare) - r * angle.tail;
  return {r + (r * z * polynomial<kSineCoefficients<Lane<V>>>(z) + angle.tail * parabola),
          parabola + (z * z * polynomial<kCosineCoefficients<Lane<V>>>(z) + roundingError)};
}

// Bit kBit of each lane, shifted to the sign bit.
template <int kBit, class V>
HWY_INLINE V bitAsSign(Vector<Word<V>> bits) {
  return bitCast<Lane<V>>(hn::ShiftLeft<8 * sizeof(Lane<V>) - 1 - kBit>(bits));
}

// The XOR mask that exchanges `even` and `odd` in the lanes where `turns` is odd.
template <class V>
HWY_INLINE V exchangeIfOdd(Vector<Word<V>> turns, V even, V odd) {
  const auto isOdd = hn::Zero(Tag<Word<V>>()) - hn::And(turns, constant<1>(turns));
  return hn::And(bitCast<Lane<V>>(isOdd), hn::Xor(even, odd));
}

template <class V>
HWY_INLINE auto evaluateSine(QuarterTurns<V> angle) {
  return NUMLANE_STAGE() {
    const auto [sine, cosine] = sineAndCosine(angle);
    const V sign = getSignBit(bitAsSign<1, V>(angle.turns));
    return Partial{hn::Xor(hn::Xor(sine, sign), exchangeIfOdd(angle.turns, sine, cosine)),
                   angle.valid};
  };
}

template <class V>
HWY_INLINE auto sin(V x) {
  QuarterTurns<V> angle(getMagnitude(x));
  angle.turns +=
      hn::ShiftRight<8 * sizeof(Lane<V>) - 2>(toBits(getSignBit(x)));  // -sin(x) = sin(x + pi)
  return evaluateSine(angle);
}

template <class V>
HWY_INLINE auto cos(V x) {
  QuarterTurns<V> angle(getMagnitude(x));
  angle.turns += constant<1>(angle.turns);
  return evaluateSine(angle);
}

template <class V>
HWY_INLINE auto tan(V x) {
  const QuarterTurns<V> angle(getMagnitude(x));
  return NUMLANE_STAGE() {
    const auto [sine, cosine] = sineAndCosine(angle);
    const V exchange = exchangeIfOdd(angle.turns, sine, cosine);
    const V sign = hn::Xor(getSignBit(x), bitAsSign<0, V>(angle.turns));
    return Partial{hn::Xor(hn::Xor(sine, exchange) / hn::Xor(cosine, exchange), sign), angle.valid};
  };
}

// (asin(t) - t) / t^3 and (atan(t) - t) / t^3, in powers of t^2, for |t| <= 1/2.
template <class T>
inline constexpr auto kArcsineCoefficients =
    economize<T, selectByType<T>(13, 6)>(0, 0.25L, [](int n) {
      Extended term = Extended{1} / (2 * n + 3);
      for (int k = 1; k <= n + 1; ++k) term *= 1 - 0.5L / k;
      return term;
    });
template <class T>
inline constexpr auto kArctangentCoefficients = economize<T, selectByType<T>(13, 6)>(
    0, 0.25L, [](int n) { return -alternating(n) / (2 * n + 3); });

// eighths pi/4 + t + t z polynomial(z), for a small whole number of eighths of a turn.
template <auto kCoefficients, class V>
HWY_INLINE V assembleAngle(V eighths, V t, V z) {
  constexpr Split kEighth{kIsDouble<V> ? 50 : 21, kPi / 4};
  const V coarse = eighths * constant<kEighth.head>(t);
  const V sum = coarse + t;
  const V roundingError = ((coarse - sum) + t) + eighths * constant<kEighth.tail>(t);
  return sum + (t * z * polynomial<kCoefficients>(z) + roundingError);
}

// Above 1/2, asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)).
template <class V>
struct ArcsineReduction {
  HWY_INLINE explicit ArcsineReduction(V magnitude) {
    const V half = constant<0.5>(magnitude);
    isLarge = magnitude > half;
    z = hn::IfThenElse(isLarge, half - half * magnitude, magnitude * magnitude);
    t = hn::IfThenElse(isLarge, constant<-2>(magnitude) * hn::Sqrt(z), magnitude);
  }

  hn::Mask<hn::DFromV<V>> isLarge;
  V t;
  V z;
};

template <class V>
HWY_INLINE auto asin(V x) {
  const ArcsineReduction<V> reduced(getMagnitude(x));
  return NUMLANE_STAGE() {
    const auto [isLarge, t, z] = reduced;
    const V eighths = hn::IfThenElseZero(isLarge, constant<2>(x));
    return hn::Or(assembleAngle<kArcsineCoefficients<Lane<V>>>(eighths, t, z), getSignBit(x));
  };
}

template <class V>
HWY_INLINE auto acos(V x) {
  const ArcsineReduction<V> reduced(getMagnitude(x));
  const V two = constant<2>(x);
  const V eighths = two - hn::IfThenElseZero(reduced.isLarge, hn::Or(two, getSignBit(x)));
  const V t = hn::Xor(reduced.t, getSignBit(hn::Neg(x)));
  const V z = reduced.z;
  return NUMLANE_STAGE() { return assembleAngle<kArcsineCoefficients<Lane<V>>>(eighths, t, z); };
}

// atan(rise / run) = eighths pi/4 + atan(t), with |t| <= 1/2. Neither may be negative.
template <class V>
HWY_INLINE std::array<V, 2> reduceSlope(V rise, V run) {
  const auto isSteep = rise > run + run;
  const auto isShallow = rise + rise <= run;
  // In the middle, the difference is exact.
  const V numerator = hn::IfThenZeroElse(isSteep, rise) - hn::IfThenZeroElse(isShallow, run);
  const V denominator = hn::IfThenZeroElse(isShallow, rise) + hn::IfThenZeroElse(isSteep, run);
  const V one = constant<1>(rise);
  return {hn::IfThenZeroElse(isShallow, one) + hn::IfThenElseZero(isSteep, one),
          numerator / denominator};
}

// eighths pi/4 + atan(t), with the sign of `signSource`.
template <class V>
HWY_INLINE auto signedAngle(V eighths, V t, V signSource) {
  return NUMLANE_STAGE() {
    return hn::Or(assembleAngle<kArctangentCoefficients<Lane<V>>>(eighths, t, t * t),
                  getSignBit(signSource));
  };
}

template <class V>
HWY_INLINE auto atan(V x) {
  const auto [eighths, t] = reduceSlope(getMagnitude(x), constant<1>(x));
  return signedAngle(eighths, t, x);
}

template <class V>
HWY_INLINE auto atan2(V y, V x) {
  const auto [eighths, t] = reduceSlope(getMagnitude(y), getMagnitude(x));
  // For negative x, the angle is measured back from pi.
  const V xSign = getSignBit(x);
  const V two = constant<2>(x);
  const V magnitude = getMagnitude(y) + getMagnitude(x);
  return validWhere(
      hn::And(magnitude > hn::Zero(hn::DFromV<V>()), magnitude <= constant<Limits<V>::max()>(x)),
      signedAngle(two + hn::Xor(eighths - two, xSign), hn::Xor(t, xSign), y));
}

}  // namespace numlane::math
