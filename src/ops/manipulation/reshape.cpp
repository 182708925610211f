#include "ops/manipulation/reshape.h"

#include <algorithm>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// A view whose C order is the given order of `a`.
Array viewInOrder(const Array& a, Order order) {
  if (order == Order::K) return permuteAxes(a, memoryOrder({{&a}}, a.ndim()));
  return resolveOrderA(order, {{&a}}) == Order::F ? reverseAxes(a) : a.view();
}

// Infers a negative length from `size` and the other lengths.
Dims inferShape(const Dims& requested, std::int64_t size) {
  Dims shape = requested;
  std::int64_t* unknown = nullptr;
  double known = 1;  // cannot overflow, and is exact wherever it matters
  for (std::int64_t& length : shape) {
    if (length >= 0) known *= static_cast<double>(length);
    else if (unknown == nullptr) unknown = &length;
    else fail(ErrorKind::Value, "shape must have at most one -1, but got {}", requested);
  }
  if (unknown != nullptr && known > 0)
    *unknown = static_cast<std::int64_t>(static_cast<double>(size) / known);
  const double total = unknown != nullptr ? known * static_cast<double>(*unknown) : known;
  if (total != static_cast<double>(size) || (unknown != nullptr && *unknown < 0)) {
    fail(ErrorKind::Value, "cannot reshape {} elements into shape {}", size, requested);
  }
  checkShape(shape);
  return shape;
}

Array reshapeInOrder(const Array& a, const Dims& requested, Order order, std::optional<bool> copy) {
  if (order == Order::K) fail(ErrorKind::Value, "order must be 'C', 'F' or 'A', but got 'K'");
  Dims shape = inferShape(requested, a.size());
  if (resolveOrderA(order, {{&a}}) == Order::F) {
    std::ranges::reverse(shape);
    return reverseAxes(reshapeInOrder(reverseAxes(a), shape, Order::C, copy));
  }
  if (copy == false && !reshapeView(a, shape))
    fail(ErrorKind::Value, "copy is false, but reshaping to {} requires a copy", requested);
  return copy == true ? reshape(copyOf(a), shape) : reshape(a, shape);
}

// Methods take `f(2, 3)` as well as `f([2, 3])`.
Argument unwrapVariadic(const Argument& variadic) {
  return variadic.value.items.size() == 1 ? Argument{variadic.value.items[0], variadic.name}
                                          : variadic;
}

Array reshapeMethod(const Array& self, const Argument& shape, Order order,
                    std::optional<bool> copy) {
  if (shape.value.items.empty()) fail(ErrorKind::Type, "the argument 'shape' is missing");
  return reshapeInOrder(self, unwrapVariadic(shape).dims(), order, copy);
}

Array flattenMethod(const Array& self, Order order) {
  return flatten(copyOf(viewInOrder(self, order)));
}

Array transpose(const Array& a, const std::optional<Dims>& axes) {
  if (!axes) return reverseAxes(a);
  if (axes->size() != a.ndim())
    fail(ErrorKind::Value, "axes must have length {}, but got {}", a.ndim(), *axes);
  return permuteAxes(a, normalizeAxes(*axes, a.ndim()));
}

Array transposeMethod(const Array& self, const Argument& axes) {
  if (axes.value.items.empty()) return reverseAxes(self);
  return transpose(self, Reader<std::optional<Dims>>::read(unwrapVariadic(axes)));
}

}  // namespace

Array ravel(const Array& a, Order order) { return flatten(contiguous(viewInOrder(a, order))); }

const Operator kReshape{
    "reshape(a, shape, order='C', *, copy=None)",
    reshapeInOrder,
    {.doc = "The same elements under a new shape, as a view where possible; one length may be -1.",
     .isPure = true}};
const Operator kReshapeMethod{
    "NDArray.reshape(self, *shape: Integers, order='C', copy=None)",
    reshapeMethod,
    {.doc = "The same elements under a new shape, as a view where possible; one length may be -1.",
     .role = Role::Method,
     .isPure = true}};
const Operator kRavel{"ravel(a, order='C')",
                      ravel,
                      {.doc = "The elements as a contiguous 1-d array, as a view where possible.",
                       .method = true,
                       .isPure = true}};
const Operator kFlatten{
    "NDArray.flatten(self, order='C')",
    flattenMethod,
    {.doc = "A 1-d copy of the elements.", .role = Role::Method, .isPure = true}};
const Operator kTranspose{
    "transpose(a, axes=None)",
    transpose,
    {.doc = "A view with the axes permuted, or by default reversed.", .aliases = "permute_dims"}};
const Operator kTransposeMethod{
    "NDArray.transpose(self, *axes: Integers | null)",
    transposeMethod,
    {.doc = "A view with the axes permuted, or by default reversed.", .role = Role::Method}};
const Operator kBroadcastTo{"broadcast_to(array, shape)",
                            broadcastTo,
                            {.doc = "A read-only view of the array, repeated to fill a shape."}};

}  // namespace numlane
