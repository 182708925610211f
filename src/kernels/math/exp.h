#pragma once

#include "kernels/math/floats.h"

// Exponentials and hyperbolic functions of vectors. docs/accuracy.md gives the errors.
namespace numlane::math {

// (e^r - 1 - r) / r^2, for |r| up to kRadius.
template <class T, std::size_t kCount, double kRadius>
inline constexpr auto kExpCoefficients =
    economize<T, kCount>(-kRadius, kRadius, [](int n) { return 1 / factorial(n + 2); });

// Doubles take 2^(i / 128) from a table, so that a short polynomial suffices. Floats use no table.
template <class V>
inline constexpr int kExpStepBits = kIsDouble<V> ? 7 : 0;
template <class V>
inline constexpr int kExpSteps = 1 << kExpStepBits<V>;

// Each row has the power, minus the bits that adding i to its exponent field also adds, and then
// its relative rounding error.
inline constexpr auto kPowersOfTwo = [] {
  std::array<std::array<double, 2>, 128> table{};
  for (std::uint64_t i = 0; i < table.size(); ++i) {
    const Extended exact = extendedExp(kLn2 * i / table.size());
    const auto rounded = static_cast<double>(exact);
    table[i] = {std::bit_cast<double>(std::bit_cast<std::uint64_t>(rounded) - (i << 45U)),
                static_cast<double>((exact - rounded) / rounded)};
  }
  return table;
}();

// True where e^x and its reciprocal are normal numbers, with enough exponent range for their low
// bits.
template <class V>
HWY_INLINE auto isExpInRange(V x) {
  return getMagnitude(x) < constant<kIsDouble<V> ? 700 : 87>(x);
}

// 2^(steps / kExpSteps) e^r, for r within half a step.
template <class V>
HWY_INLINE auto scaledExp(Nearest<V> steps, V r) {
  const auto bits = steps.bits;
  return NUMLANE_STAGE() {
    const auto exponent = hn::ShiftLeft<kFractionBits<V> - kExpStepBits<V>>(bits);
    if constexpr (kIsDouble<V>) {
      const auto [power, error] = loadColumns<0>(lookUpRows(kPowersOfTwo, bits));
      const V scale = bitCast<double>(toBits(power) + exponent);
      return scale +
             scale * ((error + r) + r * r * polynomial<kExpCoefficients<double, 4, 0.00275>>(r));
    } else {
      const V unscaled =
          constant<1>(r) + (r + r * r * polynomial<kExpCoefficients<float, 5, 0.3467>>(r));
      return bitCast<float>(toBits(unscaled) + exponent);
    }
  };
}

// x = steps ln(2) / kSteps + head - tail, where the head is exact.
template <int kSteps, class V>
struct ExpReduction {
  static constexpr Split kStep{kIsDouble<V> ? 42 : 15, kLn2 / kSteps};

  HWY_INLINE explicit ExpReduction(V x)
      : steps(x * constant<static_cast<double>(kSteps / kLn2)>(x)),
        head(x - steps.value * constant<kStep.head>(x)),
        tail(steps.value * constant<kStep.tail>(x)) {}

  Nearest<V> steps;
  V head;
  V tail;
};

// For x that satisfies isExpInRange.
template <class V>
HWY_INLINE auto expInRange(V x) {
  const ExpReduction<kExpSteps<V>, V> reduced(x);
  return scaledExp(reduced.steps, reduced.head - reduced.tail);
}

template <class V>
HWY_INLINE auto exp(V x) {
  return validWhere(isExpInRange(x), expInRange(x));
}

template <class V>
HWY_INLINE auto exp2(V x) {
  const V scaled = x * constant<kExpSteps<V>>(x);
  const Nearest<V> steps(scaled);
  const V r = (scaled - steps.value) * constant<static_cast<double>(kLn2 / kExpSteps<V>)>(x);
  return validWhere(getMagnitude(x) < constant<kIsDouble<V> ? 1000 : 125>(x), scaledExp(steps, r));
}

// e^x - 1 for x in range, except for the sign of zero. It uses no table, so that the scale is a
// power of two and the leading terms cancel exactly.
template <class V>
HWY_INLINE auto expm1InRange(V x) {
  const ExpReduction<1, V> reduced(x);
  const V head = reduced.head;
  const V tail = reduced.tail;
  const V scale = bitCast<Lane<V>>(hn::ShiftLeft<kFractionBits<V>>(reduced.steps.bits) +
                                   toBits(constant<1>(x)));
  return NUMLANE_STAGE() {
    const V r = head - tail;
    const V higherTerms =
        r * r * polynomial<kExpCoefficients<Lane<V>, kIsDouble<V> ? 11 : 6, 0.3467>>(r);
    return ((scale - constant<1>(r)) + scale * head) + scale * (higherTerms - tail);
  };
}

template <class V>
HWY_INLINE auto expm1(V x) {
  return then(
      expm1InRange(x),
      NUMLANE_STAGE(V t) { return Partial{hn::Or(t, getSignBit(x)), isExpInRange(x)}; });
}

template <class V>
HWY_INLINE auto sinh(V x) {
  return thenInNewStage(
      expm1InRange(getMagnitude(x)), NUMLANE_STAGE(V t) {
        return Partial{(t + t / (t + constant<1>(x))) * hn::Or(constant<0.5>(x), getSignBit(x)),
                       isExpInRange(x)};
      });
}

template <class V>
HWY_INLINE auto cosh(V x) {
  return thenInNewStage(
      expInRange(getMagnitude(x)), NUMLANE_STAGE(V exponential) {
        const V half = constant<0.5>(x);
        return Partial{half * exponential + half / exponential, isExpInRange(x)};
      });
}

template <class V>
HWY_INLINE auto tanh(V x) {
  // The result is 1 for |x| >= 20. With this operand order, Min propagates NaN.
  const V magnitude = hn::Min(constant<20>(x), getMagnitude(x));
  return thenInNewStage(
      expm1InRange(magnitude + magnitude),
      NUMLANE_STAGE(V t) { return hn::Or(t / (t + constant<2>(x)), getSignBit(x)); });
}

}  // namespace numlane::math
