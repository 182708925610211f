#pragma once

#include <bit>

#include "ufunc/loops/lanes.h"

// wasm has no vector division of integers, and its scalar one traps.
namespace numlane {

enum class DivisionResult : std::uint8_t { FloorQuotient, FloorRemainder, TruncatedRemainder };

// All ones in each negative lane.
template <class V>
HWY_INLINE V broadcastSigns(V x) {
  if constexpr (std::is_signed_v<hn::TFromV<V>>) return hn::BroadcastSignBit(x);
  else return splatLike(x, 0);
}

// n / d for unsigned lanes whose values fit in kBytes, where no d is 0. A float with more
// significand bits than that never rounds a quotient up to the next integer.
template <std::size_t kBytes, class V>
HWY_INLINE V divideViaFloats(V n, V d) {
  using T = hn::TFromV<V>;
  if constexpr (sizeof(T) >= 4 && sizeof(T) > kBytes) {
    using Float = hwy::MakeFloat<T>;
    // The low bits of this float's successors are the integers from 0.
    const auto base = constant<hwy::MantissaEnd<Float>()>(bitCast<Float>(n));
    const auto toFloat = [&](V x) { return hn::Or(bitCast<Float>(x), base) - base; };
    return bitCast<T>(hn::Xor(hn::Floor(toFloat(n) / toFloat(d)) + base, base));
  } else {
    using Wide = hwy::MakeWide<T>;
    constexpr int kBits = 8 * sizeof(T);
    const auto low = [](V x) {
      return hn::And(bitCast<Wide>(x), constant<hwy::LimitsMax<T>()>(bitCast<Wide>(x)));
    };
    const auto high = [](V x) { return hn::ShiftRight<kBits>(bitCast<Wide>(x)); };
    return bitCast<T>(hn::Or(divideViaFloats<kBytes>(low(n), low(d)),
                             hn::ShiftLeft<kBits>(divideViaFloats<kBytes>(high(n), high(d)))));
  }
}

// Divides by one number with a multiplication and two shifts (Granlund and Montgomery, 1994).
template <class T>
class FixedDivisor {
 public:
  explicit FixedDivisor(T divisor) {
    const int bits = std::bit_width(static_cast<T>(divisor - 1));
    const std::uint64_t excess = (std::uint64_t{1} << bits) - divisor;
    multiplier_ = hn::Set(Tag<T>(), static_cast<T>((excess << 8 * sizeof(T)) / divisor + 1));
    firstShift_ = std::min(bits, 1);
    secondShift_ = bits - firstShift_;
  }

  HWY_INLINE Vector<T> operator()(Vector<T> n) const {
    const auto high = hn::MulHigh(n, multiplier_);
    return hn::ShiftRightSame(hn::ShiftRightSame(n - high, firstShift_) + high, secondShift_);
  }

 private:
  Vector<T> multiplier_;
  int firstShift_;
  int secondShift_;
};

// Here and below, as in NumPy, dividing by 0 gives 0 and the minimum integer divided by -1 wraps.
template <DivisionResult kResult, class V, class Quotient>
HWY_INLINE V divideByMagnitudes(V a, V b, const Quotient& divideUnsigned) {
  using T = hn::TFromV<V>;
  const V zero = splatLike(a, 0);
  const auto byZero = b == zero;
  const V divisor = b + hn::IfThenElseZero(byZero, constant<1>(a));
  V quotient = bitCast<T>(divideUnsigned(getMagnitude(a), getMagnitude(divisor)));
  const V signsDiffer = broadcastSigns(hn::Xor(a, divisor));
  quotient = hn::Xor(quotient, signsDiffer) - signsDiffer;
  const V residual = a - quotient * divisor;
  const V roundsDown = hn::IfThenZeroElse(residual == zero, signsDiffer);
  if constexpr (kResult == DivisionResult::FloorQuotient)
    return hn::IfThenZeroElse(byZero, quotient + roundsDown);
  else if constexpr (kResult == DivisionResult::FloorRemainder)
    return residual + hn::And(roundsDown, divisor);
  else return residual;
}

template <DivisionResult kResult, class V>
[[gnu::noinline]] V divideLargeIntegers(V a, V b) {
  return divideByMagnitudes<kResult>(a, b, [](auto n, auto d) {
    return hn::Dup128VecFromValues(Tag<std::uint64_t>(), hn::GetLane(n) / hn::GetLane(d),
                                   hn::ExtractLane(n, 1) / hn::ExtractLane(d, 1));
  });
}

// Most 64-bit integers are small enough for every step to be exact in float64.
template <DivisionResult kResult, class V>
HWY_INLINE V divideWideIntegers(V a, V b) {
  using T = hn::TFromV<V>;
  // The floats around this one are the integers, in order.
  const auto base = constant<std::is_signed_v<T> ? 0x1.8p52 : 0x1p52>(bitCast<double>(a));
  const V baseBits = bitCast<T>(base);
  const V overflowBits = hn::Or(hn::Xor(a + baseBits, baseBits), hn::Xor(b + baseBits, baseBits));
  const V zero = splatLike(a, 0);
  if (!hn::AllTrue(Tag<T>(), hn::And(overflowBits, constant<(~0ULL << 52U)>(a)) == zero))
      [[unlikely]]
    return divideLargeIntegers<kResult>(a, b);
  const auto n = bitCast<double>(a + baseBits) - base;
  const auto d = bitCast<double>(b + baseBits) - base;
  const auto quotient =
      kResult == DivisionResult::TruncatedRemainder ? hn::Trunc(n / d) : hn::Floor(n / d);
  const auto result = kResult == DivisionResult::FloorQuotient ? quotient : n - quotient * d;
  return hn::IfThenZeroElse(b == zero, bitCast<T>(result + base) - baseBits);
}

template <DivisionResult kResult, class T>
void divideByPositiveNumber(const KernelArgs& args, T divisor) {
  using V = Vector<T>;
  using Bits = std::make_unsigned_t<T>;
  const FixedDivisor<Bits> fixed(divisor);
  mapWith<2, T, T, T>(args, [&](V a, V b) {
    const V signs = broadcastSigns(a);
    // For a negative a, a // b is ~(~a // b), and the truncated quotient is -(-a // b).
    const V carry = kResult == DivisionResult::TruncatedRemainder ? signs : splatLike(a, 0);
    const V quotient =
        hn::Xor(bitCast<T>(fixed(bitCast<Bits>(hn::Xor(a, signs) - carry))), signs) - carry;
    return kResult == DivisionResult::FloorQuotient ? quotient : a - quotient * b;
  });
}

template <DivisionResult kResult, class T>
void integerDivisionKernel(const KernelArgs& args) {
  using V = Vector<T>;
  if constexpr (sizeof(T) == 8) {
    mapWith<2, T, T, T>(args, [](V a, V b) { return divideWideIntegers<kResult>(a, b); });
  } else {
    const T divisor = *reinterpret_cast<const T*>(args.data[1]);
    if (args.isBroadcast(1) && divisor > 0) return divideByPositiveNumber<kResult>(args, divisor);
    mapWith<1, T, T, T>(args, [](V a, V b) {
      return divideByMagnitudes<kResult>(
          a, b, [](auto n, auto d) { return divideViaFloats<sizeof(T)>(n, d); });
    });
  }
}

}  // namespace numlane
