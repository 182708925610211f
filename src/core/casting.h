#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/dtype.h"

namespace numlane {

enum class Casting : std::uint8_t { No, Equiv, Safe, SameKind, Unsafe };

Casting parseCasting(std::string_view text);
std::string toText(Casting casting);

// The ranks that decide whether a weak scalar adopts an array's dtype.
enum class Category : std::uint8_t { Bool, Integer, Float, Complex };

constexpr Category getCategory(DType dtype) {
  if (isInexact(dtype)) return isComplex(dtype) ? Category::Complex : Category::Float;
  return dtype == DType::Bool ? Category::Bool : Category::Integer;
}

namespace detail {

constexpr bool castsSafely(DType from, DType to) {
  if (from == to || from == DType::Bool) return true;
  if (getCategory(to) < getCategory(from)) return false;
  const int fromWidth = itemSize(getComponentDType(from));
  const int toWidth = itemSize(getComponentDType(to));
  if (isInexact(from)) return toWidth >= fromWidth;
  // NumPy calls int64 to float64 safe, although it rounds.
  if (isInexact(to)) return toWidth > fromWidth || toWidth == 8;
  return toWidth > fromWidth && (isUnsigned(from) || isSigned(to));
}

inline constexpr auto kSafeTargets = [] {
  std::array<std::uint16_t, kDTypeCount> targets{};
  for (int from = 0; from < kDTypeCount; ++from) {
    for (int to = 0; to < kDTypeCount; ++to) {
      if (castsSafely(static_cast<DType>(from), static_cast<DType>(to))) targets[from] |= 1U << to;
    }
  }
  return targets;
}();

}  // namespace detail

constexpr DTypeSet safeTargets(DType from) {
  return detail::kSafeTargets[static_cast<std::size_t>(from)];
}

constexpr DType promote(DType a, DType b) { return getFirstDType(safeTargets(a) & safeTargets(b)); }

bool canCast(DType from, DType to, Casting casting);

// For an error that rejects float64 where integers are required.
inline constexpr const char* kFloatResultHint =
    "plain numbers, and arithmetic with them, give float64: for integers write 2n in place of 2, "
    "or convert with astype";

// Throws a TypeError that names the operand `what`.
void requireCast(DType from, DType to, Casting casting, const char* what);

}  // namespace numlane
