#include "core/views.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Each subarray is a JS object, so an excessive count throws before it exhausts memory.
constexpr std::int64_t kMaxSubarrays = 1 << 22;

enum class Sections : std::uint8_t { Equal, NearlyEqual };

std::vector<Array> reserveSubarrays(std::int64_t count) {
  if (count > kMaxSubarrays)
    fail(ErrorKind::Memory, "the number of subarrays must be at most {}, but got {}", kMaxSubarrays,
         count);
  std::vector<Array> subarrays;
  subarrays.reserve(static_cast<std::size_t>(count));
  return subarrays;
}

std::vector<Array> splitAt(const Array& ary, int axis,
                           const std::vector<std::int64_t>& indicesOrSections) {
  std::vector<Array> subarrays = reserveSubarrays(std::ssize(indicesOrSections) + 1);
  std::int64_t start = 0;
  for (const std::int64_t stop : indicesOrSections) {
    subarrays.push_back(sliceAxis(ary, axis, Slice{start, stop}.within(ary.shape(axis))));
    start = stop;
  }
  subarrays.push_back(sliceAxis(ary, axis, Slice{start}.within(ary.shape(axis))));
  return subarrays;
}

std::vector<Array> splitInto(const Array& ary, int axis, std::int64_t count, Sections sections) {
  if (count <= 0)
    fail(ErrorKind::Value, "indices_or_sections must be at least 1, but got {}", count);
  const std::int64_t shortLength = ary.shape(axis) / count;
  const std::int64_t longSectionCount = ary.shape(axis) % count;
  if (longSectionCount != 0 && sections == Sections::Equal) {
    fail(ErrorKind::Value,
         "axis length {} is not divisible by indices_or_sections = {}; array_split allows unequal "
         "sections",
         ary.shape(axis), count);
  }
  std::vector<Array> subarrays = reserveSubarrays(count);
  for (std::int64_t i = 0, start = 0; i < count; ++i) {
    const std::int64_t length = shortLength + (i < longSectionCount ? 1 : 0);
    subarrays.push_back(sliceAxis(ary, axis, {start, length}));
    start += length;
  }
  return subarrays;
}

template <Sections kSections>
std::vector<Array> split(const Array& ary, const Argument& indicesOrSections, std::int64_t axis) {
  // NumPy indexes the shape with the axis, so this is not an AxisError there.
  if (axis < -ary.ndim() || axis >= ary.ndim()) {
    fail(ErrorKind::Index, "axis {} is out of bounds for an array of {} dimensions", axis,
         ary.ndim());
  }
  const int splitAxis = normalizeAxis(axis, ary.ndim());
  if (!indicesOrSections.is(Value::Kind::Number) && indicesOrSections.array().ndim() > 0)
    return splitAt(ary, splitAxis, indicesOrSections.integers());
  return splitInto(ary, splitAxis, indicesOrSections.integer(), kSections);
}

template <int kAxis, int kMinDims>
std::vector<Array> splitAlong(const Array& ary, const Argument& indicesOrSections) {
  if (ary.ndim() < kMinDims)
    fail(ErrorKind::Value, "ary must have at least {} dimensions, but has shape {}", kMinDims,
         ary.shape());
  return split<Sections::Equal>(ary, indicesOrSections, std::min(kAxis, ary.ndim() - 1));
}

std::vector<Array> unstack(const Array& x, std::int64_t axis) {
  if (x.ndim() == 0) fail(ErrorKind::Value, "x must have at least 1 dimension, but is 0-d");
  const int splitAxis = normalizeAxis(axis, x.ndim());
  std::vector<Array> subarrays = reserveSubarrays(x.shape(splitAxis));
  for (std::int64_t i = 0; i < x.shape(splitAxis); ++i)
    subarrays.push_back(pickAxis(x, splitAxis, i));
  return subarrays;
}

// The subarrays of a 1-d array are scalars.
Value unstackValues(const Array& x, std::int64_t axis) {
  Value subarrays = unstack(x, axis);
  if (x.ndim() == 1) {
    for (Value& subarray : subarrays.items) subarray.kind = Value::Kind::Scalar;
  }
  return subarrays;
}

const Operator kUnstack{"unstack(x, *, axis=0)",
                        unstackValues,
                        {.doc = "The subarrays along an axis, as views.",
                         .returns = "x: Vector => number[]; NDArray[]"}};
const Operator kSplit{
    "split(ary, indices_or_sections: Integers, axis=0)",
    split<Sections::Equal>,
    {.doc = "Splits an array into views: that many equal sections, or at those indices."}};
const Operator kArraySplit{"array_split(ary, indices_or_sections: Integers, axis=0)",
                           split<Sections::NearlyEqual>,
                           {.doc = "As split, but the sections may differ in length by one."}};
const Operator kVsplit{"vsplit(ary, indices_or_sections: Integers)",
                       splitAlong<0, 2>,
                       {.doc = "Splits between rows (axis 0)."}};
const Operator kHsplit{"hsplit(ary, indices_or_sections: Integers)",
                       splitAlong<1, 1>,
                       {.doc = "Splits between columns (axis 1, or the only axis)."}};
const Operator kDsplit{"dsplit(ary, indices_or_sections: Integers)",
                       splitAlong<2, 3>,
                       {.doc = "Splits along the depth (axis 2)."}};

}  // namespace
}  // namespace numlane
