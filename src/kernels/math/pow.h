#pragma once

#include "kernels/math/log.h"

// Powers and roots of vectors. docs/accuracy.md gives the errors.
namespace numlane::math {

// Significands from here to twice this fall into 128 intervals, of which one has 1 at its middle.
inline constexpr double kMinSignificand = 1 - 75.5 / 256;

// For each interval: a reciprocal c of its midpoint, with so few bits that c * significand - 1 is
// exact in a double; -log(c); and -log(c) again as a head and a tail.
inline constexpr auto kLogarithms = [] {
  std::array<std::array<double, 4>, 128> table{};
  for (std::uint64_t i = 0; i < table.size(); ++i) {
    const auto middle =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(kMinSignificand) + ((2 * i + 1) << 44U));
    const Extended reciprocal = roundToBits(middle < 1 ? 7 : 8, Extended{1} / middle);
    const Split logarithm{42, -extendedLog(reciprocal)};
    table[i] = {static_cast<double>(reciprocal), logarithm.head + logarithm.tail, logarithm.head,
                logarithm.tail};
  }
  return table;
}();

// The series of log(1 + r) from its term in r^kFirst on, divided by that power.
template <int kFirst, std::size_t kCount>
inline constexpr auto kLogRemainder = economize<double, kCount>(
    -0.0061L, 0.0061L, [](int n) { return -alternating(n + kFirst) / (n + kFirst); });

// log(x) as a sum of two doubles, good to about 68 bits.
HWY_INLINE auto preciseLog(Vector<double> x) {
  constexpr Split kLogOfTwo{42, kLn2};
  const auto [exponent, z, position] = Factored<kMinSignificand, Vector<double>>(x);
  const auto rows = lookUpRows(kLogarithms, hn::ShiftRight<45>(position));
  const auto reciprocal = loadColumns<0>(rows)[0];
  const auto [logHead, logTail] = loadColumns<2>(rows);
  const auto zHead = truncateSignificand<26>(z);
  const auto r = (zHead * reciprocal - constant<1>(x)) + (z - zHead) * reciprocal;
  const auto coarse = exponent * constant<kLogOfTwo.head>(x) + logHead;
  const auto fine = exponent * constant<kLogOfTwo.tail>(x) + logTail;

  return NUMLANE_STAGE() {
    const auto rHead = truncateSignificand<26>(r);
    const auto linear = coarse + r;
    const auto halfSquare = constant<0.5>(r) * rHead * rHead;
    const auto head = linear - halfSquare;
    const auto roundingErrors = ((coarse - linear) + r) + ((linear - head) - halfSquare);
    const auto higherTerms = r * r * r * polynomial<kLogRemainder<3, 6>>(r) -
                             constant<0.5>(r) * (r - rHead) * (r + rHead);
    return std::array{head, fine + roundingErrors + higherTerms};
  };
}

// x^y, for positive normal x.
HWY_INLINE auto positivePower(Vector<double> x, Vector<double> y) {
  return thenInNewStage(
      preciseLog(x), NUMLANE_STAGE(std::array<Vector<double>, 2> parts) {
        const auto [logarithm, logError] = parts;
        const auto logHead = truncateSignificand<26>(logarithm);
        const auto yHead = truncateSignificand<26>(y);
        const auto head = yHead * logHead;
        const auto tail = (y - yHead) * logHead + y * ((logarithm - logHead) + logError);
        // The tail can be 2^-16 of the head, which is enough to change the step.
        const auto sum = head + tail;
        const ExpReduction<kExpSteps<Vector<double>>, Vector<double>> reduced(sum);
        const auto r = reduced.head + (((head - sum) + tail) - reduced.tail);
        return validWhere(isExpInRange(sum), scaledExp(reduced.steps, r));
      });
}

// log(x), with the few bits beyond a float's that its powers need.
HWY_INLINE auto logForFloatPower(Vector<double> x) {
  const auto [exponent, z, position] = Factored<kMinSignificand, Vector<double>>(x);
  const auto [reciprocal, logOfRow] =
      loadColumns<0>(lookUpRows(kLogarithms, hn::ShiftRight<45>(position)));
  const auto r = z * reciprocal - constant<1>(z);
  const auto coarse = exponent * constant<static_cast<double>(kLn2)>(z) + logOfRow;
  return NUMLANE_STAGE() { return coarse + (r + r * r * polynomial<kLogRemainder<2, 4>>(r)); };
}

