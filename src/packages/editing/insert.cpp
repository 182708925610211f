// Copies with slices added or removed, and views without leading and trailing zeros.
#include <algorithm>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "index/index_items.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/creation/arange.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/take.h"
#include "registry/integers.h"
#include "registry/lists.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// An array and the axis that is edited.
struct EditedAxis {
  EditedAxis(const Array& source, std::optional<std::int64_t> givenAxis)
      : array(givenAxis ? source.view() : flatten(source)),
        axis(normalizeAxis(givenAxis.value_or(0), array.ndim())),
        length(array.shape(axis)),
        order(resolveOrderA(Order::A, {{&array}})) {}

  [[nodiscard]] Dims shapeWith(std::int64_t newLength) const {
    Dims shape = array.shape();
    shape[axis] = newLength;
    return shape;
  }

  // A copy in which `removed` slices from `start` are replaced by `added` uninitialized ones.
  [[nodiscard]] Array splice(std::int64_t start, std::int64_t removed, std::int64_t added) const {
    Array result = Array::empty(shapeWith(length - removed + added), array.dtype(), order);
    const std::int64_t tailLength = length - start - removed;
    copyInto(sliceAxis(result, axis, {0, start}), sliceAxis(array, axis, {0, start}));
    copyInto(sliceAxis(result, axis, {start + added, tailLength}),
             sliceAxis(array, axis, {start + removed, tailLength}));
    return result;
  }

  Array array;
  int axis;
  std::int64_t length;
  Order order;
};

// For np.slice(...) or a string such as "1::2".
std::optional<Range> readSlice(const Argument& obj, std::int64_t length) {
  if (!obj.is(Value::Kind::Slice) && !obj.is(Value::Kind::String)) return std::nullopt;
  const auto items = readIndex({&obj.value, 1});
  if (items.size() != 1 || items[0].kind != IndexItem::Kind::Slice)
    obj.throwTypeError("one slice, or indices");
  return items[0].slice.within(length);
}

// As contiguous int64, even during inference.
Array readInsertionIndices(const Argument& obj, std::int64_t length) {
  const InferenceScope needsValues(false);
  if (const std::optional<Range> range = readSlice(obj, length)) {
    return convert(
        makeRamp(static_cast<double>(range->start), static_cast<double>(range->step), range->count),
        DType::Int64);
  }
  const bool isMask = obj.array().dtype() == DType::Bool;
  if (obj.array().ndim() > 1 || (isMask && obj.array().ndim() == 0))
    fail(ErrorKind::Value, "obj must be an index or 1-d, but got {}", obj.value);
  return isMask ? flatnonzero(obj.array()) : convert(obj.integerArray(), DType::Int64, Order::C);
}

// An insertion index may also equal the axis length.
std::int64_t normalizeInsertionIndex(std::int64_t index, const EditedAxis& edited) {
  return index == edited.length ? index : normalizeIndex(index, edited.length, edited.axis);
}

Array insertAt(const EditedAxis& edited, std::int64_t index, bool isScalar, const Array& values) {
  const std::int64_t start = normalizeInsertionIndex(index, edited);
  requireFit(values, edited.array.dtype());
  Array slices = withAtLeastDims(values, edited.array.ndim());
  if (isScalar && edited.axis != 0) slices = moveAxis(slices, 0, edited.axis);
  const std::int64_t count = slices.shape(edited.axis);
  Array result = edited.splice(start, 0, count);
  assign(sliceAxis(result, edited.axis, {start, count}), slices);
  return result;
}

// For each slice of the result, where it is in the array followed by the new values.
Array computeMergeOrder(const EditedAxis& edited, const Array& insertionIndices) {
  const InferenceScope needsValues(false);
  const std::span indexValues(insertionIndices.data<std::int64_t>(),
                              static_cast<std::size_t>(insertionIndices.size()));
  Array order = Array::empty({edited.length + insertionIndices.size()}, DType::Int32);
  auto* sources = order.mutableData<std::int32_t>();
  // A counting sort: first the count for each insertion index, and then its next output position.
  const Array counters = filled({edited.length + 1}, DType::Int32, 0);
  auto* next = counters.mutableData<std::int32_t>();
  for (const std::int64_t index : indexValues) ++next[normalizeInsertionIndex(index, edited)];
  const auto length = static_cast<std::int32_t>(edited.length);
  std::int32_t position = 0;
  for (std::int32_t old = 0; old < length; ++old) {
    position += std::exchange(next[old], position);
    sources[position++] = old;
  }
  next[length] = position;
  std::int32_t added = length;
  for (const std::int64_t index : indexValues)
    sources[next[normalizeInsertionIndex(index, edited)]++] = added++;
  return order;
}

Array insert(const Array& arr, const Argument& obj, const Array& values,
             std::optional<std::int64_t> axis) {
  std::array parts{arr, values};
  convertWholeLists(parts);
  const EditedAxis edited(parts[0], axis);
  if (obj.is(Value::Kind::Number)) return insertAt(edited, obj.integer(), true, values);
  const Array insertionIndices = readInsertionIndices(obj, edited.length);
  if (insertionIndices.size() == 1)
    return insertAt(edited, firstAs<std::int64_t>(insertionIndices), insertionIndices.ndim() == 0,
                    values);
  const Array order = computeMergeOrder(edited, insertionIndices);
  const Array joined = edited.splice(edited.length, 0, insertionIndices.size());
  assign(sliceAxis(joined, edited.axis, {edited.length, insertionIndices.size()}), values);
  return convert(take(joined, order, edited.axis), edited.array.dtype(), edited.order);
}

