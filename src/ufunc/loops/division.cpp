#include "ufunc/loops/division.h"

#include <limits>
#include <numeric>

#include "kernels/math/floats.h"
#include "ufunc/loops/integer_division.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

using enum DivisionResult;

// The rounding error of `product`, the rounded a * b (Dekker, 1971).
template <class V>
HWY_INLINE V computeProductError(V a, V b, V product) {
  constexpr int kHalfDigits = (std::numeric_limits<hn::TFromV<V>>::digits + 1) / 2;
  const auto upperHalf = [](V x) {
    const V scaled = x * splatLike(x, (1 << kHalfDigits) + 1);
    return scaled - (scaled - x);
  };
  const V aHigh = upperHalf(a);
  const V bHigh = upperHalf(b);
  const V aLow = a - aHigh;
  const V bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

template <class T>
[[gnu::noinline]] Vector<T> fmodPerLane(Vector<T> a, Vector<T> b) {
  T results[kLanes<T>];
  for (std::size_t i = 0; i < kLanes<T>; ++i)
    results[i] = std::fmod(hn::ExtractLane(a, i), hn::ExtractLane(b, i));
  return load(results);
}

// The library's fmod takes a step for each bit of the quotient, so it is kept for quotients too
// large to be exact, and for operands that are not finite.
template <class V>
[[gnu::noinline]] V remainderOfLongQuotient(V n, V d, V quotient) {
  using T = hn::TFromV<V>;
  const V product = quotient * d;
  V residual = n - product - computeProductError(quotient, d, product);
  residual += hn::IfThenElseZero(residual < splatLike(n, 0), d);  // the quotient was rounded up
  const auto isExact =
      hn::And(quotient < splatLike(n, hwy::MantissaEnd<T>()), hn::Abs(residual) < d);
  if (!hn::AllTrue(Tag<T>(), isExact)) [[unlikely]]
    return fmodPerLane<T>(n, d);
  return residual;
}

// A whole number below this multiplies each half of a float's digits exactly.
template <class T>
constexpr int kShortQuotient = 1 << (std::numeric_limits<T>::digits / 2 - 1);

// a - quotient b, for a short quotient.
template <class V>
HWY_INLINE V computeResidual(V a, V b, V quotient) {
  const V high = math::truncateSignificand<math::Limits<V>::digits / 2>(b);
  return a - quotient * high - quotient * (b - high);
}

// C's fmod, exactly.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE V truncatedRemainder(V a, V b) {
  const V n = math::getMagnitude(a);
  const V d = math::getMagnitude(b);
  const V quotient = hn::Floor(n / d);
  V residual = computeResidual(n, d, quotient);
  // The residual is negative where the quotient was rounded up.
  const auto isExact =
      hn::And(quotient < constant<kShortQuotient<T>>(a), residual >= splatLike(a, 0));
  if (!hn::AllTrue(Tag<T>(), isExact)) [[unlikely]]
    residual = remainderOfLongQuotient(n, d, quotient);
  return hn::Or(residual, math::getSignBit(a));
}

// Python's // and %, by NumPy's steps, so that the roundings are the same.
template <DivisionResult kResult>
struct FloatDivision {
  static constexpr std::size_t kUnroll = 1;
  template <class V>
  V operator()(V a, V b) const {
    const V residual = truncatedRemainder(a, b);
    const V zero = splatLike(a, 0);
    const V one = constant<1>(a);
    const auto roundsDown = hn::And(residual != zero, hn::Xor(b < zero, residual < zero));
    if constexpr (kResult == FloorQuotient) {
      const V nearlyIntegral = (a - residual) / b - hn::IfThenElseZero(roundsDown, one);
      const V floored = hn::Floor(nearlyIntegral);
      const V rounded =
          floored + hn::IfThenElseZero(nearlyIntegral - floored > constant<0.5>(a), one);
      return hn::IfThenElse(b == zero, a / b, hn::CopySign(rounded, hn::Xor(a, b)));
    } else if constexpr (kResult == FloorRemainder) {
      return hn::Or(math::getMagnitude(residual + hn::IfThenElseZero(roundsDown, b)),
                    math::getSignBit(b));
    } else {
      return residual;
    }
  }
};

