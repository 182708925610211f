// Under ASan, detects writes to the padding after a buffer, which ASan must let kernels read.
// Otherwise these functions do nothing.
#pragma once

#include "core/buffer.h"

#ifdef __SANITIZE_ADDRESS__

#include <sanitizer/asan_interface.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace numlane {

// The bytes all differ, so that a shifted copy of the padding is detected too.
inline constexpr auto kCanary = [] {
  std::array<std::byte, kPaddingBytes> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(i * 37 + 0xa5);
  return bytes;
}();

inline void poisonBytes(const std::byte* start, std::size_t length) {
  ASAN_POISON_MEMORY_REGION(start, length);
}

inline void writeCanary(std::byte* data, std::int64_t size) {
  std::memcpy(data + size, kCanary.data(), kCanary.size());
}

// Does not check the first `skipped` bytes of the padding.
inline void checkCanary(const std::byte* data, std::int64_t size, std::size_t skipped) {
  if (std::memcmp(data + size + skipped, kCanary.data() + skipped, kPaddingBytes - skipped) == 0)
    return;
  std::fprintf(stderr, "the padding after a buffer of %" PRId64 " bytes was overwritten\n", size);
  std::abort();
}

}  // namespace numlane

#else

namespace numlane {

inline void poisonBytes(const std::byte* /*start*/, std::size_t /*length*/) {}
inline void writeCanary(std::byte* /*data*/, std::int64_t /*size*/) {}
inline void checkCanary(const std::byte* /*data*/, std::int64_t /*size*/, std::size_t /*skipped*/) {
}

}  // namespace numlane

#endif
