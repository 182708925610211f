#pragma once

#include <bit>
#include <limits>

#include "kernels/math/series.h"
#include "kernels/math/stages.h"
#include "kernels/simd.h"

// The steps that the vector formulas share. V is a vector of floats or of doubles.
namespace numlane::math {

template <class V>
using Lane = hn::TFromV<V>;
template <class V>
using Limits = std::numeric_limits<Lane<V>>;
template <class V>
using Word = hwy::MakeUnsigned<Lane<V>>;
template <class V>
inline constexpr bool kIsDouble = std::is_same_v<Lane<V>, double>;
template <class V>
inline constexpr int kFractionBits = Limits<V>::digits - 1;

// The result of a formula, which holds only in the lanes that are `valid`.
template <class V>
struct Partial {
  V value;
  hn::Mask<hn::DFromV<V>> valid;
};

template <class V>
Partial(V, hn::Mask<hn::DFromV<V>>) -> Partial<V>;

// The same formula, which holds only in the lanes that are `valid`.
template <class Step, class M>
HWY_INLINE auto validWhere(M valid, Step step) {
  return then(step, NUMLANE_STAGE(auto value) { return Partial{value, valid}; });
}

template <class V>
HWY_INLINE auto toBits(V x) {
  return bitCast<Word<V>>(x);
}

template <class V>
HWY_INLINE V getSignBit(V x) {
  return hn::And(x, constant<-0.0>(x));
}

template <class V>
HWY_INLINE V getMagnitude(V x) {
  return hn::AndNot(constant<-0.0>(x), x);
}

// Keeps the leading kBits bits of the significand.
template <int kBits, class V>
HWY_INLINE V truncateSignificand(V x) {
  constexpr Word<V> kKept = ~Word<V>{0} << (Limits<V>::digits - kBits);
  return hn::And(x, bitCast<Lane<V>>(constant<kKept>(toBits(x))));
}

// The integer nearest to x, for |x| below a quarter of 2^digits.
template <class V>
struct Nearest {
  HWY_INLINE explicit Nearest(V x) {
    // A sum of this magnitude has no fraction bits.
    const V shift = constant<Word<V>{3} << (kFractionBits<V> - 1)>(x);
    bits = toBits(x + shift);
    value = (x + shift) - shift;
  }

  V value;
  Vector<Word<V>> bits;  // the low ones are those of the number as an integer
};

// The sum of kCoefficients[i] x^i by Estrin's scheme, whose steps can overlap.
template <auto kCoefficients, std::size_t kFirst = 0, std::size_t kCount = kCoefficients.size(),
          class V>
HWY_INLINE V polynomial(V x) {
  if constexpr (kCount == 1) {
    return constant<kCoefficients[kFirst]>(x);
  } else {
    constexpr std::size_t kLow = std::bit_floor(kCount - 1);
    V power = x;
    unrolled<std::countr_zero(kLow)>([&](std::size_t) { power = power * power; });
    return polynomial<kCoefficients, kFirst, kLow>(x) +
           power * polynomial<kCoefficients, kFirst + kLow, kCount - kLow>(x);
  }
}

// The rows of `table` that the low bits of two indices select.
template <class Row, std::size_t kRows>
HWY_INLINE std::array<const Row*, 2> lookUpRows(const std::array<Row, kRows>& table,
                                                Vector<std::uint64_t> indices) {
  static_assert(std::has_single_bit(kRows));
  const auto words = bitCast<std::uint32_t>(indices);
  return {&table[hn::GetLane(words) % kRows], &table[hn::ExtractLane(words, 2) % kRows]};
}

// Two neighboring columns of those rows.
template <std::size_t kFirst, class Row>
HWY_INLINE std::array<Vector<double>, 2> loadColumns(std::array<const Row*, 2> rows) {
  const auto first = load(rows[0]->data() + kFirst);
  const auto second = load(rows[1]->data() + kFirst);
  return {hn::InterleaveLower(Tag<double>(), first, second),
          hn::InterleaveUpper(Tag<double>(), first, second)};
}

HWY_INLINE std::array<Vector<double>, 2> widenToDoubles(Vector<float> x) {
  return {hn::PromoteLowerTo(Tag<double>(), x), hn::PromoteUpperTo(Tag<double>(), x)};
}

// The low 32 bits of each lane of two vectors.
template <class V>
HWY_INLINE Vector<std::uint32_t> lowWords(V low, V high) {
  return hn::ConcatEven(Tag<std::uint32_t>(), bitCast<std::uint32_t>(high),
                        bitCast<std::uint32_t>(low));
}

HWY_INLINE Vector<float> narrowToFloats(Vector<double> low, Vector<double> high) {
  const hn::Half<Tag<float>> half;
  return hn::Combine(Tag<float>(), hn::DemoteTo(half, high), hn::DemoteTo(half, low));
}

}  // namespace numlane::math
