#include "iter/strided_iterator.h"

#include <utility>

#include "core/layout.h"

namespace numlane {

CoalescedAxes::CoalescedAxes(const Dims& shape, Arrays arrays, const Dims& axisOrder)
    : operands(static_cast<int>(arrays.size())) {
  for (int position = shape.size() - 1; position >= 0; --position) {
    const auto axis = static_cast<int>(axisOrder[position]);
    if (shape[axis] == 1) continue;
    bool merges = ndim > 0;
    for (int i = 0; i < operands; ++i) {
      strides[i][ndim] =
          static_cast<std::ptrdiff_t>(broadcastStride(*arrays[i], axis, shape.size()));
      // Unsigned, because a stride past 2 GiB wraps in wasm, just as the addresses do.
      merges = merges && static_cast<std::size_t>(strides[i][ndim]) ==
                             static_cast<std::size_t>(strides[i][ndim - 1]) * extents[ndim - 1];
    }
    const auto extent = static_cast<std::size_t>(shape[axis]);
    if (merges) extents[ndim - 1] *= extent;
    else extents[ndim++] = extent;
  }
  if (ndim > 0) return;
  extents[ndim++] = 1;
  for (int i = 0; i < operands; ++i) strides[i][0] = arrays[i]->itemSize();
}

void CoalescedAxes::swapAxes(int a, int b) {
  std::swap(extents[a], extents[b]);
  for (int i = 0; i < operands; ++i) std::swap(strides[i][a], strides[i][b]);
}

void CoalescedAxes::prependAxis(std::size_t extent) {
  extents[ndim] = extent;
  for (int i = 0; i < operands; ++i) strides[i][ndim] = 0;
  for (int axis = ndim++; axis > 0; --axis) swapAxes(axis, axis - 1);
}

// no_builtin keeps the short loop from becoming a memory.fill.
[[clang::no_builtin]] StridedIterator::StridedIterator(const CoalescedAxes& coalesced,
                                                       int firstAxis, const Pointers& start)
    : coalesced_(coalesced), firstAxis_(firstAxis), pointers_(start) {
  for (int axis = firstAxis; axis < coalesced.ndim; ++axis) index_[axis] = 0;
  while (firstAxis_ < coalesced.ndim && coalesced.extents[firstAxis_] == 1) ++firstAxis_;
}

}  // namespace numlane
