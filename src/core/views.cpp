#include "core/views.h"

#include "core/error.h"
#include "core/layout.h"

namespace numlane {

void narrowAxis(Array& view, int axis, Range range) {
  if (range.count > 0) view.advance(range.start * view.stride(axis));
  // One element has no step; ignoring it keeps strides within the buffer's size.
  view.setAxis(axis, range.count, view.stride(axis) * (range.count > 1 ? range.step : 1));
}

Array sliceAxis(const Array& array, int axis, Range range) {
  Array view = array.view();
  narrowAxis(view, axis, range);
  return view;
}

Array pickAxis(const Array& array, int axis, std::int64_t index) {
  Array view = array.viewWithoutAxes();
  view.advance(index * array.stride(axis));
  for (int i = 0; i < array.ndim(); ++i) {
    if (i != axis) view.appendAxis(array.shape(i), array.stride(i));
  }
  return view;
}

Array insertAxis(const Array& array, int axis) {
  Array view = array.viewWithoutAxes();
  for (int i = 0; i <= array.ndim(); ++i) {
    if (i == axis) view.appendAxis(1, 0);
    if (i < array.ndim()) view.appendAxis(array.shape(i), array.stride(i));
  }
  return view;
}

Array withAtLeastDims(const Array& array, std::int64_t ndim) {
  Array view = array.view();
  while (view.ndim() < ndim) view = insertAxis(view, 0);
  return view;
}

Array permuteAxes(const Array& array, const Dims& axes) {
  Array view = array.viewWithoutAxes();
  for (const std::int64_t axis : axes) {
    view.appendAxis(array.shape(static_cast<int>(axis)), array.stride(static_cast<int>(axis)));
  }
  return view;
}

Array reverseAxes(const Array& array) {
  Array view = array.viewWithoutAxes();
  for (int i = array.ndim() - 1; i >= 0; --i) view.appendAxis(array.shape(i), array.stride(i));
  return view;
}

Array moveAxis(const Array& array, int from, int to) {
  Dims axes;
  for (int i = 0; i < array.ndim(); ++i) {
    if (i != from) axes.push_back(i);
  }
  axes.insert(to, from);
  return permuteAxes(array, axes);
}

Array swapAxes(const Array& array, int a, int b) {
  Array view = array.view();
  view.setAxis(a, array.shape(b), array.stride(b));
  view.setAxis(b, array.shape(a), array.stride(a));
  return view;
}

void flipInPlace(Array& view, int axis) {
  if (view.shape(axis) < 2) return;
  view.advance((view.shape(axis) - 1) * view.stride(axis));
  view.setAxis(axis, view.shape(axis), -view.stride(axis));
}

Array flipAxis(const Array& array, int axis) {
  Array view = array.view();
  flipInPlace(view, axis);
  return view;
}

Array broadcastTo(const Array& array, const Dims& shape) {
  checkShape(shape);
  if (!broadcastsTo(array.shape(), shape)) {
    fail(ErrorKind::Value, "cannot broadcast shape {} to {}", array.shape(), shape);
  }
  Array view = array.viewWithoutAxes();
  for (int axis = 0; axis < shape.size(); ++axis) {
    view.appendAxis(shape[axis], broadcastStride(array, axis, shape.size()));
  }
  view.makeReadOnly();
  return view;
}

std::optional<Array> reshapeView(const Array& array, const Dims& shape) {
  Array view = array.viewWithoutAxes();
  for (const std::int64_t length : shape) view.appendAxis(length, 0);
  if (array.size() == 0) return view;
  if (array.isCContiguous()) {  // the usual case needs none of the divisions below
    std::int64_t stride = array.itemSize();
    for (int axis = shape.size() - 1; axis >= 0; stride *= shape[axis--])
      view.setAxis(axis, shape[axis], stride);
    return view;
  }

  // From the fastest axis, each new axis takes its elements from a run of evenly spaced old ones.
  int next = array.ndim() - 1;
  std::int64_t runLength = 1;
  std::int64_t runStride = array.itemSize();
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    while (runLength % shape[axis] != 0) {
      if (array.shape(next) != 1) {
        if (runLength == 1) runStride = array.stride(next);
        else if (array.stride(next) != runStride * runLength) return std::nullopt;
        runLength *= array.shape(next);
      }
      --next;
    }
    view.setAxis(axis, shape[axis], runStride);
    runStride *= shape[axis];
    runLength /= shape[axis];
  }
  return view;
}

Array reinterpret(const Array& array, DType dtype) {
  Array view = array.view();
  view.reinterpretAs(dtype);
  if (view.itemSize() == array.itemSize()) return view;

  const int last = array.ndim() - 1;
  if (last < 0 ||
      (array.shape(last) != 1 && array.size() != 0 && array.stride(last) != array.itemSize())) {
    fail(ErrorKind::Value, "to view {} as {}, the last axis must be contiguous", array.dtype(),
         dtype);
  }
  const std::int64_t rowBytes = array.shape(last) * array.itemSize();
  if (rowBytes % view.itemSize() != 0) {
    fail(ErrorKind::Value,
         "to view as {}, the last axis must have a multiple of {} bytes, but it has {}", dtype,
         view.itemSize(), rowBytes);
  }
  view.setAxis(last, rowBytes / view.itemSize(), view.itemSize());
  checkShape(view.shape());
  return view;
}

Array realPart(const Array& array) {
  Array view = array.view();
  view.reinterpretAs(getComponentDType(array.dtype()));
  return view;
}

Array imaginaryPart(const Array& array) {
  Array view = realPart(array);
  view.advance(view.itemSize());
  return view;
}

}  // namespace numlane
