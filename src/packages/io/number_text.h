#pragma once

#include <complex>
#include <optional>
#include <string>
#include <string_view>

#include "core/dtype.h"

// Numbers from UTF-8 text. `scan` functions read a prefix and return its end, or null; `parse`
// functions read the whole text.
namespace numlane {

constexpr bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool isLetter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }

inline constexpr std::string_view kMinusSign = "\xe2\x88\x92";  // U+2212

// The length of the whitespace character, by Python's definition, that `text` starts with, or 0.
std::size_t getSpaceLength(std::string_view text);
std::string_view trimSpace(std::string_view text);

// The start of a file's text, truncated and sanitized for an error message.
std::string excerpt(std::string_view text);

// Holds any int64 or uint64.
struct WideInteger {
  std::uint64_t magnitude = 0;
  bool negative = false;
  bool overflowed = false;

  [[nodiscard]] std::uint64_t bits() const { return negative ? -magnitude : magnitude; }
  [[nodiscard]] bool fits(DType dtype) const {
    const std::uint64_t maxMagnitude = ~std::uint64_t{0} >> (64 - 8 * itemSize(dtype));
    if (overflowed) return false;
    if (isSigned(dtype)) return magnitude <= maxMagnitude / 2 + (negative ? 1 : 0);
    return bits() == magnitude && magnitude <= maxMagnitude && !(negative && magnitude != 0);
  }
};

inline const char* scanInteger(const char* at, const char* end, WideInteger& value) {
  constexpr std::uint64_t kTenth = ~std::uint64_t{0} / 10;
  value = {.negative = at != end && *at == '-'};
  if (at != end && (*at == '-' || *at == '+')) ++at;
  const char* const first = at;
  for (; at != end && isDigit(*at); ++at) {
    if (value.magnitude >= kTenth) value.overflowed |= value.magnitude > kTenth || *at > '5';
    value.magnitude = value.magnitude * 10 + static_cast<unsigned>(*at - '0');
  }
  return at == first ? nullptr : at;
}

const char* scanReal(const char* at, const char* end, char decimal, double& value);

std::optional<WideInteger> parseInteger(std::string_view text);
std::optional<double> parseReal(std::string_view text, char decimal = '.');
// Python's complex() also reads "j" and "1+J"; loadtxt also reads "1+-2j".
std::optional<std::complex<double>> parseComplex(std::string_view text, char decimal,
                                                 bool asPython);
// True for "1,234" and "-12,345,678.9" with the separator ",", and for a number below 1000.
bool mayBeGrouped(std::string_view text, std::string_view separator);
// True for digits that are grouped by spaces or apostrophes: "1 234,5", "1'234.5".
bool isGroupedBySpaces(std::string_view text);
// "true" or "false" in any letter case.
std::optional<bool> parseBool(std::string_view text);

}  // namespace numlane
