#include "index/resolve_index.h"

#include <algorithm>

#include "core/error.h"
#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"

namespace numlane {
namespace {

using Kind = IndexItem::Kind;

int countIndexedAxes(const IndexItem& item) {
  if (item.kind == Kind::Mask) return item.array->ndim();
  return item.kind == Kind::NewAxis || item.kind == Kind::Ellipsis ? 0 : 1;
}

[[noreturn]] void throwTooManyDims() {
  fail(ErrorKind::Index, "the indexed result would exceed the maximum of {} dimensions", kMaxDims);
}

// The number of axes that '...' stands for.
int countUnindexed(const Array& array, std::span<const IndexItem> items) {
  int ellipses = 0;
  int indexed = 0;
  int kept = 0;
  for (const IndexItem& item : items) {
    ellipses += item.kind == Kind::Ellipsis ? 1 : 0;
    kept += item.kind == Kind::Slice || item.kind == Kind::NewAxis ? 1 : 0;
    indexed += countIndexedAxes(item);
  }
  if (ellipses > 1)
    fail(ErrorKind::Index, "index must contain at most one '...', but has {}", ellipses);
  if (indexed > array.ndim())
    fail(ErrorKind::Index, "too many indices: the array has shape {}, but {} axes were indexed",
         array.shape(), indexed);
  if (array.ndim() - indexed + kept > kMaxDims) throwTooManyDims();
  return array.ndim() - indexed;
}

// The axes of `array` that a mask covers, from `first` on.
Array viewMaskedAxes(const Array& array, const Array& mask, int first) {
  Array axes = array.viewWithoutAxes();
  for (int i = 0; i < mask.ndim(); ++i) {
    // NumPy lets an empty axis of a mask stand for any length.
    if (mask.shape(i) != array.shape(first + i) && mask.shape(i) != 0) {
      fail(ErrorKind::Index, "mask must have length {} along axis {}, but has length {}",
           array.shape(first + i), first + i, mask.shape(i));
    }
    axes.appendAxis(mask.shape(i), array.stride(first + i));
  }
  return axes;
}

Selection selectMasked(const Array& subspace, const Array& axes, const Array& mask, int position) {
  if (axes.ndim() == 1) return selectByMask(subspace, mask, axes.stride(0), position);
  if (const std::optional<Array> flat = reshapeView(axes, {axes.size()}))
    return selectByMask(subspace, mask, flat->stride(0), position);
  const Array all = computeElementOffsets(axes);
  return selectByOffsets(
      subspace, gather(selectByMask(all.viewWithoutAxes(), mask, sizeof(Offset), 0)), position);
}

void broadcastIndexShape(Dims& shape, const Dims& other) {
  try {
    broadcastInto(shape, other);
  } catch (const Error& error) {
    fail(ErrorKind::Index, "the index arrays' {}", error.message);
  }
}

// Sums the offsets of several separately resolved index arrays.
Selection combineSelections(const std::vector<Selection>& parts) {
  Dims shape;
  std::vector<const Array*> layouts;
  for (const Selection& part : parts) {
    broadcastIndexShape(shape, part.indexShape);
    if (part.kind == Selection::Kind::Indices) layouts.push_back(&part.selector);
  }
  const Array sum = emptyResult(shape, kOffsetDType, layouts);
  // As in NumPy, indices that broadcast to an empty shape are not checked.
  if (sum.size() != 0) {
    const Array first = parts[0].offsets();
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const Array next = parts[i].offsets();
      iterate(makeAddOffsetsLoop(), {{i == 1 ? &first : &sum, &next, &sum}});
    }
  }
  return selectByOffsets(parts[0].subspace, sum, parts[0].position);
}

// The position of the index arrays' axes in the result: that of the indexed axes if they are
// adjacent, and otherwise 0. Integers count as index arrays here.
int findIndexPosition(std::span<const IndexItem> items, int unindexed) {
  int position = 0;
  bool started = false;
  bool ended = false;
  for (const IndexItem& item : items) {
    if (item.kind == Kind::Integer || item.isIndexArray()) {
      if (ended) return 0;
      started = true;
    } else if (started) {
      ended = true;
    } else {
      position += item.kind == Kind::Ellipsis ? unindexed : 1;
    }
  }
  return position;
}

}  // namespace

