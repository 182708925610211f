#pragma once

#include <array>
#include <cstddef>

// Derives coefficients and tables from Taylor series while compiling, in extended precision.
namespace numlane::math {

using Extended = long double;

inline constexpr Extended kPi = 3.14159265358979323846264338327950288L;
inline constexpr Extended kLn2 = 0.693147180559945309417232121458176568L;
inline constexpr Extended kLn10 = 2.30258509299404568401799145468436421L;

template <class T, class Value>
consteval Value selectByType(Value forDouble, Value forFloat) {
  return sizeof(T) == sizeof(double) ? forDouble : forFloat;
}

constexpr Extended factorial(int n) {
  Extended product = 1;
  for (int factor = 2; factor <= n; ++factor) product *= factor;
  return product;
}

constexpr Extended alternating(int n) { return n % 2 == 0 ? 1 : -1; }

// The nearest multiple of 2^-bits.
constexpr Extended roundToBits(int bits, Extended value) {
  const auto scale = static_cast<Extended>(1LL << bits);
  return static_cast<long long>(value * scale + (value < 0 ? -0.5L : 0.5L)) / scale;
}

// A constant as a sum. The head is short enough for its products to be exact.
struct Split {
  constexpr Split(int bits, Extended value)
      : head(static_cast<double>(roundToBits(bits, value))),
        tail(static_cast<double>(value - roundToBits(bits, value))) {}

  double head;
  double tail;
};

// For |x| < 1.
constexpr Extended extendedExp(Extended x) {
  Extended sum = 1;
  for (int n = 28; n > 0; --n) sum = 1 + sum * x / n;
  return sum;
}

// For x from 0.7 to 1.5.
constexpr Extended extendedLog(Extended x) {
  const Extended s = (x - 1) / (x + 1);
  Extended sum = 0;
  for (int n = 41; n > 0; n -= 2) sum = sum * s * s + Extended{2} / n;
  return sum * s;
}

// The coefficients, lowest first, of a near-minimax polynomial for the sum of term(n) x^n between
// `low` and `high`. This is Chebyshev economization: each power from kCount up is canceled by the
// Chebyshev polynomial of that degree on the interval.
template <class T, std::size_t kCount, class Term>
consteval std::array<T, kCount> economize(Extended low, Extended high, Term term) {
  constexpr std::size_t kTerms = 2 * kCount + 8;
  const Extended middle = (low + high) / 2;
  const Extended radius = (high - low) / 2;
  Extended chebyshev[kTerms][kTerms] = {{1}, {-middle, 1}};  // scaled to lead with 1
  for (std::size_t n = 2; n < kTerms; ++n) {
    const Extended weight = radius * radius / (n == 2 ? 2 : 4);
    for (std::size_t i = 0; i <= n; ++i) {
      chebyshev[n][i] = (i > 0 ? chebyshev[n - 1][i - 1] : 0) - middle * chebyshev[n - 1][i] -
                        weight * chebyshev[n - 2][i];
    }
  }
  Extended series[kTerms];
  for (std::size_t n = 0; n < kTerms; ++n) series[n] = term(static_cast<int>(n));
  for (std::size_t n = kTerms - 1; n >= kCount; --n) {
    for (std::size_t i = 0; i < n; ++i) series[i] -= series[n] * chebyshev[n][i];
  }
  std::array<T, kCount> coefficients{};
  for (std::size_t n = 0; n < kCount; ++n) coefficients[n] = static_cast<T>(series[n]);
  return coefficients;
}

}  // namespace numlane::math
