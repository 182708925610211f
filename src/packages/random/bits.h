#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

// The sources of random bits.
namespace numlane::random {

struct Uint128 {
  std::uint64_t low;
  std::uint64_t high;

  Uint128 operator+(Uint128 b) const {
    return {low + b.low, high + b.high + (low + b.low < low ? 1 : 0)};
  }
};

// wasm has no widening multiplication.
inline Uint128 multiplyWide(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t kHalf = 0xffffffff;
  const std::uint64_t inner = (a >> 32U) * (b & kHalf) + ((a & kHalf) * (b & kHalf) >> 32U);
  const std::uint64_t outer = (a & kHalf) * (b >> 32U) + (inner & kHalf);
  return {a * b, (a >> 32U) * (b >> 32U) + (inner >> 32U) + (outer >> 32U)};
}

// O'Neill's PCG XSL RR 128/64. js/src/packages/random/pcg64.ts reads and writes these six words.
struct Pcg64 {
  Uint128 state;
  Uint128 increment;
  std::uint64_t hasCachedWord;
  std::uint64_t cachedWord;

  // As NumPy's SeedSequence and PCG64 do it.
  static Pcg64 fromEntropy(std::span<const std::uint32_t> entropy);

  void step() {
    constexpr Uint128 kMultiplier{0x4385df649fccf645, 0x2360ed051fc65da4};
    Uint128 product = multiplyWide(state.low, kMultiplier.low);
    product.high += state.low * kMultiplier.high + state.high * kMultiplier.low;
    state = product + increment;
  }
  std::uint64_t next64() {
    step();
    return std::rotr(state.high ^ state.low, static_cast<int>(state.high >> 58U));
  }
  std::uint32_t next32() {
    hasCachedWord = hasCachedWord == 0 ? 1 : 0;
    if (hasCachedWord == 0) return static_cast<std::uint32_t>(cachedWord);
    const std::uint64_t bits = next64();
    cachedWord = bits >> 32U;
    return static_cast<std::uint32_t>(bits);
  }
  template <class T = double>
  T uniform() {
    if constexpr (sizeof(T) == 4)
      return static_cast<float>(static_cast<std::int32_t>(next32() >> 8U)) * 0x1p-24F;
    else return static_cast<double>(static_cast<std::int64_t>(next64() >> 11U)) * 0x1p-53;
  }
};

// The Mersenne Twister of Matsumoto and Nishimura, behind np.random's legacy functions.
class Mt19937 {
 public:
  void seed(std::uint32_t value);
  void seed(std::span<const std::uint32_t> key);

  std::uint32_t next32() {
    if (position_ == kWords) refill();
    return tempered_[position_++];
  }
  std::uint64_t next64() {
    const std::uint64_t high = next32();
    return high << 32U | next32();
  }
  double uniform() {
    const auto high = static_cast<std::int32_t>(next32() >> 5U);
    return (high * 0x1p26 + static_cast<std::int32_t>(next32() >> 6U)) * 0x1p-53;
  }
  // By the polar method, which makes two at a time.
  double normal();

 private:
  static constexpr std::size_t kWords = 624;

  void refill();

  std::array<std::uint32_t, kWords> state_{};
  std::array<std::uint32_t, kWords> tempered_{};
  std::size_t position_ = 0;
  bool hasCachedNormal_ = false;
  double cachedNormal_ = 0;
};

// A loop draws from a copy of a small state, which stays in registers, and then writes it back.
template <class Bits>
using LocalState = std::conditional_t<std::is_same_v<Bits, Pcg64>, Bits, Bits&>;
inline void writeBack(Pcg64& bits, const Pcg64& copy) { bits = copy; }
inline void writeBack(Mt19937& /*bits*/, const Mt19937& /*same*/) {}

// From 0 to `maxValue`, by masking and rejection.
template <class Bits>
std::uint64_t drawUpTo(Bits& bits, std::uint64_t maxValue) {
  if (maxValue == 0) return 0;
  const std::uint64_t mask = ~std::uint64_t{0} >> std::countl_zero(maxValue);
  for (;;) {
    const std::uint64_t value = (maxValue >> 32U == 0 ? bits.next32() : bits.next64()) & mask;
    if (value <= maxValue) return value;
  }
}

}  // namespace numlane::random
