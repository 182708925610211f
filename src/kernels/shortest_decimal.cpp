// Giulietti's Schubfach algorithm, for all three float formats.
#include "kernels/shortest_decimal.h"

#include <algorithm>
#include <array>
#include <bit>

namespace numlane {
namespace {

using Uint128 = __uint128_t;

// The range of powers of ten that float64 needs.
constexpr int kMinPower = -292;
constexpr int kMaxPower = 324;

// The leading 128 bits of 10^power, rounded up.
Uint128 computePowerOfTen(int power) {
  // 5^power times a power of two that leaves at least 128 significant bits, lowest limb first.
  std::array<std::uint32_t, 28> limbs{};
  limbs[power < 0 ? limbs.size() - 1 : 3] = 1;
  const auto multiplyBy = [&](std::uint64_t factor) {
    std::uint64_t carry = 0;
    for (std::uint32_t& limb : limbs) {
      carry += limb * factor;
      limb = static_cast<std::uint32_t>(carry);
      carry >>= 32U;
    }
  };
  for (int i = 0; i < power; ++i) multiplyBy(5);
  for (int i = 0; i > power; --i) {
    std::uint64_t remainder = 0;
    for (std::size_t j = limbs.size(); j-- > 0; remainder %= 5) {
      remainder = remainder << 32U | limbs[j];
      limbs[j] = static_cast<std::uint32_t>(remainder / 5);
    }
  }
  std::size_t top = limbs.size() - 1;
  while (limbs[top] == 0) --top;
  multiplyBy(std::uint64_t{1} << std::countl_zero(limbs[top]));
  Uint128 bits = 0;
  for (std::size_t i = 0; i < 4; ++i) bits = bits << 32U | limbs[top - i];
  const bool isExact = power >= 0 && power <= 55;  // 5^55 < 2^128
  return isExact ? bits : bits + 1;
}

// Entries are computed on first use, because the whole table would add 10 KB to the download.
Uint128 getPowerOfTen(int power) {
  static constinit std::array<Uint128, kMaxPower - kMinPower + 1> cache{};
  Uint128& entry = cache[static_cast<std::size_t>(power - kMinPower)];
  if (entry == 0) entry = computePowerOfTen(power);
  return entry;
}

// scale * x / 2^128, with the lowest bit set if the exact product is not an integer.
std::uint64_t multiplyRoundingToOdd(Uint128 scale, std::uint64_t x) {
  const Uint128 low = Uint128{static_cast<std::uint64_t>(scale)} * x;
  const Uint128 product = (scale >> 64U) * x + (low >> 64U);
  return static_cast<std::uint64_t>(product >> 64U) |
         (static_cast<std::uint64_t>(product) > 1 ? 1U : 0U);
}

}  // namespace

Decimal findShortestDecimal(double value, DType dtype) {
  if (value == 0) return {0, 0};
  const int fractionBits = dtype == DType::Float16 ? 10 : dtype == DType::Float32 ? 23 : 52;
  const int minExponent = dtype == DType::Float16 ? -24 : dtype == DType::Float32 ? -149 : -1074;

  // The magnitude is significand * 2^exponent, where 2^exponent is the spacing of `dtype`.
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<int>(bits >> 52U & 0x7ffU);
  const std::uint64_t fraction = bits << 12U >> 12U;
  const int exponent = std::max(biased - 1023 - fractionBits, minExponent);
  const std::uint64_t significand =
      biased == 0 ? fraction : (fraction | std::uint64_t{1} << 52U) >> (exponent + 1075 - biased);
  // Below a power of two, the spacing is half as large.
  const bool isAsymmetric = fraction == 0 && exponent > minExponent;

  // 10^power is the largest power of ten that is at most the width of the rounding interval.
  // The constants are log10(2) and log10(4 / 3) times 2^22, and log2(10) times 2^19.
  const int power = (exponent * 1262611 - (isAsymmetric ? 524031 : 0)) >> 22;
  const int shift = exponent + (-power * 1741647 >> 19) + 1;
  const Uint128 scale = getPowerOfTen(-power);
  const auto rescale = [&](std::uint64_t x) { return multiplyRoundingToOdd(scale, x << shift); };

  // The interval, in quarters of 10^power. Ties parse to the even significand.
  const std::uint64_t lower = rescale(4 * significand - (isAsymmetric ? 1 : 2)) + significand % 2;
  const std::uint64_t center = rescale(4 * significand);
  const std::uint64_t upper = rescale(4 * significand + 2) - significand % 2;

  // It holds at most one multiple of 10^(power + 1), and at least one of 10^power.
  const std::uint64_t below = center / 4;
  const std::uint64_t tens = below / 10;
  if (tens > 0 && lower <= 40 * tens) return {tens, power + 1};
  if (tens > 0 && 40 * tens + 40 <= upper) return {tens + 1, power + 1};
  const bool isNearerAbove = center + below % 2 > 4 * below + 2;
  const bool roundsUp = 4 * below < lower || (isNearerAbove && 4 * below + 4 <= upper);
  return {roundsUp ? below + 1 : below, power};
}

}  // namespace numlane
