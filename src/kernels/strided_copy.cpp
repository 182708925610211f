#include "kernels/strided_copy.h"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "kernels/simd.h"
#include "kernels/transpose.h"

namespace numlane {
namespace {

using Axis = CopyAxis;

constexpr std::ptrdiff_t kCacheLine = 64;

template <std::size_t kWidth>
HWY_INLINE void copyItem(std::byte* target, const std::byte* source) {
  using Byte = std::uint8_t;
  if constexpr (kWidth < 16) std::memcpy(target, source, kWidth);
  else store(load(reinterpret_cast<const Byte*>(source)), reinterpret_cast<Byte*>(target));
}

// Packs a reversed line, or every other item, a vector at a time. Returns the number of items done.
template <class T>
HWY_INLINE std::size_t packVectors(std::byte* target, const std::byte* source, Axis axis) {
  constexpr auto kWidth = static_cast<std::ptrdiff_t>(sizeof(T));
  const std::size_t count = axis.extent / (2 * kLanes<T>)*(2 * kLanes<T>);
  auto* out = reinterpret_cast<T*>(target);
  const auto* in = reinterpret_cast<const T*>(source);
  const auto pack = [&](auto next) __attribute__((always_inline)) {
#pragma clang loop unroll(disable)
    for (const T* end = out + count; out != end; out += 2 * kLanes<T>)
      unrolled<2>([&](std::size_t i) { store(next(), out + i * kLanes<T>); });
    return count;
  };
  if (axis.sourceStride == -kWidth) {
    ++in;
    return pack([&] { return hn::Reverse(Tag<T>(), load(in -= kLanes<T>)); });
  }
  if (axis.sourceStride != 2 * kWidth) return 0;
  return pack([&] {
    in += 2 * kLanes<T>;
    return hn::ConcatEven(Tag<T>(), load(in - kLanes<T>), load(in - 2 * kLanes<T>));
  });
}

template <std::size_t kWidth>
void copyItems(std::byte* target, const std::byte* source, Axis axis) {
  const auto copyNext = [&](std::size_t /*unused*/) {
    copyItem<kWidth>(target, source);
    target += axis.targetStride;
    source += axis.sourceStride;
  };
  std::size_t remaining = axis.extent;
  if (axis.targetStride == kWidth) {
    if constexpr (kWidth < 16) {
      const auto done = static_cast<std::ptrdiff_t>(
          packVectors<hwy::UnsignedFromSize<kWidth>>(target, source, axis));
      target += done * axis.targetStride;
      source += done * axis.sourceStride;
      remaining -= done;
    }
    for (; remaining >= 8; remaining -= 8, target += 8 * kWidth) {
      unrolled<8>([&](std::size_t i) {
        copyItem<kWidth>(target + i * kWidth, source);
        source += axis.sourceStride;
      });
    }
  }
  for (; remaining >= 4; remaining -= 4) unrolled<4>(copyNext);
  for (; remaining > 0; --remaining) copyNext(0);
}

void copyLine(std::byte* target, const std::byte* source, Axis axis, std::size_t width) {
  if (std::cmp_equal(axis.targetStride, width)) {
    if (axis.sourceStride == axis.targetStride)
      return copyBytes(target, source, axis.extent * width);
    if (axis.sourceStride == 0) return fillItems(target, source, width, axis.extent);
  }
  switch (width) {
    case 1: return copyItems<1>(target, source, axis);
    case 2: return copyItems<2>(target, source, axis);
    case 4: return copyItems<4>(target, source, axis);
    case 8: return copyItems<8>(target, source, axis);
    default: return copyItems<16>(target, source, axis);
  }
}

// Packs as many short rows as one load covers with a single byte shuffle. This handles reversed and
// stepped lines, channels selected from pixels, and a mask broadcast over channels. Returns the
// number of rows copied.
std::size_t shuffleRows(std::byte* target, const std::byte* source, Axis inner, Axis outer,
                        std::size_t width) {
  const auto rowBytes = static_cast<std::ptrdiff_t>(inner.extent * width);
  const std::ptrdiff_t rowStep = std::abs(outer.sourceStride);
  if (rowBytes > 16 || rowStep > 16 || std::abs(inner.sourceStride) > 16) return 0;
  const std::ptrdiff_t rowSpan = static_cast<std::ptrdiff_t>(inner.extent - 1) * inner.sourceStride;
  const std::ptrdiff_t unusedBytes = 16 - std::abs(rowSpan) - static_cast<std::ptrdiff_t>(width);
  if (unusedBytes < 0) return 0;
  const std::ptrdiff_t rows =
      std::min(16 / rowBytes, rowStep == 0 ? 16 : unusedBytes / rowStep + 1);
  if (rows * inner.extent < 2) return 0;

  const std::ptrdiff_t lowest = std::min<std::ptrdiff_t>(rowSpan, 0) +
                                std::min<std::ptrdiff_t>((rows - 1) * outer.sourceStride, 0);
  alignas(16) std::uint8_t shuffleIndices[16] = {};
  std::uint8_t* nextIndex = shuffleIndices;
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    std::ptrdiff_t item = row * outer.sourceStride - lowest;
    for (std::size_t column = 0; column < inner.extent; ++column, item += inner.sourceStride) {
#pragma clang loop vectorize(disable) unroll(disable)
      for (std::size_t byte = 0; byte < width; ++byte)
        *nextIndex++ = static_cast<std::uint8_t>(item + byte);
    }
  }

