// Arrays made of copies of another's elements.
#include <algorithm>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "kernels/strided_copy.h"
#include "ops/indexing/take.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Clamps `count` so that the product cannot overflow but still exceeds kMaxElements.
std::int64_t getRepeatedLength(std::int64_t length, std::int64_t count, const char* name) {
  if (count < 0 && length != 0)
    fail(ErrorKind::Value, "{} must be non-negative, but got {}", name, count);
  return length * std::clamp<std::int64_t>(count, 0, kMaxElements + 1);
}

Array tile(const Array& a, const Dims& reps) {
  const int ndim = std::max(a.ndim(), reps.size());
  const auto getAlignedDim = [&](const Dims& dims, int axis) {
    const int alignedAxis = axis - (ndim - dims.size());
    return alignedAxis < 0 ? 1 : dims[alignedAxis];
  };
  Dims shape;
  for (int axis = 0; axis < ndim; ++axis)
    shape.push_back(
        getRepeatedLength(getAlignedDim(a.shape(), axis), getAlignedDim(reps, axis), "reps"));
  Array result = Array::empty(shape, a.dtype());
  if (result.isSpec() || result.size() == 0) return result;
  CopyPlan plan(a.itemSize());
  for (int axis = 0; axis < ndim; ++axis) {
    const std::int64_t length = getAlignedDim(a.shape(), axis);
    plan.addAxis(getAlignedDim(reps, axis), length * result.stride(axis), 0);
    plan.addAxis(length, result.stride(axis), broadcastStride(a, axis, ndim));
  }
  plan.run(result.mutableData(), a.data());
  return result;
}

Array repeatUniformly(const Array& a, std::int64_t count, int axis) {
  Dims shape = a.shape();
  shape[axis] = getRepeatedLength(shape[axis], count, "repeats");
  Array result = Array::empty(shape, a.dtype());
  if (result.isSpec() || result.size() == 0) return result;
  CopyPlan plan(a.itemSize());
  for (int i = 0; i < a.ndim(); ++i) {
    plan.addAxis(a.shape(i), result.stride(i) * (i == axis ? count : 1), a.stride(i));
    if (i == axis) plan.addAxis(count, result.stride(i), 0);
  }
  plan.run(result.mutableData(), a.data());
  return result;
}

// Each position as many times as its count. This needs values even during inference.
Array repeatPositions(const Array& repeats) {
  const InferenceScope needsValues(false);
  const Array counts = convert(repeats, DType::Int64, Order::C);
  const std::span countValues(counts.data<std::int64_t>(), static_cast<std::size_t>(counts.size()));
  std::int64_t total = 0;
  for (const std::int64_t count : countValues) total += getRepeatedLength(1, count, "repeats");
  // Always writing kMinWriteCount items avoids a mispredicted branch on short runs.
  constexpr std::size_t kMinWriteCount = 4;
  checkShape({total});
  const Array positions =
      Array::empty({total + static_cast<std::int64_t>(kMinWriteCount)}, DType::Int32);
  auto* out = positions.mutableData<std::int32_t>();
  std::int32_t position = 0;
  for (const std::int64_t count : countValues) {
    std::fill_n(out, kMinWriteCount, position);
    for (std::size_t i = kMinWriteCount; i < static_cast<std::size_t>(count); ++i)
      out[i] = position;
    out += count;
    ++position;
  }
  return sliceAxis(positions, 0, {0, total});
}

Array repeat(const Array& a, const Argument& repeats, std::optional<std::int64_t> axis) {
  if (a.ndim() == 0 || (!axis && a.ndim() > 1)) return repeat(flatten(a), repeats, axis);
  const int repeatAxis = normalizeAxis(axis.value_or(0), a.ndim());
  if (repeats.is(Value::Kind::Number)) return repeatUniformly(a, repeats.integer(), repeatAxis);
  const Array counts = repeats.integerArray(true);
  if (counts.ndim() > 1 || (counts.size() != 1 && counts.size() != a.shape(repeatAxis))) {
    fail(ErrorKind::Value, "repeats must be a scalar or have length {}, but has shape {}",
         a.shape(repeatAxis), counts.shape());
  }
  if (counts.size() == 1) return repeatUniformly(a, firstAs<std::int64_t>(counts), repeatAxis);
  return take(a, repeatPositions(counts), repeatAxis);
}

Array resize(const Array& a, const Dims& shape) {
  if (a.size() == 0) return filled(shape, a.dtype(), 0);
  Array result = Array::empty(shape, a.dtype());
  if (result.isSpec() || result.size() == 0) return result;
  const Range period{0, std::min(a.size(), result.size())};
  copyInto(sliceAxis(flatten(result), 0, period), sliceAxis(flatten(a), 0, period));
  repeatBytes(result.mutableData(), static_cast<std::size_t>(period.count * a.itemSize()),
              static_cast<std::size_t>(result.size() * a.itemSize()));
  return result;
}

const Operator kTile{
    "tile(A, reps)",
    tile,
    {.doc = "The whole array, repeated a number of times along each axis.", .isPure = true}};
const Operator kRepeat{
    "repeat(a, repeats: Integers, axis=None)",
    repeat,
    {.doc = "Each element, repeated a number of times; with no axis, the array is flattened.",
     .method = true,
     .isPure = true}};
const Operator kResize{
    "resize(a, new_shape)",
    resize,
    {.doc = "A new array of any shape, filled with the elements over and over."}};

}  // namespace
}  // namespace numlane
