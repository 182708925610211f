#include "core/layout.h"

#include <algorithm>
#include <cstdlib>

namespace numlane {
namespace {

enum class AxisComparison : std::uint8_t { Unknown, Keep, Swap };

// Whether `outer` should move inside `inner`. Ignores operands with stride 0 on either axis.
AxisComparison compareAxes(Arrays operands, int ndim, std::int64_t outer, std::int64_t inner) {
  AxisComparison comparison = AxisComparison::Unknown;
  for (const Array* operand : operands) {
    const std::int64_t outerStride = broadcastStride(*operand, static_cast<int>(outer), ndim);
    const std::int64_t innerStride = broadcastStride(*operand, static_cast<int>(inner), ndim);
    if (outerStride == 0 || innerStride == 0) continue;
    if (std::abs(innerStride) <= std::abs(outerStride)) return AxisComparison::Keep;
    comparison = AxisComparison::Swap;
  }
  return comparison;
}

}  // namespace

Dims memoryOrder(Arrays operands, int ndim) {
  Dims order;
  for (int axis = ndim - 1; axis >= 0; --axis) {
    int position = 0;
    for (int i = 0; i < order.size(); ++i) {
      const AxisComparison comparison = compareAxes(operands, ndim, axis, order[i]);
      if (comparison == AxisComparison::Keep) break;
      if (comparison == AxisComparison::Swap) position = i + 1;
    }
    order.insert(position, axis);
  }
  return order;
}

Order resolveOrderA(Order order, Arrays operands) {
  if (order != Order::A) return order;
  const bool columnMajor = std::ranges::all_of(operands, &Array::isFContiguous) &&
                           !std::ranges::all_of(operands, &Array::isCContiguous);
  return columnMajor ? Order::F : Order::C;
}

Array emptyResult(const Dims& shape, DType dtype, Arrays operands, Order order) {
  if (shape.size() <= 1) return Array::empty(shape, dtype);
  if (order == Order::A) {
    order = std::ranges::all_of(operands, &Array::isFContiguous) ? Order::F : Order::C;
  }
  if (order != Order::K) return Array::empty(shape, dtype, order);
  if (std::ranges::all_of(operands, &Array::isCContiguous)) return Array::empty(shape, dtype);
  return Array::emptyWithAxisOrder(shape, dtype, memoryOrder(operands, shape.size()));
}

Array emptyLike(const Array& prototype, DType dtype, Order order) {
  return emptyLike(prototype, dtype, order, prototype.shape());
}

Array emptyLike(const Array& prototype, DType dtype, Order order, const Dims& shape) {
  if (order != Order::K) return Array::empty(shape, dtype, resolveOrderA(order, {{&prototype}}));
  if (shape.size() != prototype.ndim() || prototype.isCContiguous()) {
    return Array::empty(shape, dtype);
  }
  if (prototype.isFContiguous()) return Array::empty(shape, dtype, Order::F);
  // Unlike a ufunc, NumPy here sorts by stride alone, so a broadcast axis becomes the fastest.
  Dims axes;
  for (int axis = 0; axis < shape.size(); ++axis) {
    int position = axis;
    while (position > 0 && std::abs(prototype.stride(static_cast<int>(axes[position - 1]))) <
                               std::abs(prototype.stride(axis))) {
      --position;
    }
    axes.insert(position, axis);
  }
  return Array::emptyWithAxisOrder(shape, dtype, axes);
}

bool isInOrder(const Array& array, Order order) {
  switch (order) {
    case Order::C: return array.isCContiguous();
    case Order::F: return array.isFContiguous();
    case Order::A: return array.isCContiguous() || array.isFContiguous();
    default: return true;
  }
}

}  // namespace numlane
