#include "ufunc/loops/float_parts.h"

#include <limits>
#include <numbers>

#include "core/promotion.h"
#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

constexpr DTypeSet kWideFloats = setOf(DType::Float32, DType::Float64);

struct CopySign {
  template <class V>
  V operator()(V magnitude, V sign) const {
    return hn::CopySign(magnitude, sign);
  }
};

// On the bits of floats, which step through the magnitudes in order. Float16 cannot go through
// float32 here.
template <class Float>
struct NextAfter {
  static constexpr std::size_t kUnroll = 1;
  template <class V>
  V operator()(V from, V toward) const {
    using Bits = hn::TFromV<V>;
    const V sign = hn::SignBit(Tag<Bits>());
    const V infinity = splatLike(from, static_cast<Bits>(hwy::ExponentMask<Float>()));
    const V zero = splatLike(from, 0);
    const V one = constant<1>(from);
    const V magnitude = hn::AndNot(sign, from);
    const V targetMagnitude = hn::AndNot(sign, toward);
    const auto shrinks = hn::Or(magnitude > targetMagnitude, hn::Xor(from, toward) < zero);
    V next = hn::IfThenElse(shrinks, from - one, from + one);
    next = hn::IfThenElse(magnitude == zero, hn::Or(hn::And(toward, sign), one), next);
    const auto keepsTarget =
        hn::Or(hn::Or(from == toward, hn::Or(magnitude, targetMagnitude) == zero),
               targetMagnitude > infinity);
    return hn::IfThenElse(magnitude > infinity, from, hn::IfThenElse(keepsTarget, toward, next));
  }
};

// The step away from zero. What follows an infinity is NaN.
struct Spacing {
  template <class V>
  V operator()(V x) const {
    using T = hn::TFromV<V>;
    const auto bits = bitCast<hwy::MakeUnsigned<T>>(x + splatLike(x, 0));  // -0 counts as 0
    return bitCast<T>(bits + constant<1>(bits)) - x;
  }
};

// For float16, NumPy gives the step toward +infinity.
struct HalfSpacing {
  float operator()(float x) const {
    if (!std::isfinite(x)) return std::numeric_limits<float>::quiet_NaN();
    if (x == 65504) return std::numeric_limits<float>::infinity();
    const std::uint32_t bits = std::bit_cast<std::uint32_t>(x) - (x < 0 ? 1 : 0);
    return std::max(std::bit_cast<float>(bits & hwy::ExponentMask<float>()) * 0x1p-10F, 0x1p-24F);
  }
};

template <class T>
void frexpKernel(const KernelArgs& args) {
  using Bits = hwy::MakeUnsigned<T>;
  constexpr Bits kExponent = hwy::ExponentMask<T>();
  constexpr auto kHalf = std::bit_cast<Bits>(T{0.5});
  const auto* in = reinterpret_cast<const T*>(args.data[0]);
  auto* mantissas = reinterpret_cast<T*>(args.data[1]);
  auto* exponents = reinterpret_cast<std::int32_t*>(args.data[2]);
  const std::size_t step = args.isBroadcast(0) ? 0 : 1;
  for (std::size_t i = 0; i < args.count; ++i, in += step) {
    const auto bits = std::bit_cast<Bits>(*in);
    const Bits field = bits & kExponent;
    if (field != 0 && field != kExponent) [[likely]] {
      mantissas[i] = std::bit_cast<T>(bits ^ field ^ kHalf);
      exponents[i] = static_cast<std::int32_t>(field >> hwy::MantissaBits<T>()) -
                     static_cast<std::int32_t>(kHalf >> hwy::MantissaBits<T>());
    } else {
      int exponent = 0;
      mantissas[i] = static_cast<T>(std::frexp(static_cast<double>(*in), &exponent));
      exponents[i] = exponent;
    }
  }
}

struct Ldexp {
  template <class T, class Integer>
  T operator()(T x, Integer exponent) const {
    const auto wide = static_cast<double>(x);
    if (exponent > -1023 && exponent < 1024) [[likely]]
      return static_cast<T>(
          wide * std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U));
    return static_cast<T>(
        std::ldexp(wide, static_cast<int>(std::clamp<Integer>(exponent, -4096, 4096))));
  }
};

template <DType kExponent>
consteval auto ldexpRows() {
  return rows<kFloats>([]<DType kDType>() consteval {
    using T = LaneOf<Ldexp, kDType>;
    Loop loop = row(scalarKernel<Ldexp, T, T, Element<kExponent>>, 2, kDType, kDType);
    loop.types[1] = kExponent;
    return loop;
  });
}

