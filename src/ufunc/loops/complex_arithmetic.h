#pragma once

#include <limits>

#include "ufunc/loops/lanes.h"

// NumPy's formulas, which treat infinities differently from std::complex's operators.
// A vector holds whole complex numbers, with the real parts in its even lanes.
namespace numlane {

struct Conjugate {
  template <class V>
  V operator()(V z) const {
    return hn::Xor(z, hn::OddEven(splatLike(z, -0.0), splatLike(z, 0)));
  }
};

struct ComplexMultiply {
  static constexpr std::size_t kUnroll = 2;
  template <class V>
  V operator()(V a, V b) const {
    const V crossed = hn::DupOdd(a) * hn::Reverse2(hn::DFromV<V>(), b);
    return hn::DupEven(a) * b - Conjugate()(crossed);
  }
};

// Smith's method, which avoids squaring the divisor.
struct ComplexDivide {
  template <class T>
  std::complex<T> operator()(std::complex<T> a, std::complex<T> b) const {
    if (std::abs(b.real()) >= std::abs(b.imag())) {
      if (b.real() == 0) return {a.real() / std::abs(b.real()), a.imag() / std::abs(b.imag())};
      const T ratio = b.imag() / b.real();
      const T scale = 1 / (b.real() + b.imag() * ratio);
      return {(a.real() + a.imag() * ratio) * scale, (a.imag() - a.real() * ratio) * scale};
    }
    const T ratio = b.real() / b.imag();
    const T scale = 1 / (b.imag() + b.real() * ratio);
    return {(a.real() * ratio + a.imag()) * scale, (a.imag() * ratio - a.real()) * scale};
  }
};

struct ComplexReciprocal {
  template <class T>
  std::complex<T> operator()(std::complex<T> z) const {
    if (std::abs(z.imag()) <= std::abs(z.real())) {
      const T ratio = z.imag() / z.real();
      const T divisor = z.real() + z.imag() * ratio;
      return {1 / divisor, -ratio / divisor};
    }
    const T ratio = z.real() / z.imag();
    const T divisor = z.real() * ratio + z.imag();
    return {ratio / divisor, -1 / divisor};
  }
};

struct ComplexSign {
  template <class T>
  std::complex<T> operator()(std::complex<T> z) const {
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    const T modulus = std::hypot(z.real(), z.imag());
    if (modulus == 0) return {};
    if (!std::isinf(modulus)) return {z.real() / modulus, z.imag() / modulus};
    if (!std::isinf(z.real())) return {0, z.imag() > 0 ? T{1} : T{-1}};
    if (std::isinf(z.imag())) return {kNan, kNan};
    return {std::copysign(T{1}, z.real()), 0};
  }
};

// |z|, by the direct formula wherever the squares neither overflow nor underflow.
template <class T>
void modulusKernel(const KernelArgs& args) {
  using Limits = std::numeric_limits<T>;
  forEachBlock<kLanes<T>, T, std::complex<T>>(args, [](T* out, const std::complex<T>* in) {
    const Tag<T> d;
    const T* parts = reinterpret_cast<const T*>(in);
    const auto low = load(parts);
    const auto high = load(parts + kLanes<T>);
    const auto real = hn::ConcatEven(d, high, low);
    const auto imaginary = hn::ConcatOdd(d, high, low);
    const auto squared = real * real + imaginary * imaginary;
    const auto isInRange = hn::And(squared >= hn::Set(d, Limits::min() / Limits::epsilon()),
                                   squared <= hn::Set(d, Limits::max()));
    auto moduli = hn::Sqrt(squared);
    const auto isZero = [&] { return hn::And(real == hn::Zero(d), imaginary == hn::Zero(d)); };
    if (!hn::AllTrue(d, isInRange) && !hn::AllTrue(d, hn::Or(isInRange, isZero()))) [[unlikely]] {
      T fallback[kLanes<T>];
#pragma clang loop unroll(disable)
      for (std::size_t i = 0; i < kLanes<T>; ++i)
        fallback[i] = std::hypot(parts[2 * i], parts[2 * i + 1]);
      moduli = hn::IfThenElse(isInRange, moduli, load(fallback));
    }
    store(moduli, out);
  });
}

}  // namespace numlane
