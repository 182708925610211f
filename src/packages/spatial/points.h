#pragma once

#include <optional>
#include <string_view>

#include "core/array.h"
#include "core/error.h"

// Checks on arrays whose last axis holds coordinates.
namespace numlane::spatial {

// Points are scanned in blocks of this many, stored axis by axis.
inline constexpr std::size_t kBlock = 8;

constexpr std::size_t ceilDivide(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

inline std::size_t getLength(const Array& array, int axis) {
  return static_cast<std::size_t>(array.shape(axis));
}

void requireReal(const Array& array, std::string_view name, ErrorKind kind = ErrorKind::Type);

// Real, with one row for each point.
void requireTable(const Array& points, std::string_view name);

// For contiguous float32 or float64 items.
void requireFinite(const void* items, DType dtype, std::size_t count, std::string_view name);

// Query points of any batch shape, as contiguous float64 rows.
class Queries {
 public:
  // Rejects coordinates that are not finite, unless `allowInfinite`, for the open sides of a box.
  Queries(const Array& points, std::size_t dimensions, std::string_view name,
          bool allowInfinite = false);

  Dims shape;  // of the batch
  std::size_t count = 0;
  const double* rows = nullptr;  // null during inference

 private:
  std::optional<Array> converted_;
};

}  // namespace numlane::spatial
