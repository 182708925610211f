#include "ops/manipulation/concatenate.h"

#include <algorithm>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/transpose.h"
#include "ops/manipulation/axes.h"
#include "ops/manipulation/copyto.h"
#include "registry/lists.h"
#include "registry/operator.h"
#include "ufunc/ufunc.h"

namespace numlane {
namespace {

using Parts = std::span<const Array>;

std::vector<const Array*> collectPointers(Parts parts) {
  std::vector<const Array*> pointers(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) pointers[i] = &parts[i];
  return pointers;
}

// The dtype of the result, once every part is known to cast to it.
DType resolveJoinedDType(Parts parts, const JoinOptions& options) {
  if (parts.empty()) fail(ErrorKind::Value, "arrays must not be empty");
  if (options.out != nullptr && options.dtype)
    fail(ErrorKind::Type, "out and dtype are mutually exclusive, but got out and dtype {}",
         *options.dtype);
  DType dtype = parts[0].dtype();
  if (options.out != nullptr) dtype = options.out->dtype();
  else if (options.dtype) dtype = *options.dtype;
  else if (std::ranges::all_of(
               parts, [&](const Array& part) { return part.dtype() == dtype && !isWeak(part); }))
    return dtype;
  else dtype = resultType(collectPointers(parts));
  for (const Array& part : parts) requireStorable(part, dtype, options.casting, "an input");
  return dtype;
}

Dims computeJoinedShape(Parts parts, int axis) {
  Dims shape = parts[0].shape();
  for (const Array& part : parts.subspan(1)) {
    bool matches = part.ndim() == shape.size();
    for (int i = 0; matches && i < shape.size(); ++i)
      matches = i == axis || part.shape(i) == shape[i];
    if (!matches) {
      fail(ErrorKind::Value,
           "arrays must have equal shapes except along axis {}, but got {} and {}", axis,
           parts[0].shape(), part.shape());
    }
    shape[axis] += part.shape(axis);
  }
  return shape;
}

// Joins a few columns, such as x, y and z or the planes of an image, in one pass.
bool joinChannels(const Array& result, Parts parts, int axis) {
  const std::int64_t width = parts[0].shape(axis) * result.stride(axis);
  if (parts.size() > kMaxChannels || width > 8 || result.size() == 0 || result.isSpec() ||
      !std::has_single_bit(static_cast<unsigned>(width)) || !result.isCContiguous())
    return false;
  std::array<const std::byte*, kMaxChannels> planes{};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Array& part = parts[i];
    if (part.dtype() != result.dtype() || part.size() != parts[0].size() || !part.isCContiguous())
      return false;
    planes[i] = part.data();
  }
  return interleave(result.mutableData(), {planes.data(), parts.size()},
                    static_cast<std::size_t>(parts[0].size() * result.itemSize() / width),
                    static_cast<std::size_t>(width));
}

void copyParts(const Array& result, Parts parts, int axis) {
  Array window = result.view();
  for (const Array& part : parts) {
    window.setAxis(axis, part.shape(axis), result.stride(axis));
    copyInto(window, part);
    window.advance(part.shape(axis) * result.stride(axis));
  }
}

Array join(Parts parts, std::int64_t givenAxis, DType dtype, const Array* out) {
  if (parts[0].ndim() == 0)
    fail(ErrorKind::Value,
         "arrays must have at least 1 dimension, but the first is 0-d; use np.stack");
  const int axis = normalizeAxis(givenAxis, parts[0].ndim());
  const Dims shape = computeJoinedShape(parts, axis);
  if (out != nullptr) {
    requireOutShape(out, shape);
    if (std::ranges::any_of(parts, [&](const Array& part) { return mayOverlap(*out, part); })) {
      copyInto(*out, join(parts, axis, dtype, nullptr));
    } else {
      // Fetching borrowed inputs can fail, and must do so before anything is written.
      for (const Array& part : parts) {
        if (!InferenceScope::active()) static_cast<void>(part.data());
      }
      copyParts(*out, parts, axis);
    }
    return *out;
  }
  Array result = std::ranges::all_of(parts, &Array::isCContiguous)
                     ? Array::empty(shape, dtype)
                     : emptyResult(shape, dtype, collectPointers(parts));
  if (axis == 0 || !joinChannels(result, parts, axis)) copyParts(result, parts, axis);
  return result;
}

// Changes the shapes and strides of `parts` in place, which saves copying them.
Array stackInPlace(std::span<Array> parts, std::int64_t axis, const JoinOptions& options) {
  convertWholeLists(parts);
  makeScalarsStrong(parts);
  const DType dtype = resolveJoinedDType(parts, options);
  for (const Array& part : parts) {
    if (part.shape() != parts[0].shape()) {
      fail(ErrorKind::Value, "arrays must have equal shapes, but got {} and {}", parts[0].shape(),
           part.shape());
    }
  }
  const int newAxis = normalizeAxis(axis, parts[0].ndim() + 1);
  for (Array& part : parts) addUnitAxis(part, newAxis);
  return join(parts, newAxis, dtype, options.out);
}

Array joinFlattened(std::span<Array> parts, const JoinOptions& options) {
  const DType dtype = resolveJoinedDType(parts, options);
  for (Array& part : parts) {
    if (part.ndim() == 0) addUnitAxis(part, 0);
    if (part.ndim() > 1) part = flatten(part);
  }
  return join(parts, 0, dtype, options.out);
}

const Array* getOutArray(const std::optional<Destination>& out) {
  return out ? &out->array : nullptr;
}

Value concatenateOperator(std::vector<Array> arrays, std::optional<std::int64_t> axis,
                          std::optional<Destination> out, std::optional<DType> dtype,
                          Casting casting) {
  convertWholeLists(arrays);
  const JoinOptions options{getOutArray(out), dtype, casting};
  return makeOperandRef(axis ? concatenate(arrays, *axis, options)
                             : joinFlattened(arrays, options));
}

Value stackOperator(std::vector<Array> arrays, std::int64_t axis, std::optional<Destination> out,
                    std::optional<DType> dtype, Casting casting) {
  return makeOperandRef(stackInPlace(arrays, axis, {getOutArray(out), dtype, casting}));
}

Array joinWithMinDims(std::span<Array> parts, int ndim, int axis, const JoinOptions& options) {
  convertWholeLists(parts);
  makeScalarsStrong(parts);
  for (Array& part : parts) expandToMinDims(part, ndim);
  return concatenate(parts, axis, options);
}

Array hstack(std::vector<Array> tup, std::optional<DType> dtype, Casting casting) {
  return joinWithMinDims(tup, 1, !tup.empty() && tup[0].ndim() > 1 ? 1 : 0,
                         {nullptr, dtype, casting});
}

Array vstack(std::vector<Array> tup, std::optional<DType> dtype, Casting casting) {
  return joinWithMinDims(tup, 2, 0, {nullptr, dtype, casting});
}

Array dstack(std::vector<Array> tup) { return joinWithMinDims(tup, 3, 2, {}); }

Array columnStack(std::vector<Array> tup) {
  for (Array& part : tup) {
    if (part.ndim() == 1) addUnitAxis(part, 1);
  }
  return joinWithMinDims(tup, 2, 1, {});
}

Array append(const Array& arr, const Array& values, std::optional<std::int64_t> axis) {
  std::array parts{arr, values};
  convertWholeLists(parts);
  makeScalarsStrong(parts);
  return axis ? concatenate(parts, *axis) : joinFlattened(parts, {});
}

const Operator kConcatenate{
    "concatenate(arrays, axis: Integer | null=0, out=None, *, dtype=None, casting='same_kind')",
    concatenateOperator,
    {.doc = "Joins arrays along an existing axis, or flattened if the axis is null.",
     .aliases = "concat",
     .isPure = true}};
const Operator kStack{"stack(arrays, axis=0, out=None, *, dtype=None, casting='same_kind')",
                      stackOperator,
                      {.doc = "Joins arrays of one shape along a new axis.", .isPure = true}};
const Operator kHstack{
    "hstack(tup, *, dtype=None, casting='same_kind')",
    hstack,
    {.doc = "Joins arrays side by side: along axis 1, or their only axis.", .isPure = true}};
const Operator kVstack{
    "vstack(tup, *, dtype=None, casting='same_kind')",
    vstack,
    {.doc = "Joins arrays along axis 0, with 1-d arrays as rows.", .isPure = true}};
const Operator kDstack{
    "dstack(tup)",
    dstack,
    {.doc = "Joins arrays along axis 2, as the channels of an image.", .isPure = true}};
const Operator kColumnStack{
    "column_stack(tup)",
    columnStack,
    {.doc = "Joins arrays along axis 1, with 1-d arrays as columns.", .isPure = true}};
const Operator kAppend{
    "append(arr, values, axis=None)",
    append,
    {.doc = "A new array with values added at the end; with no axis, both are flattened.",
     .isPure = true}};

}  // namespace

Array concatenate(Parts parts, std::int64_t axis, const JoinOptions& options) {
  return join(parts, axis, resolveJoinedDType(parts, options), options.out);
}

Array stack(Parts parts, std::int64_t axis, const JoinOptions& options) {
  std::vector<Array> copies(parts.begin(), parts.end());
  return stackInPlace(copies, axis, options);
}

}  // namespace numlane
