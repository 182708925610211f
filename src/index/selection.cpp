#include "index/selection.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"
#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "iter/strided_iterator.h"
#include "kernels/count_true.h"
#include "kernels/gather.h"

namespace numlane {
namespace {

using Kind = Selection::Kind;

constexpr std::size_t kTileOffsets = 1024;

// Yields a selection's offsets a tile at a time. `selector` must be contiguous.
class OffsetTiles {
 public:
  OffsetTiles(const Selection& selection, const Array& selector)
      : selection_(selection),
        indexData_(selector.data()),
        size_(static_cast<std::size_t>(selector.size())) {}

  // Empty at the end.
  std::span<const Offset> next() {
    std::size_t count = 0;
    while (position_ < size_ && count < kTileOffsets) {
      const std::size_t chunkSize = std::min(size_ - position_, kTileOffsets);
      const std::size_t first = std::exchange(position_, position_ + chunkSize);
      if (selection_.kind == Kind::Mask) {
        count += maskToOffsets(&tile_[count], reinterpret_cast<const std::uint8_t*>(indexData_),
                               first, chunkSize, selection_.axis.stride);
        continue;
      }
      const DType dtype = selection_.selector.dtype();
      const std::byte* items = indexData_ + first * itemSize(dtype);
      if (selection_.kind == Kind::Offsets)
        return {reinterpret_cast<const Offset*>(items), chunkSize};
      indicesToOffsets(tile_.data(), items, dtype, chunkSize, selection_.axis);
      return {tile_.data(), chunkSize};
    }
    return {tile_.data(), count};
  }

 private:
  const Selection& selection_;
  const std::byte* indexData_;
  std::size_t size_;
  std::size_t position_ = 0;
  std::array<Offset, 2 * kTileOffsets + kOffsetPadding> tile_;
};

void checkIndices(const Selection& selection) {
  if (selection.kind != Kind::Indices || selection.selector.isSpec()) return;
  const InferenceScope hasValues(false);
  const Array selector = contiguous(selection.selector);
  for (OffsetTiles tiles(selection, selector); !tiles.next().empty();) {
  }
}

std::byte* getBasePointer(const Array& subspace, Direction direction) {
  return direction == Direction::Scatter ? subspace.mutableData()
                                         : const_cast<std::byte*>(subspace.data());
}

// Copies between the selected elements and `dense`, an array of the selection's shape.
class Transfer {
 public:
  Transfer(const Selection& selection, const Array& dense, std::int64_t step, Direction direction)
      : subspace_(selection.subspace),
        axes_(coalesceSubspace(selection, dense)),
        direction_(direction),
        step_(static_cast<std::ptrdiff_t>(step)),
        bytes_(dense.itemSize()),
        dense_(const_cast<std::byte*>(dense.data())) {
    if (axes_.strides[0][0] == dense.itemSize() && axes_.strides[1][0] == dense.itemSize())
      bytes_ *= axes_.extents[lineAxis_++];
    move_ = selectBlockMover(direction, bytes_);
    const Buffer& buffer = *subspace_.buffer();
    accessesExternal_ = lineAxis_ == axes_.ndim && buffer.end() - buffer.first() <= kMaxElements &&
                        buffer.prefersRandomAccess(selection.indexShape.product());
  }

  void run(std::span<const Offset> offsets) {
    if (accessesExternal_) transferExternal(offsets);
    else if (lineAxis_ == axes_.ndim)
      move_(dense_, step_, base(), offsets.data(), offsets.size(), bytes_);
    else if (prefersLines(offsets.size())) moveLines(offsets);
    else moveAcrossLines(offsets);
    dense_ += static_cast<std::ptrdiff_t>(offsets.size() * static_cast<std::size_t>(step_));
  }

 private:
  static CoalescedAxes coalesceSubspace(const Selection& selection, const Array& dense) {
    const Array& subspace = selection.subspace;
    Array denseSubspace = dense.viewWithoutAxes();
    for (int axis = 0; axis < subspace.ndim(); ++axis) {
      const int skipped = axis < selection.position ? 0 : selection.indexShape.size();
      denseSubspace.appendAxis(subspace.shape(axis), dense.stride(axis + skipped));
    }
    return {subspace.shape(),
            {{&subspace, &denseSubspace}},
            memoryOrder({{&subspace}}, subspace.ndim())};
  }

  [[nodiscard]] std::byte* base() const { return getBasePointer(subspace_, direction_); }

