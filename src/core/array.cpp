#include "core/array.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace numlane {
namespace {

bool isContiguous(const Array& array, int fastestAxis, int direction) {
  std::int64_t expected = array.itemSize();
  for (int i = 0, axis = fastestAxis; i < array.ndim(); ++i, axis += direction) {
    if (array.shape(axis) != 1 && array.stride(axis) != expected) return array.size() == 0;
    expected *= array.shape(axis);
  }
  return true;
}

}  // namespace

constinit thread_local bool InferenceScope::inferring_ = false;

// Out of line, because inlined copies of these would be a large share of the binary.
Array::Array(BufferRef buffer, DType dtype, std::int64_t offset)
    : buffer_(std::move(buffer)), dtype_(dtype), offset_(offset) {}
Array::Array(const Array& other) = default;
Array::Array(Array&& other) noexcept(false) =
    default;  // NOLINT(performance-noexcept-move-constructor)
Array& Array::operator=(const Array& other) = default;
Array::~Array() = default;

void Array::allocate(std::int64_t bytes) {
  if (!InferenceScope::active()) buffer_ = Buffer::allocate(bytes);
}

Array Array::empty(const Dims& shape, DType dtype, Order order) {
  const std::int64_t count = checkShape(shape);
  Array array({}, dtype, 0);
  for (const std::int64_t length : shape) array.appendAxis(length, 0);
  std::int64_t stride = count == 0 ? 0 : array.itemSize();
  for (int i = 0; i < shape.size(); ++i) {
    const int axis = order == Order::F ? i : shape.size() - 1 - i;
    array.strides_[axis] = stride;
    stride *= shape[axis];
  }
  array.allocate(stride);
  return array;
}

Array Array::emptyWithAxisOrder(const Dims& shape, DType dtype, const Dims& axisOrder) {
  Array array = empty(shape, dtype);
  std::int64_t stride = array.size() == 0 ? 0 : array.itemSize();
  for (int i = shape.size() - 1; i >= 0; --i) {
    const auto axis = static_cast<int>(axisOrder[i]);
    array.strides_[axis] = stride;
    stride *= shape[axis];
  }
  return array;
}

Array Array::scalar(DType dtype, const void* value) {
  Array array(Buffer::allocate(numlane::itemSize(dtype)), dtype, 0);
  // A constant size compiles to one move, where a variable one calls into the engine.
  if (array.itemSize() == 8) std::memcpy(array.mutableData(), value, 8);
  else std::memcpy(array.mutableData(), value, array.itemSize());
  return array;
}

bool Array::isCContiguous() const { return isContiguous(*this, ndim() - 1, -1); }
bool Array::isFContiguous() const { return isContiguous(*this, 0, 1); }

Extent Array::extent() const {
  Extent extent{offset_, offset_ + itemSize()};
  for (int axis = 0; axis < ndim(); ++axis) {
    if (shape_[axis] == 0) return {offset_, offset_};
    const std::int64_t span = (shape_[axis] - 1) * strides_[axis];
    (span < 0 ? extent.first : extent.end) += span;
  }
  return extent;
}

void Array::requireWriteable() const {
  if (!writeable_) fail(ErrorKind::Value, "the destination is read-only; write to a copy of it");
}

void Array::restrictBorrowedSpan() const {
  if (!isSpec()) buffer_->restrictTo(*this);
}

Array Array::view() const {
  Array result = *this;
  result.literal = Literal::None;
  return result;
}

Array Array::viewWithoutAxes() const {
  Array result(buffer_, dtype_, offset_);
  result.writeable_ = writeable_;
  return result;
}

Array Array::withBuffer(BufferRef buffer) const {
  Array result = view();
  result.buffer_ = std::move(buffer);
  return result;
}

void Array::throwSpecHasNoValues() {
  fail(ErrorKind::Type, "the result depends on the array's values, and a spec has none");
}

bool mayOverlap(const Array& a, const Array& b) {
  if (a.isSpec() || b.isSpec()) return false;
  const std::optional<std::int64_t> shift = a.buffer()->distanceTo(*b.buffer());
  if (!shift) return false;
  const Extent extentA = a.extent();
  const Extent extentB = b.extent();
  return std::max(extentA.first, extentB.first + *shift) <
         std::min(extentA.end, extentB.end + *shift);
}

bool sameElements(const Array& a, const Array& b) {
  return !a.isSpec() && !b.isSpec() && a.itemSize() == b.itemSize() && a.shape() == b.shape() &&
         a.strides() == b.strides() &&
         a.buffer()->distanceTo(*b.buffer()) == a.offset() - b.offset();
}

}  // namespace numlane
