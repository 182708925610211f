#include "iter/convert.h"

#include <cstring>

#include "core/error.h"
#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "kernels/cast.h"
#include "kernels/strided_copy.h"

namespace numlane {

Array copyAs(const Array& array, DType dtype, Order order) {
  requireFit(array, dtype);
  Array copy = emptyLike(array, dtype, order);
  // A new array overlaps nothing, so a short contiguous cast needs none of the iterator's checks.
  constexpr std::int64_t kShort = 1 << 16;
  if (const std::int64_t size = copy.size(); size <= kShort && !castIsCopy(array.dtype(), dtype) &&
                                             !copy.isSpec() && order != Order::F &&
                                             array.isCContiguous()) {
    castItems(copy.mutableData(), dtype, array.data(), array.dtype(),
              static_cast<std::size_t>(size));
    return copy;
  }
  copyInto(copy, array);
  return copy;
}

Array convert(const Array& array, DType dtype, Order order) {
  if (array.dtype() == dtype && isInOrder(array, order)) return array;
  return copyAs(array, dtype, order);
}

void assign(const Array& target, const Array& source) {
  target.requireWriteable();
  requireFit(source, target.dtype());
  if (source.ndim() > target.ndim() && source.shape(0) == 1)
    return assign(target, pickAxis(source, 0, 0));
  if (!broadcastsTo(source.shape(), target.shape())) {
    fail(ErrorKind::Value, "cannot broadcast a value of shape {} into shape {}", source.shape(),
         target.shape());
  }
  copyInto(target, source);
}

Array filled(const Dims& shape, DType dtype, double value, Order order) {
  Array array = Array::empty(shape, dtype, order);
  fillNew(array, value);
  return array;
}

void fillNew(const Array& array, double value) {
  if (array.isSpec()) return;
  alignas(16) std::byte item[kPaddingBytes];
  std::memcpy(item, &value, sizeof value);
  castItems(item + 16, array.dtype(), item, DType::Float64, 1);
  fillItems(array.mutableData(), item + 16, array.itemSize(),
            static_cast<std::size_t>(array.size()));
}

void fillWithFirst(const Array& target, const Array& value) {
  if (InferenceScope::active() || target.size() == 0) return;
  alignas(16) std::byte item[kPaddingBytes];
  readFirst(value, target.dtype(), item);
  CopyPlan plan(target.itemSize());
  for (int axis = 0; axis < target.ndim(); ++axis)
    plan.addAxis(target.shape(axis), target.stride(axis), 0);
  plan.run(target.isCContiguous()
               ? target.buffer()->overwritableAt(target.offset(), target.size() * target.itemSize())
               : target.mutableData(),
           item);
}

Array reshape(const Array& array, const Dims& shape) {
  if (std::optional<Array> view = reshapeView(array, shape)) return std::move(*view);
  return reshape(copyOf(array), shape);
}

void readFirst(const Array& array, DType dtype, void* target) {
  if (array.dtype() == dtype && array.itemSize() == 8) {
    std::memcpy(target, array.data(), 8);
    return;
  }
  castItems(static_cast<std::byte*>(target), dtype, array.data(), array.dtype(), 1);
}

}  // namespace numlane
