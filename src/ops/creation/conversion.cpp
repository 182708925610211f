// Arrays from existing data, and changes of dtype.
#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/cast.h"
#include "kernels/count_true.h"
#include "ufunc/loops/classify.h"

namespace numlane {
namespace {

// `copy` is NumPy's: true for always, false for never, and absent for only if needed.
Array convertToArray(const Argument& object, std::optional<DType> dtype, std::optional<bool> copy,
                     Order order) {
  // A list is read into a new buffer, which need not be copied again.
  const bool isNew = !object.is(Value::Kind::Array) || object.array().literal != Literal::None;
  const Array& source = object.array(dtype);
  const DType targetDType = dtype ? *dtype : resultType({{&source}});
  requireFit(source, targetDType);
  const bool isCompatible =
      source.dtype() == targetDType && (order == Order::A || isInOrder(source, order));
  if (copy == false && (isNew || !isCompatible))
    fail(ErrorKind::Value,
         "copy is false, but converting the input to {} in the requested order requires a copy",
         targetDType);
  if (order == Order::A && source.dtype() != targetDType) order = Order::K;  // as NumPy does
  return isCompatible && (isNew || copy != true) ? source
                                                 : copyAs(source.view(), targetDType, order);
}

Value array(const Argument& object, std::optional<DType> dtype, std::optional<bool> copy,
            std::optional<Order> order, std::int64_t ndmin, std::int64_t ndmax) {
  if (ndmax < 0) fail(ErrorKind::Value, "ndmax must be non-negative, but got {}", ndmax);
  const Array result = convertToArray(object, dtype, copy, order.value_or(Order::K));
  if (ndmax > 0 && std::max<std::int64_t>(result.ndim(), ndmin) > ndmax) {
    fail(ErrorKind::Value, "ndmax is {}, but the result has {} dimensions", ndmax,
         std::max<std::int64_t>(result.ndim(), ndmin));
  }
  return ndmin > result.ndim() ? withAtLeastDims(result, ndmin) : makeOperandRef(result);
}

Value asarray(const Argument& a, std::optional<DType> dtype, std::optional<Order> order,
              std::optional<bool> copy) {
  return makeOperandRef(convertToArray(a, dtype, copy, order.value_or(Order::K)));
}

template <Order kOrder>
Value asContiguous(const Argument& a, std::optional<DType> dtype) {
  const Array result = convertToArray(a, dtype, std::nullopt, kOrder);
  return result.ndim() == 0 ? insertAxis(result, 0) : makeOperandRef(result);
}

Value asarrayChkfinite(const Argument& a, std::optional<DType> dtype, std::optional<Order> order) {
  const Array result = convertToArray(a, dtype, std::nullopt, order.value_or(Order::K));
  if (isInexact(result.dtype()) && !InferenceScope::active()) {
    const Array finite = isFinite(result.view());
    const std::int64_t nonFiniteCount =
        finite.size() -
        countTrue(finite.data<std::uint8_t>(), static_cast<std::size_t>(finite.size()));
    if (nonFiniteCount != 0)
      fail(ErrorKind::Value, "a must be finite, but {} elements are infinite or NaN",
           nonFiniteCount);
  }
  return makeOperandRef(result);
}

Array copy(const Array& a, Order order) { return copyOf(a, order); }

Value castArray(const Array& self, DType dtype, Order order, Casting casting, bool copy) {
  requireCast(self.dtype(), dtype, casting, "the array");
  if (!copy && self.dtype() == dtype && isInOrder(self, order)) return makeOperandRef(self);
  return copyAs(self.view(), dtype, order);  // as a view, a list wraps as an array does
}

Value astype(const Array& x, DType dtype, bool copy) {
  return castArray(x, dtype, Order::K, Casting::Unsafe, copy);
}

std::optional<ElementwiseCall> planCast(const Operator& op, Arguments& arguments) {
  if (arguments.count() != 2) return std::nullopt;
  const Array& source = arguments.get(op, 0).array();
  const DType dtype = arguments.get(op, 1).dtype();
  const InferenceScope inference(true);
  return ElementwiseCall{getCastLoop(source.dtype(), dtype), {&source}, emptyLike(source, dtype)};
}

Array frombuffer(const Argument& buffer, std::optional<DType> givenDType, std::int64_t count,
                 std::int64_t offset) {
  const Array* source = buffer.is(Value::Kind::Array) ? &*buffer.value.array : nullptr;
  if (source == nullptr ||
      (source->literal != Literal::None && source->literal != Literal::Bytes)) {
    buffer.throwTypeError("an ArrayBuffer, a typed array, a DataView or an NDArray");
  }
  if (!source->isCContiguous())
    fail(ErrorKind::Value, "buffer must be C-contiguous, but has shape {} and strides {}",
         source->shape(), source->strides());
  const DType dtype = givenDType.value_or(DType::Float64);
  const std::int64_t bytes = source->size() * source->itemSize();
  if (offset < 0 || offset > bytes)
    fail(ErrorKind::Value, "offset must be from 0 to {}, but got {}", bytes, offset);
  const std::int64_t available = (bytes - offset) / itemSize(dtype);
  if (count < 0 && (bytes - offset) % itemSize(dtype) != 0) {
    fail(ErrorKind::Value,
         "buffer size after offset must be a multiple of the {} item size, {} bytes, but is {}",
         dtype, itemSize(dtype), bytes - offset);
  }
  if (count > available)
    fail(ErrorKind::Value, "count is {}, but buffer holds {} elements", count, available);
  Array view = source->viewWithoutAxes();
  view.reinterpretAs(dtype);
  view.advance(offset);
  view.appendAxis(count < 0 ? available : count, itemSize(dtype));
  checkShape(view.shape());
  return view;
}

Array view(const Array& self, std::optional<DType> dtype) {
  return reinterpret(self, dtype.value_or(self.dtype()));
}

const Operator kArray{
    "array(object, dtype=None, *, copy: boolean | null=True, order='K', ndmin=0, ndmax=0)",
    array,
    {.doc = "A new array with a copy of the data."}};
const Operator kAsarray{
    "asarray(a, dtype=None, order=None, *, copy=None)",
    asarray,
    {.doc =
         "The input as an array, sharing memory with an NDArray or a typed array where it can."}};
const Operator kAscontiguousarray{
    "ascontiguousarray(a, dtype=None)",
    asContiguous<Order::C>,
    {.doc = "The input as an array in C order with at least one axis, copied only if it has to be.",
     .isPure = true}};
const Operator kAsfortranarray{"asfortranarray(a, dtype=None)",
                               asContiguous<Order::F>,
                               {.doc = "The input as an array in Fortran order with at least one "
                                       "axis, copied only if it has to be."}};
const Operator kAsarrayChkfinite{"asarray_chkfinite(a, dtype=None, order=None)",
                                 asarrayChkfinite,
                                 {.doc = "As asarray, but throws for infinities and NaN."}};
const Operator kCopy{"copy(a, order='K')", copy, {.doc = "A copy of the array.", .isPure = true}};
const Operator kCopyMethod{"NDArray.copy(self, order='C')",
                           copy,
                           {.doc = "A copy of the array.", .role = Role::Method, .isPure = true}};
const Operator kAstype{
    "astype(x, dtype, *, copy=True)",
    astype,
    {.doc = "A copy of the array, cast to a dtype.", .isPure = true, .planElementwise = planCast}};
const Operator kAstypeMethod{
    "NDArray.astype(self, dtype, order='K', casting='unsafe', *, copy=True)",
    castArray,
    {.doc = "A copy of the array, cast to a dtype.",
     .role = Role::Method,
     .isPure = true,
     .planElementwise = planCast}};
const Operator kFrombuffer{
    "frombuffer(buffer: ArrayBufferLike | ArrayBufferView | NDArray, dtype=None, count=-1, "
    "offset=0)",
    frombuffer,
    {.doc = "A 1-d array that shares memory with the bytes."}};
const Operator kView{"NDArray.view(self, dtype=None)",
                     view,
                     {.doc = "The same bytes, read as another dtype.", .role = Role::Method}};

}  // namespace
}  // namespace numlane