  // The inner loop should be long, and should stay within cache lines if it can.
  [[nodiscard]] bool prefersLines(std::size_t offsetCount) const {
    return axes_.extents[lineAxis_] >= 8 &&
           (offsetCount < 8 || hasSmallStride(0) || hasSmallStride(1));
  }

  [[nodiscard]] bool hasSmallStride(int side) const {
    return std::abs(std::int64_t{axes_.strides[side][lineAxis_]}) <= 32;
  }

  void transferExternal(std::span<const Offset> offsets) const {
    std::byte* dense = dense_;
    const auto bytes = static_cast<std::int64_t>(bytes_);
    for (const Offset offset : offsets) {
      if (direction_ == Direction::Gather)
        subspace_.buffer()->read(subspace_.offset() + offset, bytes, dense);
      else subspace_.buffer()->write(subspace_.offset() + offset, bytes, dense);
      dense += step_;
    }
  }

  void moveAcrossLines(std::span<const Offset> offsets) const {
    StridedIterator iterator(axes_, lineAxis_, {base(), dense_});
    do {
      move_(iterator.pointer(1), step_, iterator.pointer(0), offsets.data(), offsets.size(),
            bytes_);
    } while (iterator.advance());
  }

  void moveLines(std::span<const Offset> offsets) const {
    const std::size_t length = axes_.extents[lineAxis_];
    const std::ptrdiff_t stride = axes_.strides[0][lineAxis_];
    const std::ptrdiff_t denseStride = axes_.strides[1][lineAxis_];
    // A gather of columns is a transposition, so the rows in use must fit in the cache.
    const std::size_t segment = hasSmallStride(0) ? kTileOffsets : 64;
    std::array<Offset, kTileOffsets + kOffsetPadding> line;
    fillStridedOffsets(line.data(), std::min(length, segment), stride);
    StridedIterator iterator(axes_, lineAxis_ + 1, {base(), dense_});
    do {
      for (std::size_t first = 0; first < length; first += segment) {
        std::byte* start = iterator.pointer(0) + static_cast<std::ptrdiff_t>(first * stride);
        std::byte* dense = iterator.pointer(1) + static_cast<std::ptrdiff_t>(first * denseStride);
        const std::size_t count = std::min(length - first, segment);
        for (const Offset offset : offsets) {
          move_(dense, denseStride, start + offset, line.data(), count, bytes_);
          dense += step_;
        }
      }
    } while (iterator.advance());
  }

