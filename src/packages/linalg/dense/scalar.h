#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

// Scalar arithmetic that is generic over float64 and complex128.
namespace numlane::dense {

inline constexpr double kEpsilon = 0x1p-52;
inline constexpr double kUnitRoundoff = 0x1p-53;
inline constexpr double kMinNormal = 0x1p-1022;

// The layout of std::complex<double>, whose products call a library function to recover infinities.
struct Complex {
  double re = 0;
  double im = 0;

  bool operator==(const Complex&) const = default;
};

template <class T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex>;
template <class T>
inline constexpr int kComponentCount = kIsComplex<T> ? 2 : 1;

inline Complex operator-(Complex a) { return {-a.re, -a.im}; }
inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator*(Complex a, double b) { return {a.re * b, a.im * b}; }
inline Complex operator*(double a, Complex b) { return b * a; }
inline Complex operator/(Complex a, double b) { return {a.re / b, a.im / b}; }
inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Complex& operator+=(Complex& a, Complex b) { return a = a + b; }
inline Complex& operator-=(Complex& a, Complex b) { return a = a - b; }

inline double real(double a) { return a; }
inline double real(Complex a) { return a.re; }
inline double imag(double /*a*/) { return 0; }
inline double imag(Complex a) { return a.im; }
template <class T>
Complex toComplex(T a) {
  return {real(a), imag(a)};
}
inline double conj(double a) { return a; }
inline Complex conj(Complex a) { return {a.re, -a.im}; }
inline double absSquared(double a) { return a * a; }
inline double absSquared(Complex a) { return a.re * a.re + a.im * a.im; }
// The 1-norm and the maximum norm of the components, which are cheaper than the modulus.
inline double abs1(double a) { return std::abs(a); }
inline double abs1(Complex a) { return std::abs(a.re) + std::abs(a.im); }
inline double absMax(Complex a) { return std::max(std::abs(a.re), std::abs(a.im)); }

// Whether a sum of squares has neither overflowed nor lost accuracy to underflow.
inline bool isSafeSquare(double sum) { return sum > 0x1p-900 && sum < 0x1p900; }

inline double modulus(double a) { return std::abs(a); }
inline double modulus(Complex a) {
  const double square = absSquared(a);
  return isSafeSquare(square) ? std::sqrt(square) : std::hypot(a.re, a.im);
}

// Smith's division, with the operands scaled away from overflow and underflow.
inline Complex operator/(Complex a, Complex b) {
  const double largest = std::max(absMax(a), absMax(b));
  const double factor = largest > 0x1p1022 ? 0.5 : largest < 0x1p-500 ? 0x1p500 : 1;
  a = a * factor;
  b = b * factor;
  if (std::abs(b.im) > std::abs(b.re)) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  const double ratio = b.im / b.re;
  return Complex{a.re + a.im * ratio, a.im - a.re * ratio} / (b.re + b.im * ratio);
}

// The power of two that brings a positive `magnitude` into [1, 2), or as near as a normal one can.
inline double getUnitScale(double magnitude) {
  const std::uint64_t biasedExponent = (std::bit_cast<std::uint64_t>(magnitude) >> 52U) & 0x7ffU;
  return std::bit_cast<double>((2046 - std::clamp<std::uint64_t>(biasedExponent, 1, 2045)) << 52U);
}

// A Givens rotation: c * f + s * g = r, and c * g - s * f = 0.
struct Rotation {
  double c;
  double s;
  double r;
};

Rotation makeScaledRotation(double f, double g);

inline Rotation makeRotation(double f, double g) {
  const double square = f * f + g * g;
  if (!isSafeSquare(square)) [[unlikely]]
    return makeScaledRotation(f, g);
  const double r = std::copysign(std::sqrt(square), f);
  return {f / r, g / r, r};
}

}  // namespace numlane::dense
