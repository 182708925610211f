// Bits packed into bytes, and back.
#include <cstring>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/simd.h"
#include "registry/operator.h"

namespace numlane {
namespace {

using Byte = std::uint8_t;

// Turns a row of `length` bytes into one of `resultLength`.
using RowKernel = void (*)(Byte* out, std::size_t resultLength, const Byte* in, std::size_t length,
                           bool isBigEndian);

void packRow(Byte* out, std::size_t resultLength, const Byte* in, std::size_t length,
             bool isBigEndian) {
  const Tag<Byte> d;
  const auto order = hn::Xor(hn::Iota(d, 0), hn::Set(d, isBigEndian ? 7 : 0));
  const auto packAt = [&](std::size_t offset) {
    const auto zeros = hn::TableLookupBytes(load(in + 8 * offset), order) == hn::Zero(d);
    return static_cast<std::uint16_t>(~hn::BitsFromMask(d, zeros));
  };
  const auto writeAt = [&](std::size_t offset) {
    const std::uint16_t bits = packAt(offset);
    std::memcpy(out + offset, &bits, 2);
  };
  std::size_t offset = 0;
  for (; offset + 8 <= resultLength; offset += 8)
    unrolled<4>([&](std::size_t i) { writeAt(offset + 2 * i); });
  for (; offset + 2 <= resultLength; offset += 2) writeAt(offset);
  if (resultLength % 2 != 0) out[resultLength - 1] = static_cast<Byte>(packAt(resultLength - 1));
  // Clears the bits of the last byte that came from beyond the row.
  const unsigned paddingBits = (8 - length % 8) % 8;
  out[resultLength - 1] &= isBigEndian ? 0xffU << paddingBits : 0xffU >> paddingBits;
}

void unpackRow(Byte* out, std::size_t resultLength, const Byte* in, std::size_t length,
               bool isBigEndian) {
  const Tag<Byte> d;
  const auto bitOfLane = bitCast<Byte>(
      hn::Set(Tag<std::uint64_t>(), isBigEndian ? 0x0102040810204080 : 0x8040201008040201));
  const auto byteOfLane = hn::ShiftRight<3>(hn::Iota(d, 0));
  const auto unpackAt = [&](std::size_t offset) {
    return hn::Min(hn::And(hn::TableLookupBytes(load(in + offset / 8), byteOfLane), bitOfLane),
                   hn::Set(d, 1));
  };
  const std::size_t bits = length > resultLength / 8 ? resultLength : 8 * length;
  std::size_t offset = 0;
  for (; offset + 16 <= bits; offset += 16) store(unpackAt(offset), out + offset);
  Byte tail[16];
  store(unpackAt(offset), tail);
  copyBytes(reinterpret_cast<std::byte*>(out + offset), reinterpret_cast<std::byte*>(tail),
            bits - offset);
  if (bits < resultLength) std::memset(out + bits, 0, resultLength - bits);
}

bool parseIsBigEndian(std::string_view bitorder) {
  if (bitorder != "big" && bitorder != "little")
    fail(ErrorKind::Value, "bitorder must be 'big' or 'little', but got '{}'", bitorder);
  return bitorder == "big";
}

Array mapRows(RowKernel kernel, const Array& bytes, int axis, std::int64_t resultLength,
              bool isBigEndian) {
  const int last = bytes.ndim() - 1;
  const Order order = resolveOrderA(Order::A, {{&bytes}});
  const Array rows = axis == last ? contiguous(bytes) : copyOf(moveAxis(bytes, axis, last));
  Dims shape = rows.shape();
  shape.back() = resultLength;
  const Array result = Array::empty(shape, DType::UInt8);
  const auto size = static_cast<std::size_t>(result.isSpec() ? 0 : result.size());
  const auto inStep = static_cast<std::size_t>(rows.shape(last));
  const auto outStep = static_cast<std::size_t>(resultLength);
  for (std::size_t in = 0, out = 0; out < size; in += inStep, out += outStep)
    kernel(result.mutableData<Byte>() + out, outStep, rows.data<Byte>() + in, inStep, isBigEndian);
  return last == 0 ? result : convert(moveAxis(result, last, axis), DType::UInt8, order);
}

Array packbits(const Array& a, std::optional<std::int64_t> axis, std::string_view bitorder) {
  if (isInexact(dtypePreferringIntegers(a)))
    fail(ErrorKind::Type, "a must have an integer or bool dtype, but has {}", a.dtype());
  const Array shaped = axis && a.ndim() > 0 ? a.view() : flatten(a);
  const int bitAxis = normalizeAxis(axis.value_or(0), shaped.ndim());
  return mapRows(packRow, a.itemSize() == 1 ? shaped : convert(shaped, DType::Bool), bitAxis,
                 (shaped.shape(bitAxis) + 7) / 8, parseIsBigEndian(bitorder));
}

Array unpackbits(const Array& a, std::optional<std::int64_t> axis,
                 std::optional<std::int64_t> count, std::string_view bitorder) {
  if (a.dtype() != DType::UInt8 && !isWhole(a))
    fail(ErrorKind::Type, "a must have dtype uint8, but has {}", a.dtype());
  const Array bytes = convert(a, DType::UInt8);
  const Array shaped = axis && a.ndim() > 0 ? bytes.view() : flatten(bytes);
  const int bitAxis = normalizeAxis(axis.value_or(0), shaped.ndim());
  const std::int64_t bits = 8 * shaped.shape(bitAxis);
  const std::int64_t length = count.value_or(bits);
  if (length < -bits)
    fail(ErrorKind::Value, "count must be at least {}, but got {}", -bits, length);
  return mapRows(unpackRow, shaped, bitAxis, length < 0 ? bits + length : length,
                 parseIsBigEndian(bitorder));
}

const Operator kPackbits{"packbits(a, axis=None, bitorder: 'big' | 'little'='big')",
                         packbits,
                         {.doc = "Packs the truth of each element into one bit of a uint8 array.",
                          .dtypes = kBool | kIntegers}};
const Operator kUnpackbits{
    "unpackbits(a, axis=None, count=None, bitorder: 'big' | 'little'='big')",
    unpackbits,
    {.doc = "The bits of a uint8 array, as zeros and ones.", .dtypes = setOf(DType::UInt8)}};

}  // namespace
}  // namespace numlane