// The inputs are a mantissa and an exponent, so a weak scalar does not adopt the other's dtype.
void resolveLdexpScalars(std::span<DType> types, Arrays inputs) {
  const DType mantissa = dtypePreferringIntegers(*inputs[0]);
  const bool isWeakInteger = isInteger(mantissa) && isInteger(inputs[1]->dtype());
  if (isWeak(*inputs[0]))
    types[0] = isWeakInteger && !isWeak(*inputs[1]) ? DType::Float16 : mantissa;
  const DType exponent = dtypePreferringIntegers(*inputs[1]);
  if (isWeak(*inputs[1])) types[1] = isInteger(exponent) ? DType::Int32 : exponent;
}

struct IntegralPart {
  template <class V>
  V operator()(V x) const {
    return hn::Trunc(x);
  }
};

struct FractionalPart {
  template <class V>
  V operator()(V x) const {
    const V integral = hn::Trunc(x);
    return hn::CopySign(hn::IfThenZeroElse(x == integral, x - integral), x);
  }
};

struct Heaviside {
  static constexpr std::size_t kUnroll = 2;
  template <class V>
  V operator()(V x, V atZero) const {
    const V zero = splatLike(x, 0);
    const V step = hn::IfThenElse(x > zero, constant<1>(x), hn::IfThenZeroElse(x < zero, x));
    return hn::IfThenElse(x == zero, atZero, step);
  }
};

struct ToRadians {
  template <class V>
  V operator()(V x) const {
    return x * splatLike(x, std::numbers::pi_v<hn::TFromV<V>> / 180);
  }
};

struct ToDegrees {
  template <class V>
  V operator()(V x) const {
    return x * splatLike(x, 180 / std::numbers::pi_v<hn::TFromV<V>>);
  }
};

constexpr auto kCopySignLoops = vectorRows<CopySign, 2, kFloats>();
constexpr auto kNextAfterLoops = rows<kFloats>([]<DType kDType>() consteval {
  using Bits = hwy::SignedFromSize<itemSize(kDType)>;
  return Loop{mapKernel<NextAfter<hwy::FloatFromSize<sizeof(Bits)>>, Bits, Bits, Bits>,
              2,
              1,
              {kDType, kDType, kDType}};
});
constexpr auto kSpacingLoops = join(scalarRows<HalfSpacing, 1, setOf(DType::Float16)>(),
                                    vectorRows<Spacing, 1, kWideFloats>());
constexpr auto kFrexpLoops = rows<kFloats>([]<DType kDType>() consteval {
  return withSecondOutput(row(frexpKernel<LaneOf<void, kDType>>, 1, kDType, kDType), DType::Int32);
});
constexpr auto kLdexpLoops = [] {
  const auto narrow = ldexpRows<DType::Int32>();
  const auto wide = ldexpRows<DType::Int64>();
  return std::array{narrow[0], wide[0], narrow[1], wide[1], narrow[2], wide[2]};
}();
constexpr auto kModfLoops = rows<kFloats>([]<DType kDType>() consteval {
  using T = LaneOf<void, kDType>;
  constexpr Kernel kKernel =
      pairKernel<mapKernel<FractionalPart, T, T>, mapKernel<IntegralPart, T, T>, 1, T>;
  return withSecondOutput(row(kKernel, 1, kDType, kDType), kDType);
});
constexpr auto kHeavisideLoops = vectorRows<Heaviside, 2, kFloats>();
constexpr auto kToRadiansLoops = vectorRows<ToRadians, 1, kFloats>();
constexpr auto kToDegreesLoops = vectorRows<ToDegrees, 1, kFloats>();

}  // namespace

const Ufunc copysign{"copysign", "The magnitude of x1 with the sign of x2.", kCopySignLoops};
const Ufunc nextafter{"nextafter", "The next float after x1 in the direction of x2.",
                      kNextAfterLoops};
const Ufunc spacing{"spacing", "The distance from each element to the next float.", kSpacingLoops};
const Ufunc frexp{"frexp", "Splits x into [mantissa, exponent], with x = mantissa * 2 ** exponent.",
                  kFrexpLoops};
const Ufunc ldexp{
    "ldexp", "x1 * 2 ** x2, for integer x2.", kLdexpLoops, {.adjustTypes = resolveLdexpScalars}};
const Ufunc modf{"modf", "Splits x into [fraction, whole], both with the sign of x.", kModfLoops};
const Ufunc heaviside{"heaviside", "The step function: 0 below zero, x2 at zero and 1 above.",
                      kHeavisideLoops};
const Ufunc deg2rad{
    "deg2rad", "Converts degrees to radians.", kToRadiansLoops, {.aliases = "radians"}};
const Ufunc rad2deg{
    "rad2deg", "Converts radians to degrees.", kToDegreesLoops, {.aliases = "degrees"}};

}  // namespace numlane
