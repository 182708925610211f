#include "ufunc/loops/power.h"

#include <cmath>

#include "core/layout.h"
#include "core/promotion.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/math/pow.h"
#include "ufunc/loops/complex_arithmetic.h"
#include "ufunc/loops/formula.h"

namespace numlane {
namespace {

using math::Complex;

struct Sqrt {
  template <class V>
  V operator()(V x) const {
    return hn::Sqrt(x);
  }
};

NUMLANE_PARTIAL_FORMULA(Cbrt, 1, math::cbrt, std::cbrt);
NUMLANE_PARTIAL_FORMULA(Hypot, 2, math::hypot, std::hypot);

// The exponents that are computed by basic arithmetic, whether x2 is a scalar or an array, so that
// no result depends on the operands' layout.
constexpr std::array kSpecialExponents{2.0, 0.5, -1.0, 3.0, 4.0};

// pow(x, 0.5), which differs from sqrt at -0 and at -infinity.
template <class V>
V unsignedRoot(V x) {
  const V magnitude = math::getMagnitude(x);
  return hn::IfThenElse(magnitude == constant<math::Limits<V>::infinity()>(x), magnitude,
                        math::getMagnitude(hn::Sqrt(x)));
}

template <double kExponent>
struct SpecialPower {
  static constexpr std::size_t kUnroll = kExponent == 2 || kExponent == 3 ? 4 : 2;
  template <class V>
  V operator()(V x, V /*exponent*/) const {
    if constexpr (kExponent == 2) return x * x;
    else if constexpr (kExponent == 0.5) return unsignedRoot(x);
    else if constexpr (kExponent == -1) return constant<1>(x) / x;
    else if constexpr (kExponent == 3) return x * x * x;
    else return (x * x) * (x * x);
  }
};

// Calls `visit(SpecialPower<exponent>())` and returns true, if there is such a functor.
template <std::size_t kIndex = 0, class Visit>
bool withSpecialPower(double exponent, Visit visit) {
  if constexpr (kIndex == kSpecialExponents.size()) {
    return false;
  } else {
    if (exponent != kSpecialExponents[kIndex]) return withSpecialPower<kIndex + 1>(exponent, visit);
    visit(SpecialPower<kSpecialExponents[kIndex]>());
    return true;
  }
}

template <class T>
struct FloatPower {
  static constexpr std::size_t kUnroll = 1;

  HWY_INLINE auto operator()(Vector<T> x, Vector<T> y) const {
    auto isGeneral = hn::SetMask(Tag<T>(), true);
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) __attribute__((always_inline)) {
      ((isGeneral = hn::And(isGeneral, y != constant<kSpecialExponents[kIndex]>(y))), ...);
    }(std::make_index_sequence<kSpecialExponents.size()>());
    return math::pow(x, y, isGeneral);
  }