// True for each slice that stays. This needs values even during inference.
Array makeKeepMask(const EditedAxis& edited, const Argument& obj,
                   const std::optional<Range>& range) {
  const InferenceScope needsValues(false);
  Array kept = filled({edited.length}, DType::Bool, 1);
  auto* flags = kept.mutableData<std::uint8_t>();
  if (range) {
    fillWithFirst(sliceAxis(kept, 0, *range), scalarOf(false));
  } else if (obj.array().dtype() == DType::Bool) {
    if (obj.array().shape() != kept.shape()) {
      fail(ErrorKind::Value, "obj as a mask must have shape {}, but has shape {}", kept.shape(),
           obj.array().shape());
    }
    const Array mask = contiguous(obj.array());
    const auto* removed = mask.data<std::uint8_t>();
    for (std::size_t i = 0, count = mask.size(); i < count; ++i) flags[i] = removed[i] == 0 ? 1 : 0;
  } else {
    if (isComplex(obj.array().dtype()))
      fail(ErrorKind::Index, "obj must be integers, a mask or a slice, but got {}", obj.value);
    const Array indices = convert(convertWholeFloats(obj.array(), obj.name, ErrorKind::Index),
                                  DType::Int64, Order::C);
    for (const std::int64_t index :
         std::span(indices.data<std::int64_t>(), static_cast<std::size_t>(indices.size())))
      flags[normalizeIndex(index, edited.length, edited.axis)] = 0;
  }
  return kept;
}

Array deleteSlices(const Array& arr, const Argument& obj, std::optional<std::int64_t> axis) {
  const EditedAxis edited(arr, axis);
  const std::optional<Range> range = readSlice(obj, edited.length);
  if (range && range->step == 1) return edited.splice(range->start, range->count, 0);
  if (!range && obj.array().size() == 1 && isInteger(dtypePreferringIntegers(obj.array()))) {
    const std::int64_t index =
        normalizeIndex(obj.array().ndim() == 0 ? obj.integer() : firstAs<std::int64_t>(obj.array()),
                       edited.length, edited.axis);
    return edited.splice(index, 1, 0);
  }
  return compress(makeKeepMask(edited, obj, range), edited.array, edited.axis);
}

// The smallest range along an axis that holds every true item of a contiguous mask.
Range findNonzeroRange(const Array& mask, int axis) {
  const auto* items = mask.data<std::uint8_t>();
  const auto size = static_cast<std::size_t>(mask.size());
  if (size == 0) return {0, 0};
  std::size_t inner = 1;
  for (int i = axis + 1; i < mask.ndim(); ++i) inner *= static_cast<std::size_t>(mask.shape(i));
  const std::size_t block = inner * static_cast<std::size_t>(mask.shape(axis));
  std::size_t first = block;
  std::size_t end = 0;
  for (const auto* row = items; row != items + size; row += block) {
    std::size_t low = 0;
    while (low < first && row[low] == 0) ++low;
    first = low;
    std::size_t high = block;
    while (high > end && row[high - 1] == 0) --high;
    end = high;
  }
  if (end == 0) return {0, 0};
  const auto start = static_cast<std::int64_t>(first / inner);
  return {start, static_cast<std::int64_t>((end - 1) / inner) + 1 - start};
}

Array trimZeros(const Array& filt, std::string_view trim, const std::optional<Dims>& axis) {
  const bool front = trim.find_first_of("fF") != std::string_view::npos;
  const bool back = trim.find_first_of("bB") != std::string_view::npos;
  if (trim.empty() || trim.size() != (front ? 1U : 0U) + (back ? 1U : 0U))
    fail(ErrorKind::Value, "trim must be 'f', 'b' or 'fb', but got '{}'", trim);
  const Dims axes = axis ? normalizeAxes(*axis, filt.ndim()) : Dims();
  const Array mask = convert(filt, DType::Bool, Order::C);
  Array view = filt.view();
  for (int i = 0; i < filt.ndim(); ++i) {
    if (axis && std::ranges::find(axes, i) == axes.end()) continue;
    Range kept = findNonzeroRange(mask, i);
    if (kept.count > 0 && !front) kept = {0, kept.start + kept.count};
    if (kept.count > 0 && !back) kept.count = filt.shape(i) - kept.start;
    view = sliceAxis(view, i, kept);
  }
  return view;
}

const Operator kInsert{
    "insert(arr, obj: Index, values, axis=None)",
    insert,
    {.doc =
         "A copy with values inserted before some indices; with no axis, the array is flattened."}};
const Operator kDelete{
    "delete(arr, obj: Index, axis=None)",
    deleteSlices,
    {.doc = "A copy without the slices at some indices; with no axis, the array is flattened."}};
const Operator kTrimZeros{
    "trim_zeros(filt, trim='fb', axis=None)",
    trimZeros,
    {.doc = "A view without the zeros at the front, at the back, or at both."}};

}  // namespace
}  // namespace numlane
