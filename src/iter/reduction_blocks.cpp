#include "iter/reduction_blocks.h"

#include <algorithm>

#include "kernels/bytes.h"
#include "kernels/strided_copy.h"

namespace numlane {
namespace {

// With fewer rows, transposing costs more than it saves.
constexpr std::size_t kMinTransposedRows = 16;
// Narrow rows are joined this many at a time, which makes a whole number of vectors.
constexpr std::size_t kJoinedRows = 64;
constexpr std::size_t kNarrowRow = 16;

// Moves past rows, and past their accumulators if each has its own.
void skipRows(Block& block, std::size_t rows, bool reducesRows) {
  block.items += static_cast<std::ptrdiff_t>(rows) * block.rowStride;
  block.rows -= rows;
  if (!reducesRows) return;
  block.accumulators += rows * itemSize(block.kernels->accumulator);
  block.centers += rows * itemSize(block.kernels->accumulator);
}

[[gnu::noinline]] void reduceTransposed(Block rest) {
  const ReduceKernels& kernels = *rest.kernels;
  const std::ptrdiff_t width = itemSize(kernels.item);
  const std::size_t maxRows =
      kTileBytes / (rest.length * width) / kMinTransposedRows * kMinTransposedRows;
  Scratch columns;
  while (rest.rows > 0) {
    const std::size_t rows = std::min(rest.rows, maxRows);
    const auto columnBytes = static_cast<std::ptrdiff_t>(rows * width);
    for (std::size_t column = 0; column < rest.length; ++column) {
      copyStrided({columns.bytes + column * columnBytes, &width},
                  {const_cast<std::byte*>(rest.items) + column * width, &rest.rowStride}, &rows, 1,
                  width);
    }
    kernels.reduceColumns(
        {rest.accumulators, columns.bytes, rest.length, rows, columnBytes, &kernels, rest.centers});
    skipRows(rest, rows, true);
  }
}

[[gnu::noinline]] void reduceJoined(Block rest) {
  const ReduceKernels& kernels = *rest.kernels;
  const std::size_t length = rest.length * kJoinedRows;
  const std::size_t rows = rest.rows / kJoinedRows;
  Scratch partial;
  kernels.fillIdentity(partial.bytes, length);
  kernels.reduceColumns({partial.bytes, rest.items, rows, length,
                         rest.rowStride * static_cast<std::ptrdiff_t>(kJoinedRows), &kernels});
  kernels.merge({rest.accumulators, partial.bytes, kJoinedRows, rest.length,
                 static_cast<std::ptrdiff_t>(rest.length * itemSize(kernels.accumulator)),
                 &kernels});
  skipRows(rest, rows * kJoinedRows, false);
  if (rest.rows > 0) kernels.reduceColumns(rest);
}

void applyLoop(const Loop& loop, std::byte* accumulators, const std::byte* items,
               std::size_t count) {
  loop.kernel({{accumulators, const_cast<std::byte*>(items), accumulators}, count, 0, &loop});
}

void reduceColumnsByLoop(const Block& block) {
  for (Block rest = block; rest.rows > 0; skipRows(rest, 1, false))
    applyLoop(*block.kernels->loop, rest.accumulators, rest.items, rest.length);
}

void reduceRowsByLoop(const Block& block) {
  const std::size_t width = itemSize(block.kernels->item);
  for (Block rest = block; rest.rows > 0; skipRows(rest, 1, true)) {
    for (std::size_t i = 0; i < rest.length; ++i)
      applyLoop(*block.kernels->loop, rest.accumulators, rest.items + i * width, 1);
  }
}

// Reduces each row into a tile, and then halves the tile until one item is left.
void reduceRowsByHalving(const Block& block) {
  const Loop& loop = *block.kernels->loop;
  const std::size_t width = itemSize(block.kernels->item);
  Scratch partial;
  for (Block rest = block; rest.rows > 0; skipRows(rest, 1, true)) {
    std::size_t partialCount = std::min(rest.length, kTileBytes / 4 / width);
    copyBytes(partial.bytes, rest.items, partialCount * width);
    for (std::size_t done = partialCount; done < rest.length; done += partialCount)
      applyLoop(loop, partial.bytes, rest.items + done * width,
                std::min(partialCount, rest.length - done));
    while (partialCount > 1) {
      const std::size_t half = partialCount / 2;
      partialCount -= half;
      applyLoop(loop, partial.bytes, partial.bytes + partialCount * width, half);
    }
    applyLoop(loop, rest.accumulators, partial.bytes, 1);
  }
}

}  // namespace

void ReduceKernels::fillIdentity(std::byte* accumulators, std::size_t count) const {
  fillItems(accumulators, reinterpret_cast<const std::byte*>(&identity),
            itemSize(getComponentDType(accumulator)), isComplex(accumulator) ? 2 * count : count);
}

ReduceKernels makeLoopReduceKernels(const Loop& loop, ReduceKernels::Grouping grouping) {
  return {.reduceRows = grouping == ReduceKernels::Grouping::Sequential ? reduceRowsByLoop
                                                                        : reduceRowsByHalving,
          .reduceColumns = reduceColumnsByLoop,
          .item = loop.types[1],
          .accumulator = loop.resultType(),
          .grouping = grouping,
          .shortRow =
              static_cast<std::uint16_t>(kTileBytes / kMinTransposedRows / itemSize(loop.types[1])),
          .loop = &loop};
}

void reduceBlockRows(const Block& block) {
  if (block.rows >= kMinTransposedRows && block.length < block.kernels->shortRow)
    reduceTransposed(block);
  else block.kernels->reduceRows(block);
}

void reduceBlockColumns(const Block& block) {
  const ReduceKernels& kernels = *block.kernels;
  const bool joins = block.rows >= 4 * kJoinedRows && block.length <= kNarrowRow &&
                     kernels.regroups() && kernels.merge != nullptr &&
                     std::cmp_equal(block.rowStride, block.length * itemSize(kernels.item));
  if (joins) reduceJoined(block);
  else kernels.reduceColumns(block);
}

// As in NumPy, each run of true items is reduced separately.
void reduceBlockMasked(const Block& block, bool reducesRows, const std::byte* mask) {
  const ReduceKernels& kernels = *block.kernels;
  const ReduceKernel kernel = reducesRows ? kernels.reduceRows : kernels.reduceColumns;
  const std::size_t accumulatorStride = reducesRows ? 0 : itemSize(kernels.accumulator);
  for (Block rest = block; rest.rows > 0; skipRows(rest, 1, reducesRows), mask += rest.length) {
    for (std::size_t end = 0; end < rest.length; ++end) {
      const std::size_t first = end;
      while (end < rest.length && mask[end] != std::byte{0}) ++end;
      if (end == first) continue;
      kernel({rest.accumulators + first * accumulatorStride,
              rest.items + first * itemSize(kernels.item), 1, end - first, 0, &kernels,
              rest.centers + first * accumulatorStride});
    }
  }
}

}  // namespace numlane
