#include "iter/tiling.h"

#include <cstdlib>

namespace numlane {
namespace {

// A line shorter than this costs more to call a kernel on than to gather with its neighbors.
constexpr std::size_t kShortLineBytes = 256;
// Engines switch to optimized code only between calls, so even contiguous work is split.
constexpr std::size_t kMaxItemsPerCall = 1U << 16U;
// The cache lines that a strip of a transposed operand keeps in use.
constexpr std::size_t kStripItems = 256;
constexpr std::ptrdiff_t kCacheLine = 64;

}  // namespace

Tiling::Tiling(const CoalescedAxes& coalesced, std::size_t widestItem, int wholeAxes)
    : widestItem_(widestItem) {
  for (int axis = 0;; ++axis, ++ndim) {
    extents[axis] = coalesced.extents[axis];
    for (int i = 0; i < coalesced.operands; ++i) strides[i][axis] = coalesced.strides[i][axis];
    const bool isShort = innerItems_ * extents[axis] < kShortLineBytes / widestItem;
    if (ndim == coalesced.ndim || (axis >= wholeAxes && !isShort)) break;
    innerItems_ *= extents[axis];
  }
}

// An outer axis along which an operand that jumps between cache lines within a tile stays in them.
int Tiling::findTransposedAxis(const CoalescedAxes& coalesced) const {
  for (int i = 0; i < coalesced.operands; ++i) {
    if (std::abs(coalesced.strides[i][ndim - 1]) < kCacheLine) continue;
    for (int axis = ndim; axis < coalesced.ndim; ++axis) {
      const std::ptrdiff_t stride = std::abs(coalesced.strides[i][axis]);
      if (stride != 0 && stride < kCacheLine) return axis;
    }
  }
  return -1;
}

void Tiling::cut(CoalescedAxes& coalesced, std::size_t tileBytes, TileOrder order) {
  chunkAxis_ = ndim - 1;
  chunkedExtent_ = coalesced.extents[chunkAxis_];
  const std::size_t items = tileBytes != 0 ? tileBytes / widestItem_ : kMaxItemsPerCall;
  chunk_ = std::max<std::size_t>(items / innerItems_, 1);
  const int transposedAxis =
      order == TileOrder::Any && chunkedExtent_ > kStripItems ? findTransposedAxis(coalesced) : -1;
  if (transposedAxis >= 0) chunk_ = std::min(chunk_, kStripItems);
  chunk_ = std::min(chunk_, chunkedExtent_);

  coalesced.extents[chunkAxis_] = (chunkedExtent_ + chunk_ - 1) / chunk_;
  for (int i = 0; i < coalesced.operands; ++i)
    coalesced.strides[i][chunkAxis_] *= static_cast<std::ptrdiff_t>(chunk_);
  if (transposedAxis < 0) return;
  // Finish one strip before starting the next.
  coalesced.swapAxes(chunkAxis_, transposedAxis);
  chunkAxis_ = transposedAxis;
}

}  // namespace numlane
