#pragma once

#include <cmath>
#include <complex>
#include <functional>

#include "kernels/simd.h"

// The operations on lanes and items that several tables of loops share.
namespace numlane {

template <class V>
HWY_INLINE V splatLike(V /*model*/, hn::TFromV<V> value) {
  return hn::Set(hn::DFromV<V>(), value);
}

// |x| as an unsigned integer, which holds even that of the minimum signed value.
template <class V>
HWY_INLINE auto getMagnitude(V x) {
  if constexpr (std::is_integral_v<V>) {
    using Bits = std::make_unsigned_t<V>;
    return static_cast<Bits>(std::cmp_less(x, 0) ? Bits{0} - Bits(x) : Bits(x));
  } else if constexpr (std::is_signed_v<hn::TFromV<V>>) {
    return bitCast<hwy::MakeUnsigned<hn::TFromV<V>>>(hn::Abs(x));
  } else {
    return x;
  }
}

// wasm compares only signed 64-bit lanes.
template <class V>
HWY_INLINE auto toSignedOrder(V lanes) {
  if constexpr (std::is_same_v<hn::TFromV<V>, std::uint64_t>) {
    return bitCast<std::int64_t>(hn::Xor(lanes, splatLike(lanes, std::uint64_t{1} << 63U)));
  } else {
    return lanes;
  }
}

// Relation is a comparison functor such as std::less<>.
template <class Relation>
struct Compare {
  template <class V>
  auto operator()(V a, V b) const {
    return hn::RebindMask(hn::DFromV<V>(), Relation()(toSignedOrder(a), toSignedOrder(b)));
  }
  // Real parts first, then imaginary ones.
  template <class T>
  bool operator()(std::complex<T> a, std::complex<T> b) const {
    const bool byImaginary = a.real() == b.real() || std::isunordered(a.imag(), b.imag());
    return byImaginary ? Relation()(a.imag(), b.imag()) : Relation()(a.real(), b.real());
  }
};

// The greater or the lesser of two vectors. As on x86, a tie or a NaN gives `b`.
template <class Relation, class V>
HWY_INLINE V extremeOf(V a, V b) {
  using T = hn::TFromV<V>;
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
    return hn::IfThenElse(Compare<Relation>()(a, b), a, b);  // Highway's goes lane by lane
  else if constexpr (Relation()(1, 0)) return hn::Max(a, b);
  else return hn::Min(a, b);
}

template <class T>
bool hasNan(std::complex<T> z) {
  return std::isunordered(z.real(), z.imag());
}

// A bool is any byte; these give 0 or 1.
struct NormalizeBool {
  Vector<std::uint8_t> operator()(Vector<std::uint8_t> x) const {
    return hn::Min(x, constant<1>(x));
  }
};

struct LogicalNot {
  Vector<std::uint8_t> operator()(Vector<std::uint8_t> x) const {
    return hn::SaturatedSub(constant<1>(x), x);
  }
};

struct LogicalAnd {
  Vector<std::uint8_t> operator()(Vector<std::uint8_t> a, Vector<std::uint8_t> b) const {
    return NormalizeBool()(hn::Min(a, b));
  }
};

struct LogicalOr {
  Vector<std::uint8_t> operator()(Vector<std::uint8_t> a, Vector<std::uint8_t> b) const {
    return NormalizeBool()(hn::Or(a, b));
  }
};

struct LogicalXor {
  Vector<std::uint8_t> operator()(Vector<std::uint8_t> a, Vector<std::uint8_t> b) const {
    return hn::Xor(NormalizeBool()(a), NormalizeBool()(b));
  }
};

}  // namespace numlane