template <DivisionResult kResult, class V>
[[gnu::noinline]] V divideGeneral(V a, V b) {
  return FloatDivision<kResult>()(a, b);
}

// Rounding cannot carry a quotient past an integer, so a non-integral quotient has the right floor.
struct FloatFloorQuotient {
  static constexpr std::size_t kUnroll = 2;
  template <class V, class T = hn::TFromV<V>>
  V operator()(V a, V b) const {
    const V quotient = a / b;
    const V floored = hn::Floor(quotient);
    const auto isFloorExact = hn::And(
        floored < quotient, math::getMagnitude(quotient) < constant<hwy::MantissaEnd<T>() / 8>(a));
    return hn::AllTrue(Tag<T>(), isFloorExact) ? floored : divideGeneral<FloorQuotient>(a, b);
  }
};

// A broadcast divisor, such as the period of angles, needs no division: the nearest quotient leaves
// an exact residual.
template <class T>
void floatRemainderKernel(const KernelArgs& args) {
  using V = Vector<T>;
  const T period = *reinterpret_cast<const T*>(args.data[1]);
  if (!args.isBroadcast(1) || !(period > 0x1p-60 && period < 0x1p60))
    return mapKernel<FloatDivision<FloorRemainder>, T, T, T>(args);
  const V periods = hn::Set(Tag<T>(), period);
  const V inverse = splatLike(periods, 1 / period);
  constexpr std::size_t kVectors = 4;
  forEachBlock<kVectors * kLanes<T>, T, T, T>(args, [&](T* out, const T* in, const T* /*period*/) {
    V residuals[kVectors];
    auto areShort = hn::SetMask(Tag<T>(), true);
    unrolled<kVectors>([&](std::size_t i) {
      const V a = load(in + i * kLanes<T>);
      const V quotient = hn::Round(a * inverse);
      areShort = hn::And(areShort, math::getMagnitude(quotient) < constant<kShortQuotient<T>>(a));
      const V residual = computeResidual(a, periods, quotient);
      residuals[i] = residual + hn::IfThenElseZero(residual < splatLike(a, 0), periods);
    });
    if (hn::AllTrue(Tag<T>(), areShort)) [[likely]]
      return unrolled<kVectors>([&](std::size_t i) { store(residuals[i], out + i * kLanes<T>); });
#pragma clang loop unroll(disable)
    for (std::size_t i = 0; i < kVectors * kLanes<T>; i += kLanes<T>)
      store(divideGeneral<FloorRemainder>(load(in + i), periods), out + i);
  });
}

template <DivisionResult kResult, class T>
consteval Kernel selectDivisionKernel() {
  if constexpr (std::is_floating_point_v<T> && kResult == FloorRemainder)
    return floatRemainderKernel<T>;
  else if constexpr (std::is_floating_point_v<T> && kResult == FloorQuotient)
    return mapKernel<FloatFloorQuotient, T, T, T>;
  else if constexpr (std::is_floating_point_v<T>) return mapKernel<FloatDivision<kResult>, T, T, T>;
  else if constexpr (std::is_unsigned_v<T> && kResult == TruncatedRemainder)
    return integerDivisionKernel<FloorRemainder, T>;
  else return integerDivisionKernel<kResult, T>;
}

template <DivisionResult kResult>
constexpr auto kDivisionLoops = rows<kReals>([]<DType kDType>() consteval {
  return row(selectDivisionKernel<kResult, LaneOf<void, kDType>>(), 2, kDType, kDType);
});

constexpr auto kDivmodLoops = rows<kReals>([]<DType kDType>() consteval {
  using T = LaneOf<void, kDType>;
  return withSecondOutput(row(pairKernel<selectDivisionKernel<FloorQuotient, T>(),
                                         selectDivisionKernel<FloorRemainder, T>(), 2, T>,
                              2, kDType, kDType),
                          kDType);
});

constexpr std::size_t kGcdBlock = 8;