bool hasIndexArrays(std::span<const IndexItem> items) {
  return std::ranges::any_of(items, &IndexItem::isIndexArray);
}

Array applyBasicIndex(const Array& array, std::span<const IndexItem> items) {
  const int unindexed = countUnindexed(array, items);
  Array view = array.viewWithoutAxes();
  int axis = 0;
  const auto keepAxesUpTo = [&](int end) {
    for (; axis < end; ++axis) view.appendAxis(array.shape(axis), array.stride(axis));
  };
  for (const IndexItem& item : items) {
    if (item.kind == Kind::NewAxis) {
      view.appendAxis(1, 0);
    } else if (item.kind == Kind::Ellipsis) {
      keepAxesUpTo(axis + unindexed);
    } else if (item.kind == Kind::Integer) {
      view.advance(normalizeIndex(item.integer, array.shape(axis), axis) * array.stride(axis));
    } else if (item.kind == Kind::Slice) {
      view.appendAxis(array.shape(axis), array.stride(axis));
      narrowAxis(view, view.ndim() - 1, item.slice.within(array.shape(axis)));
    }
    axis += countIndexedAxes(item);
  }
  keepAxesUpTo(array.ndim());
  return view;
}

Selection resolveIndex(const Array& array, std::span<const IndexItem> items) {
  const Array subspace = applyBasicIndex(array, items);
  const auto arrayCount = std::ranges::count_if(items, &IndexItem::isIndexArray);
  if (arrayCount == 0) return selectByOffsets(subspace, scalarOf(Offset{0}), 0);

  const int unindexed = countUnindexed(array, items);
  const int position = findIndexPosition(items, unindexed);
  std::vector<Selection> parts;
  int axis = 0;
  for (const IndexItem& item : items) {
    if (item.isIndexArray()) {
      const Array& indexArray = *item.array;
      const bool isMask = item.kind == Kind::Mask;
      if (subspace.ndim() + (isMask ? 1 : indexArray.ndim()) > kMaxDims) throwTooManyDims();
      const auto resolveItem = [&] {
        if (isMask)
          return selectMasked(subspace, viewMaskedAxes(array, indexArray, axis), indexArray,
                              position);
        return selectByIndices(subspace, indexArray, {array.shape(axis), array.stride(axis), axis},
                               position);
      };
      if (arrayCount == 1) return resolveItem();
      parts.reserve(static_cast<std::size_t>(arrayCount));
      parts.push_back(resolveItem());
    }
    axis += item.kind == Kind::Ellipsis ? unindexed : countIndexedAxes(item);
  }
  return combineSelections(parts);
}

Selection selectAlongAxis(const Array& array, const Array& indices, int axis, IndexMode mode) {
  const Array subspace = array.viewWithoutAxes();
  const IndexedAxis indexedAxis{array.shape(axis), array.stride(axis), axis, mode};
  if (array.ndim() == 1) return selectByIndices(subspace, indices, indexedAxis, 0);
  Array slices = array.view();
  slices.setAxis(axis, 1, 0);
  Dims shape = slices.shape();
  broadcastIndexShape(shape, indices.shape());
  if (checkShape(shape) == 0)
    return selectByOffsets(subspace, Array::empty(shape, kOffsetDType), 0);
  const Array starts = computeElementOffsets(slices);
  const Array steps = computeIndexOffsets(indices, indexedAxis);
  const bool inPlace = indices.isCContiguous() && indices.shape() == shape;
  const Array sum = inPlace ? steps : emptyResult(shape, kOffsetDType, {{&indices}});
  iterate(makeAddOffsetsLoop(), {{&steps, &starts, &sum}});
  return selectByOffsets(subspace, sum, 0);
}

}  // namespace numlane
