// The checksum of a member of a zip archive, which fflate does not verify.

#include "iter/convert.h"
#include "registry/operator.h"

namespace numlane {
namespace {

constexpr std::size_t kSlices = 16;
using Tables = std::array<std::array<std::uint32_t, 256>, kSlices>;

// Table i gives the effect of a byte that has i more after it. They would not compress, so they are
// made at run time.
[[gnu::noinline]] void fillTables(Tables& tables) {
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ ((crc & 1U) != 0 ? 0xedb88320U : 0);
      table[byte] = crc;
    }
  }
}

double crc32(const Array& given, std::int64_t previous) {
  static Tables tables;
  if (tables[0][1] == 0) fillTables(tables);
  const Array bytes = convert(given, DType::UInt8, Order::C);
  const auto* at = bytes.data<std::uint8_t>();
  const std::uint8_t* const end = at + bytes.size();
  std::uint32_t crc = ~static_cast<std::uint32_t>(previous);
  for (; std::cmp_greater_equal(end - at, kSlices); at += kSlices) {
    std::uint32_t next = 0;
#pragma clang loop unroll(full)
    for (std::size_t i = kSlices; i-- > 0;)
      next ^= tables[kSlices - 1 - i][at[i] ^ (i < 4 ? crc >> 8 * i & 0xffU : 0)];
    crc = next;
  }
  for (; at != end; ++at) crc = crc >> 8U ^ tables[0][(crc ^ *at) & 0xffU];
  return ~crc;
}

const Operator kCrc32{
    "_crc32(bytes, previous=0)",
    crc32,
    {.doc = "The CRC-32 of some bytes, continued from `previous`.", .role = Role::Internal}};

}  // namespace
}  // namespace numlane
