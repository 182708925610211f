#include "iter/axis_slices.h"

#include "core/layout.h"
#include "iter/strided_iterator.h"
#include "kernels/strided_copy.h"

namespace numlane {
namespace {

// One array's slices, with scratch memory for a contiguous copy if they are strided.
struct SlicedOperand {
  SlicedOperand(const Array& array, int axis)
      : length(static_cast<std::size_t>(array.shape(axis))),
        stride(static_cast<std::ptrdiff_t>(array.stride(axis))),
        width(array.itemSize()) {
    if (length <= 1 || stride == width) return;
    buffer = Buffer::allocate(array.shape(axis) * width);
    scratch = buffer->at(0);
  }

  std::size_t length;
  std::ptrdiff_t stride;
  std::ptrdiff_t width;
  BufferRef buffer;
  std::byte* scratch = nullptr;
};

}  // namespace

void forEachAxisSlice(const Array& source, const Array& target, int axis,
                      void (*body)(const AxisSlice&, const void* context), const void* context) {
  if (InferenceScope::active() || target.size() == 0) return;
  const SlicedOperand in(source, axis);
  const SlicedOperand out(target, axis);
  Dims shape = target.shape();
  shape[axis] = 1;
  const std::array operands{&source, &target};
  const CoalescedAxes coalesced(shape, operands, memoryOrder(operands, shape.size()));
  // The slices of an empty source have no address.
  const Pointers start{
      in.length == 0 ? target.mutableData() : const_cast<std::byte*>(source.data()),
      target.mutableData()};
  StridedIterator slices(coalesced, 0, start);
  do {
    if (in.scratch != nullptr)
      copyStrided({in.scratch, &in.width}, {slices.pointer(0), &in.stride}, &in.length, 1,
                  in.width);
    body({in.scratch != nullptr ? in.scratch : slices.pointer(0), in.length,
          out.scratch != nullptr ? out.scratch : slices.pointer(1), out.length},
         context);
    if (out.scratch != nullptr) {
      copyStrided({slices.pointer(1), &out.stride}, {out.scratch, &out.width}, &out.length, 1,
                  out.width);
    }
  } while (slices.advance());
}

}  // namespace numlane
