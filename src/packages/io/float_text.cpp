#include "packages/io/float_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "kernels/shortest_decimal.h"
#include "packages/io/number_text.h"

namespace numlane {
namespace {

constexpr int kMaxDigits = 19;  // that always fit 64 bits

constexpr auto kPowersOfTen = [] {
  std::array<std::uint64_t, kMaxDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

std::uint64_t getPowerOfTen(int exponent) {
  return kPowersOfTen[static_cast<std::size_t>(exponent)];
}

int countDigits(std::uint64_t value) {
  const int estimate = static_cast<int>(std::bit_width(value | 1)) * 1233 >> 12;
  return estimate + ((value | 1) >= getPowerOfTen(estimate) ? 1 : 0);
}

// The eight digits of a number below 10^8, found in parallel inside one word.
std::uint64_t encodeEightDigits(std::uint32_t value) {
  const std::uint64_t fours = value / 10000 | std::uint64_t{value % 10000} << 32;
  const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
  return (tens | (twos - 10 * tens) << 8) + 0x3030303030303030;
}

// The quotient by 10^8. Engines leave a 64-bit division as it is, and it is slow.
std::uint64_t dropEightDigits(std::uint64_t value) {
  return fast_float::full_multiplication(value, 0xabcc77118461cefd).high >> 26;
}

// Writes `count` digits, at most 24, with leading zeros. It may write 7 bytes past them.
char* writeDigits(char* out, std::uint64_t value, int count) {
  if (count > 8) {
    const std::uint64_t high = dropEightDigits(value);
    out = writeDigits(out, high, count - 8);
    value -= high * 100000000;
    count = 8;
  }
  const std::uint64_t digits =
      encodeEightDigits(static_cast<std::uint32_t>(value)) >> (64 - 8 * count);
  std::memcpy(out, &digits, 8);
  return out + count;
}

// `value` times 10^`power`, rounded to an integer, by fast_float's 128-bit powers of five.
// Empty if those cannot decide the rounding: near a tie, or out of their range. It saturates at 64
// bits.
std::optional<std::uint64_t> scaleToInteger(double value, int power) {
  using Powers = fast_float::powers;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (bits == 0) return 0;
  if (bits >> 52 == 0 || power < Powers::smallest_power_of_five ||
      power > Powers::largest_power_of_five) {
    return std::nullopt;
  }
  const std::uint64_t mantissa = bits << 11 | std::uint64_t{1} << 63;
  const std::uint64_t* five =
      Powers::power_of_five_128 + 2 * (power - Powers::smallest_power_of_five);
  fast_float::value128 product = fast_float::full_multiplication(mantissa, five[0]);
  const std::uint64_t carried = fast_float::full_multiplication(mantissa, five[1]).high;
  product.low += carried;
  product.high += product.low < carried ? 1 : 0;
  // How many bits of the high word lie after the point. 217706 / 2^16 is log2(10).
  int shift = 1085 - static_cast<int>(bits >> 52) - (217706 * power >> 16);
  if (shift == -1 && product.high >> 63 == 0) {
    product = {product.low << 1, product.high << 1 | product.low >> 63};
    shift = 0;
  }
  if (shift < 0 || product.high == ~std::uint64_t{0}) {
    return shift <= 0 ? std::optional(~std::uint64_t{0}) : std::nullopt;
  }
  if (shift > 64) return 0;
  const std::uint64_t integer = shift == 64 ? 0 : product.high >> shift;
  const std::uint64_t fraction =
      shift == 0 ? product.low
                 : product.high << (64 - shift) | (shift == 64 ? 0 : product.low >> shift);
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 63, kMaxError = 8;
  // Powers up to 5^27 fill only the first word, so their products are exact.
  const bool isExact = power >= 0 && power <= 27;
  if (isExact && fraction == kHalf && (shift == 0 || product.low << (64 - shift) == 0))
    return integer + integer % 2;
  if (fraction - (kHalf - kMaxError) <= 2 * kMaxError) return std::nullopt;
  return integer + (fraction >> 63);
}

// Writes `count` significant digits, and returns the power of ten of the first.
int writeSignificant(char* out, double value, int count) {
  if (count <= kMaxDigits) {
    const int binary = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52) - 1023;
    // 78913 / 2^18 is log10(2), so this is the exponent or one less.
    for (int exponent = value == 0 ? 0 : binary * 78913 >> 18;; ++exponent) {
      const std::optional<std::uint64_t> digits = scaleToInteger(value, count - 1 - exponent);
      if (!digits) break;
      if (*digits >= getPowerOfTen(count)) continue;
      writeDigits(out, *digits, count);
      return exponent;
    }
  }
  const int length =
      std::snprintf(out, static_cast<std::size_t>(count) + 8, "%#.*e", count - 1, value);
  const WideInteger exponent = *parseInteger({out + count + 2, out + length});
  std::memmove(out + 1, out + 2, static_cast<std::size_t>(count - 1));
  return static_cast<int>(exponent.bits());
}

// These two format `count` digits that are at `out + 1`.
char* formatScientific(char* out, int count, int exponent, bool keepsPoint) {
  out[0] = out[1];
  out[1] = '.';
  out += count > 1 || keepsPoint ? count + 1 : 1;
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  const int magnitude = std::abs(exponent);
  return writeDigits(out, static_cast<std::uint64_t>(magnitude), magnitude < 100 ? 2 : 3);
}

char* formatPositional(char* out, int count, int exponent, bool keepsPoint) {
  if (exponent < 0) {
    std::copy_backward(out + 1, out + 1 + count, out + 1 + count - exponent);
    std::fill_n(out, 1 - exponent, '0')[exponent] = '.';
    return out + 1 + count - exponent;
  }
  for (int i = 0; i <= exponent; ++i) out[i] = i < count ? out[i + 1] : '0';
  out[exponent + 1] = '.';
  return count > exponent + 1 ? out + count + 1 : out + exponent + (keepsPoint ? 2 : 1);
}

int countWithoutTrailingZeros(const char* digits, int count) {
  while (count > 1 && digits[count - 1] == '0') --count;
  return count;
}

}  // namespace

char* writeUnsigned(char* out, std::uint64_t value) {
  return writeDigits(out, value, countDigits(value));
}

char* writeFixed(char* out, double value, int precision, bool keepsPoint) {
  const auto digits = precision < kMaxDigits ? scaleToInteger(value, precision) : std::nullopt;
  if (!digits || *digits >= getPowerOfTen(kMaxDigits)) {
    return out + std::snprintf(out, kFloatTextBytes + static_cast<std::size_t>(precision),
                               keepsPoint ? "%#.*f" : "%.*f", precision, value);
  }
  const int count = std::max(countDigits(*digits), precision + 1);
  writeDigits(out + 1, *digits, count);
  return formatPositional(out, count, count - precision - 1, keepsPoint);
}

char* writeScientific(char* out, double value, int precision, bool keepsPoint) {
  const int exponent = writeSignificant(out + 1, value, precision + 1);
  return formatScientific(out, precision + 1, exponent, keepsPoint);
}

char* writeGeneral(char* out, double value, int precision, bool keepsPoint) {
  precision = std::max(precision, 1);
  const int exponent = writeSignificant(out + 1, value, precision);
  const int count = keepsPoint ? precision : countWithoutTrailingZeros(out + 1, precision);
  if (exponent < -4 || exponent >= precision)
    return formatScientific(out, count, exponent, keepsPoint);
  return formatPositional(out, count, exponent, keepsPoint);
}

char* writeShortest(char* out, double value, DType dtype) {
  const bool isDouble = dtype == DType::Float64;
  const bool isHalf = dtype == DType::Float16;
  const Decimal decimal = findShortestDecimal(value, dtype);
  int count = countDigits(decimal.significand);
  const int exponent = decimal.exponent + count - 1;
  writeDigits(out + 1, decimal.significand, count);
  count = countWithoutTrailingZeros(out + 1, count);
  if (value != 0 && (value < 1e-4 || value >= (isDouble ? 1e16 : isHalf ? 1e3 : 1e6)))
    return formatScientific(out, count, exponent, false);
  out = formatPositional(out, count, exponent, true);
  if (out[-1] == '.') *out++ = '0';
  return out;
}

}  // namespace numlane
