#pragma once

#include "core/array.h"

namespace numlane {

// The stride with which `array` moves along `axis` of an `ndim`-d shape that it broadcasts to.
inline std::int64_t broadcastStride(const Array& array, int axis, int ndim) {
  const int own = axis - (ndim - array.ndim());
  return own < 0 || array.shape(own) == 1 ? 0 : array.stride(own);
}

// The axes from slowest to fastest, as the operands lie in memory. Where they disagree, C order.
Dims memoryOrder(Arrays operands, int ndim);

// C or F for order A; any other order unchanged.
Order resolveOrderA(Order order, Arrays operands);

// An uninitialized result of an elementwise operation, laid out as NumPy lays it out.
Array emptyResult(const Dims& shape, DType dtype, Arrays operands, Order order = Order::K);

// An uninitialized array laid out as np.empty_like lays it out.
Array emptyLike(const Array& prototype, DType dtype, Order order = Order::K);
Array emptyLike(const Array& prototype, DType dtype, Order order, const Dims& shape);

// True if `array` needs no copy to be in `order`.
bool isInOrder(const Array& array, Order order);

}  // namespace numlane
