#include "kernels/transpose.h"

#include <bit>

#include "kernels/simd.h"

namespace numlane {
namespace {

template <class T>
HWY_INLINE Vector<T> loadAt(const std::byte* address) {
  return bitCast<T>(load(reinterpret_cast<const std::uint8_t*>(address)));
}

template <class V>
HWY_INLINE void storeAt(V vector, std::byte* address) {
  store(bitCast<std::uint8_t>(vector), reinterpret_cast<std::uint8_t*>(address));
}

// Applies a perfect shuffle to the items of `vectors`. Each round rotates the bits of an item's
// position by one, so the right number of rounds exchanges rows and columns.
template <class T, std::size_t kCount>
HWY_INLINE void perfectShuffle(Vector<T> (&vectors)[kCount], std::size_t rounds) {
#pragma clang loop unroll(full)
  for (std::size_t round = 0; round < rounds; ++round) {
    Vector<T> shuffled[kCount];
    unrolled<kCount / 2>([&](std::size_t i) {
      shuffled[2 * i] = hn::InterleaveLower(Tag<T>(), vectors[i], vectors[i + kCount / 2]);
      shuffled[2 * i + 1] = hn::InterleaveUpper(Tag<T>(), vectors[i], vectors[i + kCount / 2]);
    });
    unrolled<kCount>([&](std::size_t i) { vectors[i] = shuffled[i]; });
  }
}

// In these kernels, the last block overlaps the previous one, so that there is no tail.
template <class T, std::size_t kChannels>
void interleaveKernel(std::byte* target, const std::byte* const* sources, std::size_t bytes) {
  std::array<const std::byte*, kChannels> planes;
  unrolled<kChannels>([&](std::size_t c) { planes[c] = sources[c]; });
#pragma clang loop unroll(disable)
  for (std::size_t next = 0; next < bytes; next += 16) {
    const std::size_t offset = std::min(next, bytes - 16);
    std::byte* out = target + offset * kChannels;
    Vector<T> vectors[kChannels];
    unrolled<kChannels>([&](std::size_t c) { vectors[c] = loadAt<T>(planes[c] + offset); });
    if constexpr (kChannels == 3) {
      hn::StoreInterleaved3(vectors[0], vectors[1], vectors[2], Tag<T>(),
                            reinterpret_cast<T*>(out));
    } else {
      perfectShuffle<T>(vectors, std::countr_zero(kChannels));
      unrolled<kChannels>([&](std::size_t c) { storeAt(vectors[c], out + 16 * c); });
    }
  }
}

template <class T, std::size_t kChannels>
void deinterleaveKernel(std::byte* target, std::ptrdiff_t planeStride, const std::byte* source,
                        std::size_t bytes) {
#pragma clang loop unroll(disable)
  for (std::size_t next = 0; next < bytes; next += 16) {
    const std::size_t offset = std::min(next, bytes - 16);
    const std::byte* in = source + offset * kChannels;
    Vector<T> vectors[kChannels];
    if constexpr (kChannels == 3) {
      hn::LoadInterleaved3(Tag<T>(), reinterpret_cast<const T*>(in), vectors[0], vectors[1],
                           vectors[2]);
    } else {
      unrolled<kChannels>([&](std::size_t c) { vectors[c] = loadAt<T>(in + 16 * c); });
      perfectShuffle<T>(vectors, std::countr_zero(kLanes<T>));
    }
    unrolled<kChannels>(
        [&](std::ptrdiff_t c) { storeAt(vectors[c], target + offset + c * planeStride); });
  }
}

// Transposes squares of one vector a side, from `first` to `end` along the inner axis.
template <class T>
void squaresKernel(std::byte* target, std::ptrdiff_t targetStride, const std::byte* source,
                   CopyAxis inner, std::size_t first, std::size_t end) {
  constexpr std::size_t kSide = kLanes<T>;
#pragma clang loop unroll(disable)
  for (std::size_t next = first; next < end; next += kSide) {
    const auto offset = static_cast<std::ptrdiff_t>(std::min(next, inner.extent - kSide));
    const std::byte* in = source + offset * inner.sourceStride;
    std::byte* out = target + offset * inner.targetStride;
    Vector<T> rows[kSide];
    unrolled<kSide>([&](std::ptrdiff_t i) { rows[i] = loadAt<T>(in + i * inner.sourceStride); });
    perfectShuffle<T>(rows, std::countr_zero(kSide));
    unrolled<kSide>([&](std::ptrdiff_t i) { storeAt(rows[i], out + i * targetStride); });
  }
}

struct Kernels {
  std::array<decltype(&interleaveKernel<std::uint8_t, 2>), kMaxChannels - 1> interleave;
  std::array<decltype(&deinterleaveKernel<std::uint8_t, 2>), kMaxChannels - 1> deinterleave;
  decltype(&squaresKernel<std::uint8_t>) squares;
};

template <class T>
constexpr Kernels kKernels{
    {interleaveKernel<T, 2>, interleaveKernel<T, 3>, interleaveKernel<T, 4>},
    {deinterleaveKernel<T, 2>, deinterleaveKernel<T, 3>, deinterleaveKernel<T, 4>},
    squaresKernel<T>};

const Kernels& getKernels(std::size_t width) {
  static constexpr std::array kByWidth{kKernels<std::uint8_t>, kKernels<std::uint16_t>,
                                       kKernels<std::uint32_t>, kKernels<std::uint64_t>};
  return kByWidth[std::countr_zero(width)];
}

bool hasChannelKernel(std::size_t channels, std::size_t count, std::size_t width) {
  return channels >= 2 && channels <= kMaxChannels && width < 16 && count * width >= 16;
}

void transposeSquares(std::byte* target, const std::byte* source, CopyAxis inner, CopyAxis outer,
                      std::size_t width) {
  // The source rows whose cache lines stay in use from one column of squares to the next.
  constexpr std::size_t kStripRows = 128;
  const std::size_t side = 16 / width;
  for (std::size_t first = 0; first < inner.extent; first += kStripRows) {
    const std::size_t end = std::min(first + kStripRows, inner.extent);
    for (std::size_t next = 0; next < outer.extent; next += side) {
      const auto offset = static_cast<std::ptrdiff_t>(std::min(next, outer.extent - side));
      getKernels(width).squares(target + offset * outer.targetStride, outer.targetStride,
                                source + offset * outer.sourceStride, inner, first, end);
    }
  }
}

}  // namespace

bool interleave(std::byte* target, std::span<const std::byte* const> planes, std::size_t count,
                std::size_t width) {
  if (!hasChannelKernel(planes.size(), count, width)) return false;
  getKernels(width).interleave[planes.size() - 2](target, planes.data(), count * width);
  return true;
}

bool transposePlane(std::byte* target, const std::byte* source, CopyAxis inner, CopyAxis outer,
                    std::size_t width) {
  if (outer.sourceStride < 0) reverseDirection(outer, target, source);
  if (inner.extent <= kMaxChannels && std::cmp_equal(outer.targetStride, inner.extent * width)) {
    std::array<const std::byte*, kMaxChannels> planes{};
    for (std::size_t c = 0; c < inner.extent; ++c)
      planes[c] = source + static_cast<std::ptrdiff_t>(c) * inner.sourceStride;
    if (interleave(target, {planes.data(), inner.extent}, outer.extent, width)) return true;
  }
  if (hasChannelKernel(outer.extent, inner.extent, width) &&
      std::cmp_equal(inner.sourceStride, outer.extent * width)) {
    getKernels(width).deinterleave[outer.extent - 2](target, outer.targetStride, source,
                                                     inner.extent * width);
    return true;
  }
  if (width == 16 || inner.sourceStride == 0 || std::min(inner.extent, outer.extent) * width < 16)
    return false;
  transposeSquares(target, source, inner, outer, width);
  return true;
}

}  // namespace numlane