  static double scalarFallback(double x, double y) {
    auto lanes = hn::Set(Tag<T>(), static_cast<T>(x));
    const bool isSpecial =
        withSpecialPower(y, [&](auto specialPower) { lanes = specialPower(lanes, lanes); });
    return isSpecial ? hn::GetLane(lanes) : std::pow(x, y);
  }
};

template <class T>
void floatPowerKernel(const KernelArgs& args) {
  const auto runSpecialPower = [&]<class Op>(Op) { mapKernel<Op, T, T, T>(args); };
  if (args.isBroadcast(1) &&
      withSpecialPower(*reinterpret_cast<const T*>(args.data[1]), runSpecialPower))
    return;
  formulaKernel<FloatPower<T>, T, T, T>(args);
}

// In float32 and float64, NumPy's power is sqrt where the exponent is one number, 0.5.
template <class T>
void powerOrSqrtKernel(const KernelArgs& args) {
  if (!args.isBroadcast(1) || *reinterpret_cast<const T*>(args.data[1]) != T{0.5}) {
    [[clang::noinline]] floatPowerKernel<T>(args);
    return;
  }
  KernelArgs unary = args;
  unary.data[1] = args.data[2];
  [[clang::noinline]] mapKernel<Sqrt, T, T>(unary);
}

// By squaring. Signed integers share these loops with the unsigned ones, as both wrap alike.
template <class T>
void unsignedPowerKernel(const KernelArgs& args) {
  if (args.isBroadcast(1)) {
    const T exponent = *reinterpret_cast<const T*>(args.data[1]);
    if (exponent != 0) {
      const T firstBit = std::bit_floor(exponent) / 2;
      forEachBlock<4 * kLanes<T>, T, T, T>(args, [&](T* out, const T* bases, const T*) {
        Vector<T> powers[4];
        const auto applyStep = [&](auto step) {
          unrolled<4>(
              [&](std::size_t i) { powers[i] = step(powers[i], load(bases + i * kLanes<T>)); });
        };
        unrolled<4>([&](std::size_t i) { powers[i] = load(bases + i * kLanes<T>); });
        for (T bit = firstBit; bit != 0; bit /= 2) {
          applyStep([](auto partial, auto) { return partial * partial; });
          if ((exponent & bit) != 0)
            applyStep([](auto partial, auto base) { return partial * base; });
        }
        unrolled<4>([&](std::size_t i) { store(powers[i], out + i * kLanes<T>); });
      });
      return;
    }
  }
  forEachBlock<1, T, T, T>(args, [](T* out, const T* base, const T* exponent) {
    using Wide = std::common_type_t<T, unsigned>;
    Wide product = 1;
    Wide factor = *base;
    for (Wide bits = *exponent; bits != 0; bits /= 2, factor *= factor)
      product *= bits % 2 != 0 ? factor : 1;
    *out = static_cast<T>(product);
  });
}

template <class T>
[[gnu::noinline]] void requireNonNegative(const T* exponents, std::size_t count) {
  for (const T exponent : std::span(exponents, count)) {
    if (exponent >= 0) continue;
    fail(ErrorKind::Value, "x2 must be non-negative for integer x1, but got {}; use np.float_power",
         static_cast<std::int64_t>(exponent));
  }
}

template <class T>
void signedPowerKernel(const KernelArgs& args) {
  requireNonNegative(reinterpret_cast<const T*>(args.data[1]),
                     args.isBroadcast(1) ? std::min<std::size_t>(args.count, 1) : args.count);
  [[clang::noinline]] unsignedPowerKernel<std::make_unsigned_t<T>>(args);
}

std::optional<Array> validateExponents(const Array& x2, DType dtype, const UfuncOptions& options) {
  if (!isSigned(dtype) || (options.out[0] != nullptr && options.out[0]->size() == 0))
    return std::nullopt;
  const Array mask =
      options.where != nullptr ? convert(*options.where, DType::Bool) : scalarOf(true);
  Dims shape = x2.shape();
  broadcastInto(shape, mask.shape());
  Array exponents = emptyResult(shape, dtype, {{&x2, &mask}});
  selectInto(exponents, mask, isWeak(x2) ? copyAs(x2, dtype) : x2, scalarOf(false));
  if (exponents.isSpec()) return exponents;
  withDType<kSigned>(dtype, [&]<DType kDType>() {
    requireNonNegative(exponents.data<Element<kDType>>(),
                       static_cast<std::size_t>(exponents.size()));
  });
  return exponents;
}

// Without the recovery of infinities that std::complex's product attempts.
Complex multiplyNaive(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// As in NumPy, small integral exponents use repeated multiplication, which keeps (1 + i)^2 exact.
[[gnu::noinline]] Complex complexPower(Complex base, Complex exponent) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (exponent == 0.0) return 1;
  if (base == 0.0) return exponent.real() > 0 ? Complex() : Complex(kNan, kNan);
  const double count = exponent.real();
  if (exponent.imag() != 0 || !(std::abs(count) < 100) || count != std::trunc(count))
    return math::complexExp(exponent * math::complexLog(base));
  if (count == 1) return base;
  if (count == 2) return multiplyNaive(base, base);
  if (count == 3) return multiplyNaive(base, multiplyNaive(base, base));
  Complex product = 1;
  for (auto bits = static_cast<unsigned>(std::abs(count)); bits != 0; bits /= 2) {
    if (bits % 2 != 0) product = multiplyNaive(product, base);
    base = multiplyNaive(base, base);
  }
  return count < 0 ? ComplexDivide()(Complex(1), product) : product;
}

struct ComplexPower {
  template <class Item>
  Item operator()(Item base, Item exponent) const {
    // Squares are common enough to skip the call.
    if (exponent.real() == 2 && exponent.imag() == 0 && base.real() != 0)
      return Item(multiplyNaive(base, base));
    return Item(complexPower(base, exponent));
  }
};

consteval auto realPowerRows() {
  return rows<kReals>([]<DType kDType>() consteval {
    using T = LaneOf<void, kDType>;
    if constexpr (kDType == DType::Float16) return row(floatPowerKernel<T>, 2, kDType, kDType);
    else if constexpr (isFloat(kDType)) return row(powerOrSqrtKernel<T>, 2, kDType, kDType);
    else if constexpr (isSigned(kDType)) return row(signedPowerKernel<T>, 2, kDType, kDType);
    else return row(unsignedPowerKernel<T>, 2, kDType, kDType);
  });
}

constexpr auto kSqrtLoops = withOperation(
    Operation::Sqrt, join(vectorRows<Sqrt, 1, kFloats>(), complexRows<math::complexSqrt>()));
constexpr auto kCbrtLoops = formulaRows<Cbrt>();
constexpr auto kHypotLoops = formulaRows<Hypot, 2>();
constexpr auto kPowerLoops = withOperation(
    Operation::Power, join(realPowerRows(), scalarRows<ComplexPower, 2, kComplexes>()));
constexpr auto kFloatPowerLoops =
    join(std::array{row(floatPowerKernel<double>, 2, DType::Float64, DType::Float64)},
         scalarRows<ComplexPower, 2, setOf(DType::Complex128)>());

const Ufunc kCbrt{"cbrt", "The cube root of each element.", kCbrtLoops};
const Ufunc kHypot{"hypot",
                   "sqrt(x1^2 + x2^2), without overflow.",
                   kHypotLoops,
                   {.reduction = {.identity = 0, .reorderable = true}}};
const Ufunc kFloatPower{"float_power", "Raises x1 to the power x2, in float64 or complex128.",
                        kFloatPowerLoops};

}  // namespace

const Ufunc squareRoot{"sqrt", "The square root of each element.", kSqrtLoops};
const Ufunc power{
    "power",
    "Raises x1 to the power x2, element by element.",
    kPowerLoops,
    {.wholeNumbers = WholeNumbers::AsFloats, .aliases = "pow", .validateX2 = validateExponents}};

}  // namespace numlane
