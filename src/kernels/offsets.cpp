#include "kernels/offsets.h"

#include <bit>
#include <cstring>

#include "core/error.h"
#include "core/shape.h"
#include "kernels/cast.h"
#include "kernels/mask_bits.h"

namespace numlane {
namespace {

using Word = std::uint32_t;
using Words = Vector<Word>;

Words splat(std::int64_t value) { return hn::Set(Tag<Word>(), static_cast<Word>(value)); }
Words broadcastSigns(Words words) {
  return bitCast<Word>(hn::BroadcastSignBit(bitCast<std::int32_t>(words)));
}

// Converts indices of kWords words each. Returns false if any may be out of bounds.
template <std::size_t kWords>
bool scaleIndices(Word* offsets, const Word* indices, std::size_t count, const IndexedAxis& axis,
                  bool countsFromEnd) {
  const Tag<Word> tag;
  const Words fromEnd = splat(countsFromEnd ? axis.length : 0);
  const Words stride = splat(axis.stride);
  Words highest = hn::Zero(tag);
  const auto scaleFour = [&](std::size_t i) __attribute__((always_inline)) {
    Words low = load(indices + kWords * i);
    Words tooWide = hn::Zero(tag);
    if constexpr (kWords == 2) {
      const Words next = load(indices + 2 * i + 4);
      const Words high = hn::ConcatOdd(tag, next, low);
      low = hn::ConcatEven(tag, next, low);
      tooWide = hn::VecFromMask(tag, high != broadcastSigns(low));
    }
    const Words position = low + (broadcastSigns(low) & fromEnd);
    store(position * stride, offsets + i);
    return position | tooWide;
  };
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const Words first = scaleFour(i);
    highest = hn::Max(highest, hn::Max(first, scaleFour(i + 4)));
  }
  for (; i < count; i += 4)
    highest = hn::Max(highest, hn::IfThenElseZero(hn::FirstN(tag, count - i), scaleFour(i)));
  return hn::AllTrue(tag, highest < splat(axis.length));
}

void resolveIndicesScalar(Offset* offsets, const std::byte* indices, DType dtype, std::size_t count,
                          const IndexedAxis& axis) {
  std::array<std::int64_t, 128> wide;
  for (std::size_t first = 0; first < count; first += wide.size()) {
    const std::size_t chunkSize = std::min(wide.size(), count - first);
    castItems(reinterpret_cast<std::byte*>(wide.data()), DType::Int64,
              indices + first * itemSize(dtype), dtype, chunkSize);
    for (std::size_t i = 0; i < chunkSize; ++i)
      offsets[first + i] = static_cast<Offset>(axis.resolvePosition(wide[i]) * axis.stride);
  }
}

struct Add {
  Words operator()(Words a, Words b) const { return a + b; }
};

}  // namespace

std::int64_t IndexedAxis::resolvePosition(std::int64_t index) const {
  if (mode == IndexMode::RaiseStrict && (index < 0 || index >= length))
    fail(ErrorKind::Value, "index must be from 0 to {}, but got {}", length - 1, index);
  if (length > 0 && mode == IndexMode::Clip) return std::clamp<std::int64_t>(index, 0, length - 1);
  if (length == 0 || mode != IndexMode::Wrap) return normalizeIndex(index, length, number);
  const std::int64_t remainder = index % length;
  return remainder < 0 ? remainder + length : remainder;
}

void indicesToOffsets(Offset* offsets, const std::byte* indices, DType dtype, std::size_t count,
                      const IndexedAxis& axis) {
  if (count == 0) return;
  auto* out = reinterpret_cast<Word*>(offsets);
  const auto* words = reinterpret_cast<const Word*>(indices);
  const int width = itemSize(dtype);
  if (width < 4) {
    castItems(reinterpret_cast<std::byte*>(offsets), kOffsetDType, indices, dtype, count);
    // Byte-sized items on an axis that spans the dtype's range need no scaling or bounds check.
    if (isUnsigned(dtype) && axis.stride == 1 && axis.length >> (8 * width) != 0) return;
    words = out;
  }
  // NumPy reads uint64 as int64.
  const bool countsFromEnd =
      dtype != DType::UInt32 && (axis.mode == IndexMode::Raise || axis.mode == IndexMode::Wrap);
  const bool inBounds = width == 8 ? scaleIndices<2>(out, words, count, axis, countsFromEnd)
                                   : scaleIndices<1>(out, words, count, axis, countsFromEnd);
  if (!inBounds) resolveIndicesScalar(offsets, indices, dtype, count, axis);
}

std::size_t maskToOffsets(Offset* offsets, const std::uint8_t* mask, std::size_t first,
                          std::size_t count, std::int64_t stride) {
  auto* const start = reinterpret_cast<Word*>(offsets);
  Word* out = start;
  const Words strides = splat(stride);
  forEachMaskByte(mask + first, count, [&](unsigned bits, Word groupStart) {
    const Words base = hn::Set(Tag<Word>(), static_cast<Word>(first) + groupStart);
    unrolled<2>([&](std::size_t half) {
      store((loadBitPositions(bits, half) + base) * strides, out + 4 * half);
    });
    out += std::popcount(bits);
  });
  return static_cast<std::size_t>(out - start);
}

void fillStridedOffsets(Offset* offsets, std::size_t count, std::int64_t stride) {
  Words next = hn::Iota(Tag<Word>(), 0) * splat(stride);
  for (std::size_t i = 0; i < count; i += 4, next += splat(4 * stride))
    store(next, reinterpret_cast<Word*>(offsets + i));
}

Loop makeAddOffsetsLoop() {
  return {mapKernel<Add, Word, Word, Word>, 2, 1, {kOffsetDType, kOffsetDType, kOffsetDType}};
}

}  // namespace numlane