  // Each store writes 16 bytes, so the last ones are left to the caller.
  const std::ptrdiff_t targetStep = rows * rowBytes;
  const std::ptrdiff_t sourceStep = rows * outer.sourceStride;
  const std::size_t quads = (outer.extent * rowBytes - 16) / (4 * targetStep);
  const auto order = load(shuffleIndices);
  const auto* in = reinterpret_cast<const std::uint8_t*>(source + lowest);
  auto* out = reinterpret_cast<std::uint8_t*>(target);
  for (std::size_t quad = 0; quad < quads; ++quad) {
    unrolled<4>([&](std::size_t /*unused*/) {
      store(hn::TableLookupBytes(load(in), order), out);
      in += sourceStep;
      out += targetStep;
    });
  }
  return quads * 4 * rows;
}

// Each row has from kPiece to 2 * kPiece bytes, so its two moves meet or overlap.
template <std::size_t kPiece>
void copyShortRows(std::byte* target, const std::byte* source, std::size_t bytes, Axis outer) {
#pragma clang loop unroll(disable)
  for (std::size_t row = 0; row < outer.extent; ++row) {
    copyItem<kPiece>(target, source);
    copyItem<kPiece>(target + bytes - kPiece, source + bytes - kPiece);
    target += outer.targetStride;
    source += outer.sourceStride;
  }
}

// Rows of two or more consecutive bytes.
void copyRows(std::byte* target, const std::byte* source, std::size_t bytes, Axis outer) {
  constexpr std::size_t kMinBulkBytes = 512;  // from this size, memory.copy is faster
  if (bytes < 4) return copyShortRows<2>(target, source, bytes, outer);
  if (bytes < 8) return copyShortRows<4>(target, source, bytes, outer);
  if (bytes < 16) return copyShortRows<8>(target, source, bytes, outer);
  if (bytes <= 32) return copyShortRows<16>(target, source, bytes, outer);
  for (std::size_t row = 0; row < outer.extent; ++row) {
    const auto copyAt = [&](std::size_t offset) {
      unrolled<2>(
          [&](std::size_t i) { copyItem<16>(target + offset + 16 * i, source + offset + 16 * i); });
    };
    if (bytes >= kMinBulkBytes) {
      std::memcpy(target, source, bytes);
    } else {
#pragma clang loop unroll(disable)
      for (std::size_t offset = 0; offset < bytes - 32; offset += 32) copyAt(offset);
      copyAt(bytes - 32);
    }
    target += outer.targetStride;
    source += outer.sourceStride;
  }
}

// The general case: line by line, along the longer axis if the inner one is short.
void copyLines(std::byte* target, const std::byte* source, Axis inner, Axis outer,
               std::size_t width) {
  constexpr std::size_t kStripItems = 256;
  const bool swapsAxes = inner.extent < 8 && inner.extent < outer.extent;
  if (swapsAxes) std::swap(inner, outer);
  // Neighboring lines that share cache lines are cut into strips that stay in the cache.
  const std::size_t strip =
      swapsAxes || std::abs(inner.sourceStride) >= kCacheLine ? kStripItems : inner.extent;
  for (std::size_t done = 0; done < inner.extent; done += strip) {
    const Axis line{std::min(strip, inner.extent - done), inner.targetStride, inner.sourceStride};
    std::byte* out = target + static_cast<std::ptrdiff_t>(done) * inner.targetStride;
    const std::byte* in = source + static_cast<std::ptrdiff_t>(done) * inner.sourceStride;
    for (std::size_t row = 0; row < outer.extent; ++row) {
      copyLine(out, in, line, width);
      out += outer.targetStride;
      in += outer.sourceStride;
    }
  }
}

bool isConsecutive(Axis axis, std::size_t width) {
  return std::cmp_equal(axis.targetStride, width) && axis.sourceStride == axis.targetStride;
}

// True if the whole axis can move as one wider item.
bool isOneItem(Axis axis, std::size_t width) {
  return isConsecutive(axis, width) && axis.extent <= 16 && axis.extent * width <= 16 &&
         std::has_single_bit(axis.extent);
}

Axis singleItem(std::size_t width) {
  return {1, static_cast<std::ptrdiff_t>(width), static_cast<std::ptrdiff_t>(width)};
}

void copyPlane(std::byte* target, const std::byte* source, Axis inner, Axis outer,
               std::size_t width) {
  constexpr std::size_t kMinShuffleItems = 96;  // below this, building the shuffle costs more
  const std::size_t rowBytes = inner.extent * width;
  if (isOneItem(inner, width)) {
    width = rowBytes;
    inner = singleItem(width);
  }
  const bool isLine = inner.extent == 1;
  const bool hasContiguousTargetRows = std::cmp_equal(inner.targetStride, width);
  const bool hasContiguousRows = isConsecutive(inner, width);
  const bool isSourceContiguousAcrossRows = std::cmp_equal(std::abs(outer.sourceStride), width);
  if (hasContiguousTargetRows && isSourceContiguousAcrossRows && !hasContiguousRows &&
      transposePlane(target, source, inner, outer, width))
    return;
  if (hasContiguousTargetRows && std::cmp_equal(outer.targetStride, rowBytes)) {
    if (!isLine && outer.sourceStride == 0 && outer.extent > 4) {
      copyLine(target, source, inner, width);
      return repeatBytes(target, rowBytes, rowBytes * outer.extent);
    }
    const bool lineHasKernel = isLine && (isSourceContiguousAcrossRows || outer.sourceStride == 0 ||
                                          std::cmp_equal(outer.sourceStride, 2 * width));
    if (!lineHasKernel && inner.extent * outer.extent >= kMinShuffleItems) {
      const auto done =
          static_cast<std::ptrdiff_t>(shuffleRows(target, source, inner, outer, width));
      target += done * outer.targetStride;
      source += done * outer.sourceStride;
      outer.extent -= done;
    }
  }
  if (isLine) copyLine(target, source, outer, width);
  else if (hasContiguousRows) copyRows(target, source, rowBytes, outer);
  else if (hasContiguousTargetRows && inner.sourceStride == 0 && rowBytes >= 16)
    fillRows(target, source, width, rowBytes, outer);
  else copyLines(target, source, inner, outer, width);
}

}  // namespace

