#include "kernels/math/complex.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// The C library and libc++ use the naive formulas for most of these, which overflow early and lose
// all precision near 0 and near the branch points.
namespace numlane::math {
namespace {

using std::numbers::ln2;

constexpr double kHalfPi = std::numbers::pi / 2;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
// Between these bounds, squares neither overflow nor underflow.
constexpr double kHuge = 0x1p500;
constexpr double kTiny = 0x1p-500;

// i conj(z). An odd function f that is real on the real axis gives f(iz) / i as
// swapParts(f(swapParts(z))).
Complex swapParts(Complex z) { return {z.imag(), z.real()}; }

bool isHugeOrNan(Complex z) { return !(std::abs(z.real()) < kHuge && std::abs(z.imag()) < kHuge); }

// log|z|
double logModulus(Complex z) {
  const double x = std::abs(z.real());
  const double y = std::abs(z.imag());
  if (isHugeOrNan(z)) return std::log(std::hypot(x / 2, y / 2)) + ln2;
  const auto [small, large] = std::minmax(x, y);
  if (large < kTiny) return std::log(std::hypot(x * 0x1p100, y * 0x1p100)) - 100 * ln2;
  if (large < 0.5 || large > 2) return std::log(std::hypot(x, y));
  return std::log1p((large - 1) * (large + 1) + small * small) / 2;
}

// factor scale e^x for x > 700, which can be finite although e^x is not.
double multiplyByLargeExp(double factor, double x, double scale) {
  const double quarter = std::exp(std::min(x, 1500.0) / 4);
  return factor * quarter * scale * quarter * quarter * quarter;
}

// sinh or cosh. A zero factor takes precedence over an infinite or NaN one.
Complex computeSinhOrCosh(Complex z, bool isSine) {
  const double x = z.real();
  const double y = z.imag();
  if (!std::isfinite(y)) {
    if (x == 0) return isSine ? Complex(x, kNan) : Complex(kNan, 0);
    return {std::isinf(x) ? kInfinity : kNan, kNan};
  }
  if (std::isnan(x)) return {x, y == 0 ? y : x};
  if (std::abs(x) > 700) {
    const double sign = std::copysign(1.0, x);
    return {multiplyByLargeExp(std::cos(y) * (isSine ? sign : 1), std::abs(x), 0.5),
            multiplyByLargeExp(std::sin(y) * (isSine ? 1 : sign), std::abs(x), 0.5)};
  }
  const double odd = std::sinh(x);
  const double even = std::cosh(x);
  return {(isSine ? odd : even) * std::cos(y), (isSine ? even : odd) * std::sin(y)};
}

}  // namespace

Complex complexSqrt(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (std::isinf(y)) return {kInfinity, y};
  if (x == 0 && y == 0) return {0, y};
  // The root's larger part comes without cancellation, and gives the other.
  const double magnitude = std::max(std::abs(x), std::abs(y));
  const double scale = magnitude > kHuge ? 0.5 : magnitude < kTiny ? 0x1p100 : 1;
  const double a = std::abs(x) * scale * scale;
  const double b = y * scale * scale;
  const bool squaresAreSafe = scale == 1 && y != 0;
  const double modulus = squaresAreSafe ? std::sqrt(a * a + b * b) : std::hypot(a, b);
  const double large = std::sqrt((a + modulus) / 2) / scale;
  const double small = std::abs(y) / (2 * large);
  if (std::isnan(y) && std::isinf(x)) return x > 0 ? Complex(large, y) : Complex(y, large);
  return x >= 0 ? Complex(large, std::copysign(small, y)) : Complex(small, std::copysign(large, y));
}

Complex complexExp(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (y == 0) return {std::exp(x), y};
  if (std::isinf(x) && !std::isfinite(y))
    return x > 0 ? Complex(x, kNan) : Complex(0, std::copysign(0.0, y));
  if (x > 700)
    return {multiplyByLargeExp(std::cos(y), x, 1), multiplyByLargeExp(std::sin(y), x, 1)};
  const double modulus = std::exp(x);
  return {modulus * std::cos(y), modulus * std::sin(y)};
}

Complex complexExp2(Complex z) { return complexExp(z * ln2); }

Complex complexExpm1(Complex z) {
  const double halfSine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * halfSine * halfSine,
          std::exp(z.real()) * std::sin(z.imag())};
}

