#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/dims.h"

namespace numlane {

inline constexpr std::int64_t kMaxElements = 0x7fffffff;

// NumPy's memory orders: row-major, column-major, "F if the input is", and "as the input".
enum class Order : std::uint8_t { C, F, A, K };

Order parseOrder(std::string_view text);
// Returns `order`, or throws for A and K.
Order requireCOrF(Order order);

// Returns the element count. Throws for negative lengths and for shapes past the limit.
std::int64_t checkShape(const Dims& shape);

// Widens `shape` so that `other` broadcasts to it.
void broadcastInto(Dims& shape, const Dims& other);
bool broadcastsTo(const Dims& from, const Dims& to);

// Counts a negative axis from the end. Only this function throws AxisError.
int normalizeAxis(std::int64_t axis, int ndim);
// Also rejects a repeated axis.
Dims normalizeAxes(const Dims& axes, int ndim);

// Counts a negative index from the end, or throws IndexError.
std::int64_t normalizeIndex(std::int64_t index, std::int64_t length, int axis);

// Evenly spaced positions along an axis, all in bounds.
struct Range {
  std::int64_t start;
  std::int64_t count;
  std::int64_t step = 1;
};

// Python's slice.
struct Slice {
  std::optional<std::int64_t> start{}, stop{}, step{};

  [[nodiscard]] Range within(std::int64_t length) const;
};

}  // namespace numlane
