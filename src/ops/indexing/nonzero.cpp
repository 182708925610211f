#include "ops/indexing/nonzero.h"

#include <bit>

#include "iter/convert.h"
#include "kernels/count_true.h"
#include "kernels/mask_bits.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Writes each i at which `mask` is true, and up to eight more items into the padding after them.
void writePositions(std::int64_t* out, const std::uint8_t* mask, std::size_t count) {
  const Tag<std::uint32_t> words;
  forEachMaskByte(mask, count, [&](unsigned bits, std::uint32_t first) {
    unrolled<2>([&](std::size_t half) {
      const auto positions = loadBitPositions(bits, half) + hn::Set(words, first);
      store(bitCast<std::int64_t>(hn::InterleaveLower(words, positions, hn::Zero(words))),
            out + 4 * half);
      store(bitCast<std::int64_t>(hn::InterleaveUpper(words, positions, hn::Zero(words))),
            out + 4 * half + 2);
    });
    out += std::popcount(bits);
  });
}

// Splits each flat position in `inner` into `outer * length + inner`. Positions are increasing, so
// it divides only where a new row starts.
void unravelAxis(std::int64_t* outer, std::int64_t* inner, std::size_t count,
                 std::uint32_t length) {
  std::uint32_t row = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto position = static_cast<std::uint32_t>(inner[i]);
    if (position - row * length >= length) row = position / length;
    outer[i] = row;
    inner[i] = position - row * length;
  }
}

Array argwhere(const Array& a) {
  const Array mask = convert(a, DType::Bool, Order::C);
  const auto* maskData = mask.data<std::uint8_t>();
  const auto size = static_cast<std::size_t>(mask.size());
  const std::int64_t trueCount = countTrue(maskData, size);
  Array indices = Array::empty({trueCount, a.ndim()}, DType::Int64, Order::F);
  if (indices.size() == 0) return indices;
  const auto count = static_cast<std::size_t>(trueCount);
  std::int64_t* column = indices.mutableData<std::int64_t>() + (a.ndim() - 1) * count;
  indices.buffer()->allowPaddingWrites(8 * sizeof(std::int64_t));
  writePositions(column, maskData, size);
  for (int axis = a.ndim() - 1; axis > 0; --axis, column -= count)
    unravelAxis(column - count, column, count, static_cast<std::uint32_t>(a.shape(axis)));
  return indices;
}

}  // namespace

Array flatnonzero(const Array& a) {
  const Array mask = convert(a, DType::Bool, Order::C);
  const auto* maskData = mask.data<std::uint8_t>();
  const auto size = static_cast<std::size_t>(mask.size());
  Array positions = Array::empty({countTrue(maskData, size)}, DType::Int64);
  writePositions(positions.mutableData<std::int64_t>(), maskData, size);
  positions.buffer()->allowPaddingWrites(8 * sizeof(std::int64_t));
  return positions;
}

std::vector<Array> nonzero(const Array& a) {
  if (a.ndim() == 0) fail(ErrorKind::Value, "a must have at least 1 dimension, but is 0-d");
  std::vector<Array> indices(a.ndim(), flatnonzero(a));
  for (int axis = a.ndim() - 1; axis > 0; --axis) {
    indices[axis - 1] = Array::empty(indices[axis].shape(), DType::Int64);
    unravelAxis(
        indices[axis - 1].mutableData<std::int64_t>(), indices[axis].mutableData<std::int64_t>(),
        static_cast<std::size_t>(indices[axis].size()), static_cast<std::uint32_t>(a.shape(axis)));
  }
  return indices;
}

const Operator kNonzero{
    "nonzero(a)",
    nonzero,
    {.doc = "The indices of the non-zero elements, one array for each axis.", .method = true}};
const Operator kArgwhere{
    "argwhere(a)", argwhere, {.doc = "The indices of the non-zero elements, one row for each."}};
const Operator kFlatnonzero{
    "flatnonzero(a)",
    flatnonzero,
    {.doc = "The indices of the non-zero elements of the flattened array."}};

}  // namespace numlane
