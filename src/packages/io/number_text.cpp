#include "packages/io/number_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace numlane {

std::size_t getSpaceLength(std::string_view text) {
  if (text.empty()) return 0;
  const auto byte = [&](std::size_t at) { return at < text.size() ? text[at] & 0xff : 0; };
  const int first = byte(0);
  if (first < 0x80) return (first >= 9 && first <= 13) || (first >= 28 && first <= 32) ? 1 : 0;
  if (first == 0xc2) return byte(1) == 0x85 || byte(1) == 0xa0 ? 2 : 0;
  if (first >> 4 != 0xe || byte(1) >> 6 != 2 || byte(2) >> 6 != 2) return 0;
  const int code = (first & 0xf) << 12 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f);
  const bool isSpace = code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
                       code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
  return isSpace ? 3 : 0;
}

std::string_view trimSpace(std::string_view text) {
  while (const std::size_t length = getSpaceLength(text)) text.remove_prefix(length);
  for (std::size_t length = 1; length <= std::min<std::size_t>(text.size(), 3); ++length) {
    if (length == 1 && isDigit(text.back())) break;
    if (getSpaceLength(text.substr(text.size() - length)) != length) continue;
    text.remove_suffix(length);
    length = 0;
  }
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxLength = 100;
  std::string result(text.substr(0, kMaxLength));
  for (char& c : result) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\t') c = '?';
  }
  return text.size() > kMaxLength ? result + "..." : result;
}

[[gnu::noinline]] const char* scanReal(const char* at, const char* end, char decimal,
                                       double& value) {
  using fast_float::chars_format;
  const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus,
                                          decimal);
  // The library's own first two steps, which here inline with the options known.
  if (at != end) {
    const auto number = fast_float::parse_number_string<false>(at, end, options);
    if (number.valid && !number.too_many_digits &&
        fast_float::clinger_fast_path_impl(number.mantissa, number.exponent, number.negative,
                                           value))
      return number.lastmatch;
  }
  // A number out of range has become 0 or infinity, as in Python.
  const auto [next, errorCode] = fast_float::from_chars_advanced(at, end, value, options);
  // Python does not read C's "nan(...)".
  return errorCode == std::errc::invalid_argument || next[-1] == ')' ? nullptr : next;
}

std::optional<WideInteger> parseInteger(std::string_view text) {
  WideInteger value;
  const char* const end = text.data() + text.size();
  if (text.empty() || scanInteger(text.data(), end, value) != end) return std::nullopt;
  return value;
}

std::optional<double> parseReal(std::string_view text, char decimal) {
  double value = 0;
  const char* const end = text.data() + text.size();
  if (text.empty() || scanReal(text.data(), end, decimal, value) != end) return std::nullopt;
  return value;
}

std::optional<std::complex<double>> parseComplex(std::string_view text, char decimal,
                                                 bool asPython) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    if (asPython) text = trimSpace(text);
  }
  if (!text.ends_with('j') && !(asPython && text.ends_with('J'))) return parseReal(text, decimal);
  text.remove_suffix(1);
  double real = 0;
  const char* const end = text.data() + text.size();
  if (const char* next = scanReal(text.data(), end, decimal, real)) {
    if (next == end) return std::complex(0.0, real);
    if (*next != '+' && *next != '-') return std::nullopt;
    text = {next + (*next == '+' && !asPython ? 1 : 0), end};
  }
  if (asPython && (text.empty() || text == "+" || text == "-"))
    return std::complex(real, text == "-" ? -1.0 : 1.0);
  const std::optional<double> imaginary = parseReal(text, decimal);
  if (!imaginary) return std::nullopt;
  return std::complex(real, *imaginary);
}

bool mayBeGrouped(std::string_view text, std::string_view separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const auto takeDigits = [&] {
    const auto count = std::ranges::find_if_not(text, isDigit) - text.begin();
    text.remove_prefix(static_cast<std::size_t>(count));
    return count;
  };
  const bool startsWithZero = text.starts_with('0');
  if (const auto count = takeDigits(); count == 0 || count > 3) return false;
  while (text.starts_with(separator)) {
    text.remove_prefix(separator.size());
    if (startsWithZero || takeDigits() != 3) return false;
  }
  if (text.starts_with('.') || text.starts_with(',')) text.remove_prefix(1);
  takeDigits();
  return text.empty();
}

bool isGroupedBySpaces(std::string_view text) {
  for (const std::string_view separator : {" ", "\u00a0", "\u202f", "\u2009", "'", "\u2019"}) {
    if (text.contains(separator) && mayBeGrouped(text, separator)) return true;
  }
  return false;
}

std::optional<bool> parseBool(std::string_view text) {
  const auto equalsIgnoringCase = [&](std::string_view word) {
    return std::ranges::equal(text, word, [](char a, char b) { return (a | 0x20) == b; });
  };
  if (equalsIgnoringCase("true")) return true;
  if (equalsIgnoringCase("false")) return false;
  return std::nullopt;
}

}  // namespace numlane