void copyStrided(Strided target, Strided source, const std::size_t* extents, int ndim,
                 std::size_t width) {
  const auto axis = [&](int i) { return Axis{extents[i], target.strides[i], source.strides[i]}; };
  if (ndim == 1) return copyPlane(target.data, source.data, singleItem(width), axis(0), width);
  if (ndim == 2) return copyPlane(target.data, source.data, axis(0), axis(1), width);
  for (std::size_t i = 0; i < extents[ndim - 1]; ++i) {
    copyStrided(target, source, extents, ndim - 1, width);
    target.data += target.strides[ndim - 1];
    source.data += source.strides[ndim - 1];
  }
}

// Sorts the axes by target stride, and coalesces neighbors that are contiguous on both sides.
void CopyPlan::sortAndCoalesce() {
  for (int i = 1; i < ndim_; ++i) {
    for (int j = i; j > 0 && std::abs(axes_[j - 1].targetStride) < std::abs(axes_[j].targetStride);
         --j) {
      std::swap(axes_[j - 1], axes_[j]);
    }
  }
  int axisCount = 0;
  for (int i = 0; i < ndim_; ++i) {
    Axis axis = axes_[i];
    // Unsigned, because a stride past 2 GiB wraps in wasm, just as the addresses do.
    const auto canCoalesce = [&](std::ptrdiff_t outer, std::ptrdiff_t inner) {
      return static_cast<std::size_t>(outer) == static_cast<std::size_t>(inner) * axis.extent;
    };
    if (axisCount > 0 && canCoalesce(axes_[axisCount - 1].targetStride, axis.targetStride) &&
        canCoalesce(axes_[axisCount - 1].sourceStride, axis.sourceStride)) {
      axis.extent *= axes_[--axisCount].extent;
    }
    axes_[axisCount++] = axis;
  }
  ndim_ = axisCount;
  if (ndim_ > 0 && isOneItem(axes_[ndim_ - 1], width_)) width_ *= axes_[--ndim_].extent;
}

