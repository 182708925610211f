// sinc, i0 and angle.
#include <cmath>
#include <numbers>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/elementwise/special.h"
#include "ops/indexing/where.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/formula.h"
#include "ufunc/loops/trigonometric.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

Value sinc(const Array& x) {
  const Array angles = multiply(x.view(), weakFloat(std::numbers::pi));
  // sin(y) / y is 1 for any small y, so 0 is replaced by one.
  const double small = angles.dtype() == DType::Float16 ? 0x1p-10 : 1e-20;
  const Array nonzeroAngles = where(angles, angles, weakFloat(small));
  const Array sines = sine(nonzeroAngles);
  return scalarIfZeroDim(divide(sines, nonzeroAngles, {.out = {&sines}}));
}

// The sum of (x^2 / 4)^k / k!^2, and for large x that of (2k - 1)!!^2 / (k! (8x)^k), which is
// i0(x) sqrt(2 pi x) / e^x.
template <bool kIsAsymptotic, std::size_t kCount>
constexpr auto kBesselSeries = [] {
  std::array<double, kCount> coefficients{};
  math::Extended term = 1;
  for (int k = 1; double& coefficient : coefficients) {
    coefficient = static_cast<double>(term);
    term *= kIsAsymptotic ? (2.0L * k - 1) * (2 * k - 1) / (8 * k) : 0.25L / (k * k);
    ++k;
  }
  return coefficients;
}();

struct Bessel {
  static constexpr std::size_t kUnroll = 1;

  HWY_INLINE math::Partial<Vector<double>> operator()(Vector<double> x) const {
    const auto square = x * x;
    return {math::polynomial<kBesselSeries<false, 35>>(square), square <= constant<400>(x)};
  }

  static double scalarFallback(double x) {
    constexpr double kInverseRootOfTwoPi = 0.3989422804014327;
    const double magnitude = std::abs(x);
    const double series = hn::GetLane(
        math::polynomial<kBesselSeries<true, 24>>(hn::Set(Tag<double>(), 1 / magnitude)));
    return std::exp(magnitude) * (series * kInverseRootOfTwoPi) / std::sqrt(magnitude);
  }
};

Value angle(const Array& z, bool deg) {
  const Array angles = isComplex(z.dtype()) ? arctangent2(imaginaryPart(z), realPart(z))
                                            : arctangent2(weakInteger(0), z.view());
  if (deg) multiply(angles, weakFloat(180 / std::numbers::pi), {.out = {&angles}});
  return scalarIfZeroDim(angles);
}

const Operator kSinc{"sinc(x)",
                     sinc,
                     {.doc = "sin(pi x) / (pi x), which is 1 at 0.",
                      .returns = "x: number => number; x: Scalar => any; NDArray"}};
const Operator kI0{"i0(x)",
                   i0,
                   {.doc = "The modified Bessel function of the first kind and order 0.",
                    .dtypes = kBool | kReals}};
const Operator kAngle{"angle(z, deg=False)",
                      angle,
                      {.doc = "The angle of each complex number from the positive real axis.",
                       .returns = "z: Scalar => number; NDArray"}};

}  // namespace

Array i0(const Array& x) {
  static constexpr Loop kLoop =
      row(formulaKernel<Bessel, double, double>, 1, DType::Float64, DType::Float64);
  if (isComplex(x.dtype())) fail(ErrorKind::Type, "x must be real, but has dtype {}", x.dtype());
  Array result = emptyLike(x, isFloat(x.dtype()) ? x.dtype() : DType::Float64);
  iterate(kLoop, {{&x, &result}});
  return result;
}

}  // namespace numlane