  const Array& subspace_;
  CoalescedAxes axes_;
  Direction direction_;
  std::ptrdiff_t step_;
  std::size_t bytes_;  // of a block: an element, or a row that is contiguous on both sides
  std::byte* dense_;
  int lineAxis_ = 0;  // the first of `axes_` that is not part of a block
  BlockMover move_;
  bool accessesExternal_;
};

// Fast path for single elements, which skips constructing a Transfer.
void moveElements(OffsetTiles& tiles, const Array& subspace, const Array& dense,
                  std::ptrdiff_t step, Direction direction) {
  const BlockMover move = selectBlockMover(direction, dense.itemSize());
  auto* next = const_cast<std::byte*>(dense.data());
  for (auto offsets = tiles.next(); !offsets.empty(); offsets = tiles.next()) {
    move(next, step, getBasePointer(subspace, direction), offsets.data(), offsets.size(),
         dense.itemSize());
    next += static_cast<std::ptrdiff_t>(offsets.size() * static_cast<std::size_t>(step));
  }
}

bool sharesBuffer(const Array& a, const Array& b) {
  return a.buffer()->distanceTo(*b.buffer()).has_value();
}

// Traverses the index axes in `indexOrder`, in which the elements of `dense` are `step` bytes
// apart.
void transfer(const Selection& selection, const Dims& indexOrder, const Array& dense,
              std::int64_t step, Direction direction) {
  const Array* selector = &selection.selector;
  std::optional<Array> copy;
  if (!std::ranges::is_sorted(indexOrder))
    selector = &copy.emplace(permuteAxes(*selector, indexOrder));
  if (!selector->isCContiguous() ||
      (direction == Direction::Scatter && sharesBuffer(*selector, selection.subspace))) {
    selector = &copy.emplace(copyOf(*selector));
  }
  OffsetTiles tiles(selection, *selector);
  if (selection.subspace.ndim() == 0 && selection.subspace.buffer()->isFetched()) {
    return moveElements(tiles, selection.subspace, dense, static_cast<std::ptrdiff_t>(step),
                        direction);
  }
  Transfer mover(selection, dense, step, direction);
  for (auto offsets = tiles.next(); !offsets.empty(); offsets = tiles.next()) mover.run(offsets);
}

// The stride of `dense` along the coalesced index axes, or nullopt if they do not coalesce.
std::optional<std::int64_t> findCoalescedStride(const Selection& selection, const Dims& indexOrder,
                                                const Array& dense) {
  std::int64_t step = 0;
  std::int64_t count = 1;
  for (int i = indexOrder.size() - 1; i >= 0; --i) {
    const int axis = selection.position + static_cast<int>(indexOrder[i]);
    if (dense.shape(axis) == 1) continue;
    if (count == 1) step = dense.stride(axis);
    else if (dense.stride(axis) != step * count) return std::nullopt;
    count *= dense.shape(axis);
  }
  return step;
}

Dims makeIdentityOrder(int ndim) {
  Dims axes;
  for (int axis = 0; axis < ndim; ++axis) axes.push_back(axis);
  return axes;
}

// NumPy traverses single elements in the memory order of the indices and any values, and subarrays
// in C order. That determines a result's layout, and which of repeated indices is the last.
Dims chooseIndexOrder(const Selection& selection, const Array* values = nullptr) {
  const int ndim = selection.indexShape.size();
  if (ndim <= 1 || selection.subspace.size() != 1) return makeIdentityOrder(ndim);
  if (values == nullptr) return memoryOrder({{&selection.selector}}, ndim);
  const Array reshapedValues = reshape(*values, selection.indexShape);
  return memoryOrder({{&selection.selector, &reshapedValues}}, ndim);
}

// The index axes are the slowest, and the subspace axes follow by decreasing stride.
Array allocateSelected(const Selection& selection, const Dims& indexOrder) {
  const Array& subspace = selection.subspace;
  if (selection.position == 0 && subspace.ndim() <= 1 && indexOrder.size() <= 1)
    return Array::empty(selection.shape(), subspace.dtype());
  Dims order;
  for (const std::int64_t axis : indexOrder) order.push_back(selection.position + axis);
  for (int axis = 0; axis < subspace.ndim(); ++axis) order.push_back(0);
  for (int axis = 0; axis < subspace.ndim(); ++axis) {
    int rank = indexOrder.size();
    for (int other = 0; other < subspace.ndim(); ++other) {
      const std::int64_t strideDifference =
          std::abs(subspace.stride(other)) - std::abs(subspace.stride(axis));
      if (strideDifference > 0 || (strideDifference == 0 && other < axis)) ++rank;
    }
    order[rank] = axis < selection.position ? axis : axis + indexOrder.size();
  }
  return Array::emptyWithAxisOrder(selection.shape(), subspace.dtype(), order);
}

void gatherInto(const Array& result, const Selection& selection, const Dims& indexOrder) {
  if (result.isSpec() || result.size() == 0) return checkIndices(selection);
  transfer(selection, indexOrder, result, *findCoalescedStride(selection, indexOrder, result),
           Direction::Gather);
}

// As in NumPy, values may have more axes than their target if those have length 1.
Array broadcastValues(const Array& values, const Dims& shape) {
  if (values.ndim() > shape.size() && values.shape(0) == 1)
    return broadcastValues(pickAxis(values, 0, 0), shape);
  return broadcastTo(values, shape);
}

}  // namespace

Dims Selection::shape() const {
  Dims result;
  for (int i = 0; i < position; ++i) result.push_back(subspace.shape(i));
  for (const std::int64_t length : indexShape) result.push_back(length);
  for (int i = position; i < subspace.ndim(); ++i) result.push_back(subspace.shape(i));
  return result;
}

Array Selection::offsets() const {
  if (kind == Kind::Offsets) return selector;
  if (kind == Kind::Indices) return computeIndexOffsets(selector, axis);
  Array result = Array::empty(indexShape, kOffsetDType);
  if (result.isSpec()) return result;
  result.buffer()->allowPaddingWrites(kOffsetPadding * sizeof(Offset));
  maskToOffsets(result.mutableData<Offset>(), selector.data<std::uint8_t>(), 0,
                static_cast<std::size_t>(selector.size()), axis.stride);
  return result;
}

void Selection::restrictBorrowedSpan() const {
  if (InferenceScope::active() || kind != Kind::Indices || subspace.buffer()->isFetched() ||
      subspace.size() <= 1 || selector.size() == 0 ||
      std::cmp_greater(selector.size(), kTileOffsets))
    return;
  const Array indices = convert(selector.view(), DType::Int64, Order::C);
  std::int64_t lowest = axis.length;
  std::int64_t highest = 0;
  for (std::int64_t index :
       std::span(indices.data<std::int64_t>(), static_cast<std::size_t>(selector.size()))) {
    if (index < 0 && axis.mode == IndexMode::Raise) index += axis.length;
    if (index < 0 || index >= axis.length) return;
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  if (subspace.ndim() == kMaxDims) return;
  Array covered = subspace.view();
  covered.advance(lowest * axis.stride);
  covered.appendAxis(highest - lowest + 1, axis.stride);
  covered.restrictBorrowedSpan();
}

Selection selectByIndices(const Array& subspace, const Array& indices, const IndexedAxis& axis,
                          int position) {
  return {subspace, indices, Kind::Indices, axis, indices.shape(), position};
}

Selection selectByMask(const Array& subspace, const Array& mask, std::int64_t stride,
                       int position) {
  const InferenceScope keepsValues(mask.isSpec());
  Selection selection{subspace,   convert(mask, DType::Bool, Order::C),
                      Kind::Mask, {mask.size(), stride},
                      {},         position};
  selection.indexShape.push_back(
      countTrue(selection.selector.data<std::uint8_t>(), static_cast<std::size_t>(mask.size())));
  return selection;
}

Selection selectByOffsets(const Array& subspace, const Array& offsets, int position) {
  return {subspace, offsets, Kind::Offsets, {}, offsets.shape(), position};
}

Array computeIndexOffsets(const Array& indices, const IndexedAxis& axis) {
  const InferenceScope keepsValues(indices.isSpec());
  Array offsets = Array::empty(indices.shape(), kOffsetDType);
  if (offsets.isSpec()) return offsets;
  offsets.buffer()->allowPaddingWrites(kOffsetPadding * sizeof(Offset));
  indicesToOffsets(offsets.mutableData<Offset>(), contiguous(indices).data(), indices.dtype(),
                   static_cast<std::size_t>(indices.size()), axis);
  return offsets;
}

Array computeElementOffsets(const Array& array) {
  Array offsets = Array::empty(array.shape(), kOffsetDType);
  if (offsets.isSpec() || offsets.size() == 0) return offsets;
  const CoalescedAxes axes(array.shape(), {{&array}}, makeIdentityOrder(array.ndim()));
  auto* out = offsets.mutableData<std::uint32_t>();
  std::size_t done = axes.extents[0];
  offsets.buffer()->allowPaddingWrites(kOffsetPadding * sizeof(Offset));
  fillStridedOffsets(offsets.mutableData<Offset>(), done, axes.strides[0][0]);
  for (int axis = 1; axis < axes.ndim; done *= axes.extents[axis++]) {
    const auto stride = static_cast<std::uint32_t>(axes.strides[0][axis]);
    for (std::size_t i = done; i < done * axes.extents[axis]; ++i) out[i] = out[i - done] + stride;
  }
  return offsets;
}

Array gather(const Selection& selection) {
  const Dims indexOrder = chooseIndexOrder(selection);
  Array result = allocateSelected(selection, indexOrder);
  gatherInto(result, selection, indexOrder);
  return result;
}

Array gatherInCOrder(const Selection& selection) {
  Array result = Array::empty(selection.shape(), selection.subspace.dtype());
  gatherInto(result, selection, makeIdentityOrder(selection.indexShape.size()));
  return result;
}

void scatter(const Selection& selection, const Array& values) {
  const Array& subspace = selection.subspace;
  subspace.requireWriteable();
  const bool overlaps = !InferenceScope::active() && sharesBuffer(values, subspace);
  Array dense = broadcastValues(
      overlaps ? copyAs(values, subspace.dtype()) : convert(values, subspace.dtype()),
      selection.shape());
  const bool writesElements = !InferenceScope::active() && dense.size() != 0;
  // A single tile is checked as it is converted, which is before anything is written.
  if (!writesElements || std::cmp_greater(selection.selector.size(), kTileOffsets))
    checkIndices(selection);
  if (!writesElements) return;

  const Dims indexOrder = chooseIndexOrder(selection, &dense);
  std::optional<std::int64_t> step = findCoalescedStride(selection, indexOrder, dense);
  if (!step) {
    const Array contiguousValues = allocateSelected(selection, indexOrder);
    copyInto(contiguousValues, dense);
    dense = contiguousValues;
    step = findCoalescedStride(selection, indexOrder, dense);
  }
  transfer(selection, indexOrder, dense, *step, Direction::Scatter);
}

}  // namespace numlane