HWY_INLINE auto positivePower(Vector<float> x, Vector<float> y) {
  const auto bases = widenToDoubles(x);
  const auto lowLog = logForFloatPower(bases[0]);
  const auto highLog = logForFloatPower(bases[1]);
  return NUMLANE_STAGE() {
    const auto powers = widenToDoubles(y);
    const auto lowExp = exp(powers[0] * lowLog());
    const auto highExp = exp(powers[1] * highLog());
    return NUMLANE_STAGE() {
      const auto low = lowExp();
      const auto high = highExp();
      const auto valid = lowWords(hn::VecFromMask(Tag<double>(), low.valid),
                                  hn::VecFromMask(Tag<double>(), high.valid));
      return Partial{narrowToFloats(low.value, high.value), hn::MaskFromVec(bitCast<float>(valid))};
    };
  };
}

// Lanes that are false in `enabled` are not valid in the result.
template <class V>
HWY_INLINE auto pow(V x, V y, Mask<Lane<V>> enabled) {
  const V magnitude = getMagnitude(x);
  const V exponentMagnitude = getMagnitude(y);
  const Nearest<V> nearest(hn::Min(exponentMagnitude, constant<1 << 21>(y)));
  const V sign = hn::And(x, bitCast<Lane<V>>(hn::ShiftLeft<8 * sizeof(Lane<V>) - 1>(nearest.bits)));
  const auto isReal = hn::Or(x == magnitude, nearest.value == exponentMagnitude);
  const auto valid = hn::And(hn::And(enabled, isReal), isPositiveNormal(magnitude));
  return then(
      positivePower(magnitude, y), NUMLANE_STAGE(Partial<V> power) {
        return Partial{hn::Or(power.value, sign), hn::And(power.valid, valid)};
      });
}

template <class V>
HWY_INLINE auto cbrt(V x) {
  using T = Lane<V>;
  // (1 + e)^(1/3) = 1 + e (1/3 - e/9 + ...)
  static constexpr std::array<double, 4> kBinomial{1.0 / 3, -1.0 / 9, 5.0 / 81, -10.0 / 243};
  // A third of the leading 32 bits, with the bias put back, is the root to within 3.3%.
  constexpr double kBias =
      (2.0 / 3 * (Limits<V>::max_exponent - 1) - 0.0331) * selectByType<T>(1 << 20, 1 << 23);
  const V magnitude = getMagnitude(x);
  const auto words = hn::ConvertTo(Tag<float>(), bitCast<std::int32_t>(magnitude));
  const auto thirds = words * constant<1.0 / 3>(words) + constant<kBias>(words);
  const V estimate =
      truncateSignificand<16>(bitCast<T>(hn::ConvertInRangeTo(Tag<std::int32_t>(), thirds)));
  // One step of Halley's method, truncated so that its cube is exact.
  const V estimateCubed = estimate * estimate * estimate;
  const V sum = estimateCubed + magnitude;
  const V root = truncateSignificand<Limits<V>::digits / 3>(
      estimate * ((sum + magnitude) / (sum + estimateCubed)));
  return NUMLANE_STAGE() {
    const V cube = root * root * root;
    const V excess = (magnitude - cube) / cube;
    return Partial{hn::Or(root + root * excess * polynomial<kBinomial>(excess), getSignBit(x)),
                   hn::And(magnitude >= constant<Limits<V>::min() * 4>(x),
                           magnitude <= constant<Limits<V>::max() / 4>(x))};
  };
}

template <class V>
HWY_INLINE Partial<V> hypot(V a, V b) {
  const V square = a * a + b * b;
  const auto avoidsUnderflow =
      hn::Or(square >= constant<Limits<V>::min() / Limits<V>::epsilon()>(a),
             hn::Or(a, b) == hn::Zero(hn::DFromV<V>()));
  return {hn::Sqrt(square), hn::And(avoidsUnderflow, square <= constant<Limits<V>::max()>(a))};
}

}  // namespace numlane::math