// Euclid's algorithm on integral floats, a block at a time to hide the latency of division. It
// leaves the results in `a`. A finished lane's `b` is 0, and then NaN.
[[gnu::noinline]] void gcdOfFloats(double* a, const double* b) {
  constexpr std::size_t kVectors = kGcdBlock / 2;
  Vector<double> larger[kVectors];
  Vector<double> smaller[kVectors];
  unrolled<kVectors>([&](std::size_t i) {
    larger[i] = hn::Max(load(a + 2 * i), load(b + 2 * i));
    smaller[i] = hn::Min(load(a + 2 * i), load(b + 2 * i));
  });
  const auto zero = hn::Zero(Tag<double>());
  for (auto active = zero == zero; !hn::AllFalse(Tag<double>(), active);) {
    active = zero != zero;
    unrolled<kVectors>([&](std::size_t i) {
      const auto residual = hn::Abs(larger[i] - hn::Round(larger[i] / smaller[i]) * smaller[i]);
      larger[i] = hn::IfThenElse(smaller[i] > zero, smaller[i], larger[i]);
      smaller[i] = residual;
      active = hn::Or(active, residual > zero);
    });
  }
  unrolled<kVectors>([&](std::size_t i) { store(larger[i], a + 2 * i); });
}

enum class GcdResult : std::uint8_t { Divisor, Multiple };

template <GcdResult kResult, class T>
void gcdLcmKernel(const KernelArgs& args) {
  forEachBlock<kGcdBlock, T, T, T>(args, [](T* out, const T* a, const T* b) {
    const auto isExact = [&](std::size_t i) {
      return std::uint64_t{getMagnitude(a[i])} >> 51U == 0 &&
             std::uint64_t{getMagnitude(b[i])} >> 51U == 0;
    };
    double first[kGcdBlock];
    double second[kGcdBlock];
#pragma clang loop unroll(disable) vectorize(disable)
    for (std::size_t i = 0; i < kGcdBlock; ++i) {
      first[i] = isExact(i) ? std::abs(static_cast<double>(a[i])) : 0;
      second[i] = isExact(i) ? std::abs(static_cast<double>(b[i])) : 0;
    }
    gcdOfFloats(first, second);
#pragma clang loop unroll(disable) vectorize(disable)
    for (std::size_t i = 0; i < kGcdBlock; ++i) {
      const std::uint64_t x = getMagnitude(a[i]);
      const std::uint64_t y = getMagnitude(b[i]);
      const std::uint64_t divisor =
          isExact(i) ? static_cast<std::int64_t>(first[i]) : std::gcd(x, y);
      out[i] =
          static_cast<T>(kResult == GcdResult::Divisor || divisor == 0 ? divisor : x / divisor * y);
    }
  });
}

template <GcdResult kResult>
constexpr auto kGcdLcmLoops = rows<kIntegers>([]<DType kDType>() consteval {
  return row(gcdLcmKernel<kResult, Element<kDType>>, 2, kDType, kDType);
});

}  // namespace

const Ufunc floorDivide{"floor_divide", "Divides and rounds down, as Python's x1 // x2 does.",
                        kDivisionLoops<FloorQuotient>};
const Ufunc remainder{"remainder",
                      "The remainder with the sign of x2, like Python's x1 % x2.",
                      kDivisionLoops<FloorRemainder>,
                      {.aliases = "mod"}};
const Ufunc fmod{"fmod", "The remainder with the sign of x1, like JavaScript's x1 % x2.",
                 kDivisionLoops<TruncatedRemainder>};
const Ufunc divmod{"divmod", "The results of floor_divide and remainder, as a pair.", kDivmodLoops};
const Ufunc gcd{"gcd",
                "The greatest common divisor of |x1| and |x2|.",
                kGcdLcmLoops<GcdResult::Divisor>,
                {.adjustTypes = rejectBooleans, .reduction = {.identity = 0, .reorderable = true}}};
const Ufunc lcm{"lcm",
                "The least common multiple of |x1| and |x2|.",
                kGcdLcmLoops<GcdResult::Multiple>,
                {.adjustTypes = rejectBooleans}};

}  // namespace numlane
