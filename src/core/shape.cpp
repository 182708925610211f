#include "core/shape.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"

namespace numlane {
namespace {

// NumPy says ValueError where the byte count overflows, and MemoryError where it is only too large.
[[noreturn]] void throwInvalidShape(const Dims& shape) {
  double count = 1;
  for (const std::int64_t length : shape) {
    if (length < 0) fail(ErrorKind::Value, "lengths cannot be negative, but got shape {}", shape);
    count *= static_cast<double>(std::max<std::int64_t>(length, 1));
  }
  fail(count < 0x1p60 ? ErrorKind::Memory : ErrorKind::Value,
       "an array has at most {} elements, but shape {} has more", kMaxElements, shape);
}

}  // namespace

Order parseOrder(std::string_view text) {
  const std::size_t position = std::string_view("CFAKcfak").find(text);
  if (text.size() != 1 || position == std::string_view::npos) {
    fail(ErrorKind::Value, "order must be 'C', 'F', 'A' or 'K', but got '{}'", text);
  }
  return static_cast<Order>(position % 4);
}

Order requireCOrF(Order order) {
  if (order != Order::C && order != Order::F)
    fail(ErrorKind::Value, "order must be 'C' or 'F', but got '{}'", order == Order::A ? "A" : "K");
  return order;
}

std::int64_t checkShape(const Dims& shape) {
  // Zero lengths are left out of the limit, so that an empty array's strides cannot overflow.
  std::int64_t count = 1;
  bool empty = false;
  for (const std::int64_t length : shape) {
    if (length < 0 || length > kMaxElements) throwInvalidShape(shape);
    if (length == 0) empty = true;
    else count *= length;
    if (count > kMaxElements) throwInvalidShape(shape);
  }
  return empty ? 0 : count;
}

void broadcastInto(Dims& shape, const Dims& other) {
  const int shared = std::min(shape.size(), other.size());
  for (int back = 1; back <= shared; ++back) {
    const std::int64_t length = shape[shape.size() - back];
    const std::int64_t otherLength = other[other.size() - back];
    if (length != otherLength && length != 1 && otherLength != 1) {
      fail(ErrorKind::Value, "shapes {} and {} cannot be broadcast together", shape, other);
    }
  }
  while (shape.size() < other.size()) shape.insert(0, 1);
  const int leadingAxes = shape.size() - other.size();
  for (int axis = 0; axis < other.size(); ++axis) {
    if (other[axis] != 1) shape[leadingAxes + axis] = other[axis];
  }
}

bool broadcastsTo(const Dims& from, const Dims& to) {
  const int leadingAxes = to.size() - from.size();
  if (leadingAxes < 0) return false;
  for (int axis = 0; axis < from.size(); ++axis) {
    if (from[axis] != 1 && from[axis] != to[leadingAxes + axis]) return false;
  }
  return true;
}

int normalizeAxis(std::int64_t axis, int ndim) {
  if (axis < -ndim || axis >= ndim) {
    fail(ErrorKind::Axis, "axis {} is out of bounds for an array of {} dimensions", axis, ndim);
  }
  return static_cast<int>(axis < 0 ? axis + ndim : axis);
}

Dims normalizeAxes(const Dims& axes, int ndim) {
  Dims normalized;
  std::uint32_t seen = 0;
  for (const std::int64_t given : axes) {
    const int axis = normalizeAxis(given, ndim);
    if ((seen >> axis & 1U) != 0) fail(ErrorKind::Value, "an axis is repeated in {}", axes);
    seen |= 1U << axis;
    normalized.push_back(axis);
  }
  return normalized;
}

std::int64_t normalizeIndex(std::int64_t index, std::int64_t length, int axis) {
  if (index < -length || index >= length) {
    fail(ErrorKind::Index, "index {} is out of bounds for axis {} of length {}", index, axis,
         length);
  }
  return index < 0 ? index + length : index;
}

Range Slice::within(std::int64_t length) const {
  // No axis is longer than the limit, so a larger step picks the same elements.
  const std::int64_t stride = std::clamp(step.value_or(1), -kMaxElements, kMaxElements);
  if (stride == 0) fail(ErrorKind::Value, "a slice's step cannot be zero");
  const std::int64_t lowest = stride > 0 ? 0 : -1;
  const std::int64_t highest = lowest + length;
  const auto resolveBound = [&](const std::optional<std::int64_t>& bound,
                                std::int64_t defaultValue) {
    return bound ? std::clamp(*bound < 0 ? *bound + length : *bound, lowest, highest)
                 : defaultValue;
  };
  const std::int64_t first = resolveBound(start, stride > 0 ? lowest : highest);
  const std::int64_t last = resolveBound(stop, stride > 0 ? highest : lowest);
  const std::int64_t distance = stride > 0 ? last - first : first - last;
  if (distance <= 0) return {0, 0, 1};
  return {first, stride == 1 ? distance : (distance - 1) / std::abs(stride) + 1, stride};
}

}  // namespace numlane
