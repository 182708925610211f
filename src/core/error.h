#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace numlane {

enum class ErrorKind : std::uint8_t { Type, Value, Index, Axis, Overflow, Memory, LinAlg };

struct Error {
  Error(ErrorKind errorKind, std::string text) : kind(errorKind), message(std::move(text)) {}
  // Out of line, so that all wasm modules share one type_info.
  virtual ~Error();

  ErrorKind kind;
  std::string message;
};

std::string toText(std::string_view text);
inline std::string toText(const char* text) { return text; }
inline std::string toText(const std::string& text) { return text; }
std::string toText(std::int64_t value);
std::string toText(std::uint64_t value);
std::string toText(double value);
template <std::integral T>
  requires(sizeof(T) < 8 || std::same_as<T, long long>)
std::string toText(T value) {
  return toText(static_cast<std::int64_t>(value));
}

// Replaces each "{}" in `pattern` with the next part.
std::string formatText(std::string_view pattern, std::initializer_list<std::string> parts);

[[noreturn]] void throwError(ErrorKind kind, std::string_view pattern,
                             std::initializer_list<std::string> parts);

// Throws. The message names the parameter and the values; JS adds the function's name.
template <class... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(ErrorKind kind, const char* pattern,
                                                 const Parts&... parts) {
  throwError(kind, pattern, {toText(parts)...});
}

}  // namespace numlane
