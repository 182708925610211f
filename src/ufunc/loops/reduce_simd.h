#pragma once

#include "iter/reduction.h"
#include "kernels/simd.h"

// The skeleton of vector reduction kernels. An Op has `step(accumulators, items, centers)`, and may
// have `finish(accumulators)`, which normalizes them before they are stored.
namespace numlane {

template <class Op, class V>
HWY_INLINE V finishAccumulators(V accumulators) {
  if constexpr (requires { Op::finish(accumulators); }) return Op::finish(accumulators);
  else return accumulators;
}

// Keeps kVectors of accumulators in registers across the rows. Only the first `count` change.
template <class Op, std::size_t kVectors, bool kPartial, class T>
HWY_INLINE void reduceStrip(T* accumulators, const T* centers, const std::byte* row,
                            std::size_t rows, std::ptrdiff_t rowStride, std::size_t count) {
  Vector<T> registers[kVectors];
  Vector<T> center[kVectors];
  unrolled<kVectors>([&](std::size_t i) {
    registers[i] = load(accumulators + i * kLanes<T>);
    center[i] = load(centers + i * kLanes<T>);
  });
#pragma clang loop unroll(disable)
  for (; rows > 0; --rows, row += rowStride) {
    unrolled<kVectors>([&](std::size_t i) {
      registers[i] =
          Op::step(registers[i], load(reinterpret_cast<const T*>(row) + i * kLanes<T>), center[i]);
    });
  }
  unrolled<kVectors>([&](std::size_t i) {
    Vector<T> result = finishAccumulators<Op>(registers[i]);
    if constexpr (kPartial) {
      const std::size_t changed = std::min(count - std::min(count, i * kLanes<T>), kLanes<T>);
      result =
          hn::IfThenElse(hn::FirstN(Tag<T>(), changed), result, load(accumulators + i * kLanes<T>));
    }
    store(result, accumulators + i * kLanes<T>);
  });
}

// Enough rows to amortize loading the accumulators, and few enough for the prefetcher to follow.
inline std::size_t getBandRows(std::size_t rowBytes) { return rowBytes <= 256 ? 128 : 8; }

template <class Op, class T>
void reduceColumnsKernel(const Block& block) {
  auto* const accumulators = reinterpret_cast<T*>(block.accumulators);
  const auto* const centers = reinterpret_cast<const T*>(block.centers);
  const std::size_t length = block.length;
  const std::ptrdiff_t rowStride = block.rowStride;
  const std::size_t band = getBandRows(length * sizeof(T));
  for (std::size_t first = 0; first < block.rows; first += band) {
    const std::size_t rows = std::min(band, block.rows - first);
    const std::byte* items = block.items + static_cast<std::ptrdiff_t>(first) * rowStride;
    std::size_t i = 0;
    for (; i + 4 * kLanes<T> <= length; i += 4 * kLanes<T>)
      reduceStrip<Op, 4, false>(accumulators + i, centers + i, items + i * sizeof(T), rows,
                                rowStride, 0);
    for (; i < length; i += 2 * kLanes<T>) {
      reduceStrip<Op, 2, true>(accumulators + i, centers + i, items + i * sizeof(T), rows,
                               rowStride, length - i);
    }
  }
}

// The `reduceColumns` of complex items, from that of their components.
template <ReduceKernel kReal>
void reduceComplexColumns(const Block& block) {
  Block parts = block;
  parts.length *= 2;
  kReal(parts);
}

// Calls `body(accumulator, items, center)` for each row.
template <class Accumulator, class Item, class Body>
HWY_INLINE void forEachRow(const Block& block, std::size_t componentCount, Body&& body) {
  auto* accumulator = reinterpret_cast<Accumulator*>(block.accumulators);
  const auto* center = reinterpret_cast<const Accumulator*>(block.centers);
  const std::byte* row = block.items;
  const std::ptrdiff_t rowStride = block.rowStride;
#pragma clang loop unroll(disable) vectorize(disable)
  for (std::size_t remaining = block.rows; remaining > 0; --remaining, row += rowStride) {
    [[clang::always_inline]] body(accumulator, reinterpret_cast<const Item*>(row), center);
    accumulator += componentCount;
    center += componentCount;
  }
}

// The first kCount lanes from memory that may be unaligned, and back.
template <std::size_t kCount, class T>
HWY_INLINE Vector<T> loadFirst(const T* items) {
  return hn::ResizeBitCast(Tag<T>(), hn::LoadU(hn::FixedTag<T, kCount>(), items));
}

template <std::size_t kCount, class T>
HWY_INLINE void storeFirst(Vector<T> vector, T* items) {
  const hn::FixedTag<T, kCount> first;
  hn::StoreU(hn::ResizeBitCast(first, vector), first, items);
}

// Merges all lanes into the first.
template <class Op, class T, int kBytes = 8>
HWY_INLINE Vector<T> mergeLanes(Vector<T> lanes) {
  if constexpr (kBytes < sizeof(T)) {
    return lanes;
  } else {
    const Vector<T> upper = hn::CombineShiftRightBytes<kBytes>(Tag<T>(), lanes, lanes);
    return mergeLanes<Op, T, kBytes / 2>(Op::merge(lanes, upper));
  }
}

// For an Op that may regroup. It also has `merge(a, b)` and `kIgnored<T>`, an item that changes no
// accumulator, and may have `isFinal(accumulators)`.
template <class Op, class T>
void reduceRowsKernel(const Block& block) {
  constexpr std::size_t kStep = kLanes<T>;
  const Tag<T> tag;
  const std::size_t length = block.length;
  const Vector<T> ignored = hn::Set(tag, Op::template kIgnored<T>);
  const Vector<T> identity = hn::Set(tag, Op::template kIdentity<T>);
  const Mask<T> inTail = hn::FirstN(tag, length % kStep);
  forEachRow<T, T>(block, 1, [&](T* accumulator, const T* items, const T* /*center*/) {
    Vector<T> sum = identity;
    std::size_t i = 0;
    if (length >= 8 * kStep) {
      Vector<T> sums[4] = {identity, identity, identity, identity};
#pragma clang loop unroll(disable)
      for (; i + 8 * kStep <= length; i += 8 * kStep) {
        unrolled<4>([&](std::size_t k) {
          const T* pair = items + i + 2 * k * kStep;
          if constexpr (requires { Op::kStepsByMerging; }) {
            sums[k] = Op::merge(sums[k], Op::merge(load(pair), load(pair + kStep)));
          } else {
            sums[k] = Op::step(Op::step(sums[k], load(pair), sum), load(pair + kStep), sum);
          }
        });
        if constexpr (requires { Op::isFinal(sum); }) {
          if (Op::isFinal(Op::merge(Op::merge(sums[0], sums[1]), Op::merge(sums[2], sums[3]))))
            break;
        }
      }
      sum = Op::merge(Op::merge(sums[0], sums[1]), Op::merge(sums[2], sums[3]));
      i = length - length % (8 * kStep);
    }
    if (std::is_floating_point_v<T> && length < 8) {
      // Sequential, because the order determines the sign of a zero result, as in NumPy.
#pragma clang loop unroll(disable)
      for (; i < length; ++i) sum = Op::step(sum, loadFirst<1>(items + i), sum);
    } else {
#pragma clang loop unroll(disable)
      for (; i + kStep <= length; i += kStep) sum = Op::step(sum, load(items + i), sum);
      sum = mergeLanes<Op, T>(Op::step(sum, hn::IfThenElse(inTail, load(items + i), ignored), sum));
    }
    storeFirst<1>(finishAccumulators<Op>(Op::merge(loadFirst<1>(accumulator), sum)), accumulator);
  });
}

template <class T>
constexpr std::uint64_t toBits(T value) {
  return std::bit_cast<hwy::UnsignedFromSize<sizeof(T)>>(value);
}

// The kernels of an Op that may regroup, and whose accumulators have the dtype of its items.
template <class Op, class T>
constexpr ReduceKernels makeRegroupingKernels(
    DType dtype, ReduceKernels::Grouping grouping = ReduceKernels::Grouping::Any) {
  return {.reduceRows = reduceRowsKernel<Op, T>,
          .reduceColumns = reduceColumnsKernel<Op, T>,
          .merge = reduceColumnsKernel<Op, T>,
          .item = dtype,
          .accumulator = dtype,
          .grouping = grouping,
          .shortRow = 8,
          .identity = toBits(Op::template kIdentity<T>)};
}

}  // namespace numlane