Complex complexLog(Complex z) { return {logModulus(z), std::arg(z)}; }
Complex complexLog2(Complex z) { return complexLog(z) * std::numbers::log2e; }
Complex complexLog10(Complex z) { return complexLog(z) * std::numbers::log10e; }

Complex complexLog1p(Complex z) {
  const Complex sum(z.real() + 1, z.imag());
  const double squareMinusOne = z.real() * (2 + z.real()) + z.imag() * z.imag();  // |1 + z|^2 - 1
  return {std::abs(squareMinusOne) < 0.5 ? std::log1p(squareMinusOne) / 2
                                         : std::log(std::hypot(sum.real(), sum.imag())),
          std::arg(sum)};
}

Complex complexSinh(Complex z) { return computeSinhOrCosh(z, true); }
Complex complexCosh(Complex z) { return computeSinhOrCosh(z, false); }

Complex complexTanh(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (std::isinf(x) && !std::isfinite(y)) return {std::copysign(1.0, x), std::copysign(0.0, y)};
  if (std::isnan(x) || !std::isfinite(y)) return {x == 0 ? x : kNan, y == 0 ? y : kNan};
  const double sine = std::sin(y);
  const double cosine = std::cos(y);
  if (std::abs(x) > 22) {
    const double decay = std::exp(-std::abs(x));
    return {std::copysign(1.0, x), 4 * sine * cosine * decay * decay};
  }
  const double odd = std::sinh(x);
  const double divisor = odd * odd + cosine * cosine;
  return {odd * std::cosh(x) / divisor, sine * cosine / divisor};
}

Complex complexSin(Complex z) { return swapParts(complexSinh(swapParts(z))); }
Complex complexCos(Complex z) { return complexCosh({-z.imag(), z.real()}); }
Complex complexTan(Complex z) { return swapParts(complexTanh(swapParts(z))); }

// Kahan's formulas for the inverses, in which the roots of 1 - z and 1 + z define the branch cuts.
Complex complexAsin(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (std::isinf(x) && std::isnan(y)) return {y, x};
  if (isHugeOrNan(z))
    return {x == 0 ? x : std::atan2(x, std::abs(y)), std::copysign(logModulus(z) + ln2, y)};
  const Complex rootOneMinus = complexSqrt({1 - x, -y});
  const Complex rootOnePlus = complexSqrt({1 + x, y});
  return {std::atan2(x, rootOneMinus.real() * rootOnePlus.real() -
                            rootOneMinus.imag() * rootOnePlus.imag()),
          std::asinh(rootOneMinus.real() * rootOnePlus.imag() -
                     rootOneMinus.imag() * rootOnePlus.real())};
}

Complex complexAcos(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (isHugeOrNan(z))
    return {x == 0 ? kHalfPi : std::atan2(std::abs(y), x),
            std::isnan(y) ? -logModulus(z) : -complexAsin(z).imag()};
  const Complex rootOneMinus = complexSqrt({1 - x, -y});
  const Complex rootOnePlus = complexSqrt({1 + x, y});
  return {2 * std::atan2(rootOneMinus.real(), rootOnePlus.real()),
          std::asinh(rootOnePlus.real() * rootOneMinus.imag() -
                     rootOnePlus.imag() * rootOneMinus.real())};
}

Complex complexAsinh(Complex z) { return swapParts(complexAsin(swapParts(z))); }

Complex complexAcosh(Complex z) {
  const Complex angle = complexAcos(z);
  if (std::isnan(angle.imag())) return {kNan, kNan};
  return {std::abs(angle.imag()), std::copysign(angle.real(), z.imag())};
}

Complex complexAtanh(Complex z) {
  const double x = std::abs(z.real());
  const double y = z.imag();
  double real = 0;
  double imaginary = std::isnan(y) ? y : std::copysign(kHalfPi, y);
  if (!isHugeOrNan(z)) {
    real = x == 1 && std::abs(y) < kTiny ? (ln2 - std::log(std::abs(y))) / 2
                                         : std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    imaginary = std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  } else if (x != 0 && !std::isinf(x) && !std::isinf(y)) {
    const double halfModulus = std::hypot(x / 2, y / 2);
    real = x / halfModulus / 4 / halfModulus;
    if (std::isnan(x)) imaginary = x;
  }
  return {std::copysign(real, z.real()), imaginary};
}

Complex complexAtan(Complex z) { return swapParts(complexAtanh(swapParts(z))); }

}  // namespace numlane::math