// Pairs the fastest axis with the one that makes the best plane.
void CopyPlan::choosePlane() {
  const Axis inner = axes_[ndim_ - 1];
  Axis& outer = axes_[ndim_ - 2];
  for (Axis& other : std::span(axes_).first(ndim_ - 2)) {
    const std::ptrdiff_t step = std::abs(other.sourceStride);
    if (step != 0 && step < std::abs(inner.sourceStride) && step < std::abs(outer.sourceStride))
      std::swap(other, outer);
  }
  // A plane of a few items would cost more to set up than to copy.
  Axis& third = axes_[ndim_ - 3];
  if (outer.extent < 8 && inner.extent < 32 && third.extent > outer.extent) std::swap(outer, third);
}

void CopyPlan::copyFrom(int axis, std::byte* target, const std::byte* source) const {
  if (axis == ndim_ - 2) return copyPlane(target, source, axes_[axis + 1], axes_[axis], width_);
  for (std::size_t i = 0; i < axes_[axis].extent; ++i) {
    copyFrom(axis + 1, target, source);
    target += axes_[axis].targetStride;
    source += axes_[axis].sourceStride;
  }
}

void CopyPlan::run(std::byte* target, const std::byte* source) {
  // The kernels write forward, so an axis with a negative target stride is reversed.
  for (Axis& axis : std::span(axes_).first(ndim_)) {
    if (axis.targetStride < 0) reverseDirection(axis, target, source);
  }
  sortAndCoalesce();
  if (ndim_ == 0) return copyBytes(target, source, width_);
  if (ndim_ == 1) return copyPlane(target, source, singleItem(width_), axes_[0], width_);
  if (ndim_ > 2) choosePlane();
  copyFrom(0, target, source);
}

}  // namespace numlane
