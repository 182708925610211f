#pragma once

#include "core/array.h"
#include "core/element.h"
#include "kernels/cast.h"

namespace numlane {

// The elements that one binary search reads, at most.
inline constexpr std::int64_t kMaxSearchProbes = 32;

// True if reading `count` elements of a 1-d array one by one costs less than making all of it a
// contiguous array of `dtype` in the heap.
inline bool prefersElementReads(const Array& array, DType dtype, std::int64_t count) {
  if (array.isSpec() || count * kBytesPerExternalAccess > array.size() * array.itemSize())
    return false;
  return !array.buffer()->isFetched() || array.dtype() != dtype || !array.isCContiguous();
}

// Reads single elements of a 1-d array, cast to T, without fetching a borrowed buffer.
template <class T>
struct ElementReader {
  const Array* array;

  T operator[](std::size_t index) const {
    alignas(16) std::byte item[2 * kPaddingBytes];
    array->buffer()->read(array->offset() + static_cast<std::int64_t>(index) * array->stride(0),
                          array->itemSize(), item);
    T value;
    castItems(reinterpret_cast<std::byte*>(&value), dtypeOf<T>(), item, array->dtype(), 1);
    return value;
  }
};

}  // namespace numlane
