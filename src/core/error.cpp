#include "core/error.h"

#include <array>
#include <cmath>
#include <cstdio>

namespace numlane {

Error::~Error() = default;

std::string toText(std::string_view text) { return std::string(text); }
std::string toText(std::int64_t value) { return std::to_string(value); }
std::string toText(std::uint64_t value) { return std::to_string(value); }

std::string toText(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> digits{};
  const int length = std::snprintf(digits.data(), digits.size(), "%.16g", value);
  return {digits.data(), static_cast<std::size_t>(length)};
}

std::string formatText(std::string_view pattern, std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) {
    const std::size_t placeholder = pattern.find("{}");
    if (placeholder == std::string_view::npos) break;
    text.append(pattern.substr(0, placeholder)).append(part);
    pattern.remove_prefix(placeholder + 2);
  }
  return text.append(pattern);
}

void throwError(ErrorKind kind, std::string_view pattern,
                std::initializer_list<std::string> parts) {
  throw Error{kind, formatText(pattern, parts)};
}

}  // namespace numlane
