#include "kernels/bytes.h"

#include <cstring>

#include "kernels/simd.h"

namespace numlane {
namespace {

// From this size, the engine's memory.copy and memory.fill are faster: they use wider vectors.
constexpr std::size_t kMinBulkBytes = 512;

using Byte = std::uint8_t;

template <class T>
HWY_INLINE Vector<Byte> splat(const std::byte* item) {
  T value;
  std::memcpy(&value, item, sizeof value);
  return bitCast<Byte>(hn::Set(Tag<T>(), value));
}

HWY_INLINE Vector<Byte> splatItem(const std::byte* item, std::size_t width) {
  switch (width) {
    case 1: return splat<std::uint8_t>(item);
    case 2: return splat<std::uint16_t>(item);
    case 4: return splat<std::uint32_t>(item);
    case 8: return splat<std::uint64_t>(item);
    default: return load(reinterpret_cast<const Byte*>(item));
  }
}

// For rows of at least one vector. Each row's last store overlaps the previous one by a whole
// number of items.
template <std::size_t kWidth>
void fillRowsOfWidth(std::byte* target, const std::byte* source, std::size_t rowBytes,
                     CopyAxis rows) {
#pragma clang loop unroll(disable)
  for (std::size_t row = 0; row < rows.extent; ++row) {
    const Vector<Byte> pattern = splatItem(source, kWidth);
    auto* out = reinterpret_cast<Byte*>(target);
    store(pattern, out);
    if (rowBytes > 32) {
      store(pattern, out + 16);
#pragma clang loop unroll(disable)
      for (std::size_t offset = 32; offset + 16 < rowBytes; offset += 32) {
        store(pattern, out + offset);
        store(pattern, out + std::min(offset + 16, rowBytes - 16));
      }
    }
    store(pattern, out + rowBytes - 16);
    target += rows.targetStride;
    source += rows.sourceStride;
  }
}

template <std::size_t kChunkBytes>
HWY_INLINE void copyChunks(std::byte* target, const std::byte* source, std::size_t bytes) {
  const std::size_t step = bytes & kChunkBytes;
  if (step != 0) {
    if constexpr (kChunkBytes < 16) {
      std::memcpy(target, source, kChunkBytes);
    } else {
      unrolled<kChunkBytes / 16>([&](std::size_t i) {
        store(load(reinterpret_cast<const Byte*>(source) + 16 * i),
              reinterpret_cast<Byte*>(target) + 16 * i);
      });
    }
  }
  if constexpr (kChunkBytes > 1) copyChunks<kChunkBytes / 2>(target + step, source + step, bytes);
}

}  // namespace

void copyBytes(std::byte* target, const std::byte* source, std::size_t bytes) {
  if (bytes < 64) copyChunks<32>(target, source, bytes);
  else if (bytes < 256) copyChunks<128>(target, source, bytes);
  else std::memcpy(target, source, bytes);
}

void fillItems(std::byte* target, const std::byte* item, std::size_t width, std::size_t count) {
  const Vector<Byte> pattern = splatItem(item, width);
  std::size_t bytes = count * width;
  if (bytes >= kMinBulkBytes && hn::AllTrue(Tag<Byte>(), pattern == splat<Byte>(item))) {
    std::memset(target, static_cast<int>(*item), bytes);
    return;
  }
  auto* out = reinterpret_cast<Byte*>(target);
  for (; bytes >= 64; bytes -= 64, out += 64) {
    unrolled<4>([&](std::size_t i) { store(pattern, out + 16 * i); });
  }
  if (bytes == 0) return;
  alignas(16) Byte tail[64];
  unrolled<4>([&](std::size_t i) { store(pattern, tail + 16 * i); });
  copyBytes(reinterpret_cast<std::byte*>(out), reinterpret_cast<std::byte*>(tail), bytes);
}

void fillPadding(std::byte* target, const std::byte* item, std::size_t width) {
  const Vector<Byte> pattern = splatItem(item, width);
  unrolled<kPaddingBytes / 16>(
      [&](std::size_t i) { store(pattern, reinterpret_cast<Byte*>(target) + 16 * i); });
}

void fillRows(std::byte* target, const std::byte* source, std::size_t width, std::size_t rowBytes,
              CopyAxis rows) {
  switch (width) {
    case 1: return fillRowsOfWidth<1>(target, source, rowBytes, rows);
    case 2: return fillRowsOfWidth<2>(target, source, rowBytes, rows);
    case 4: return fillRowsOfWidth<4>(target, source, rowBytes, rows);
    case 8: return fillRowsOfWidth<8>(target, source, rowBytes, rows);
    default: return fillRowsOfWidth<16>(target, source, rowBytes, rows);
  }
}

void repeatBytes(std::byte* target, std::size_t period, std::size_t bytes) {
  constexpr std::size_t kCachedBytes = 8192;  // the source stops doubling here, to stay in L1
  for (std::size_t done = period; done < bytes;) {
    if (done <= kCachedBytes) period = done;
    const std::size_t chunkBytes = std::min(period, bytes - done);
    copyBytes(target + done, target, chunkBytes);
    done += chunkBytes;
  }
}

}  // namespace numlane
