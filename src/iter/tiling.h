#pragma once

#include "iter/strided_iterator.h"

namespace numlane {

// Any order lets a transposed operand be read in strips that stay in the cache.
enum class TileOrder : std::uint8_t { Any, Sequential };

// Splits coalesced axes into tiles: all of the `ndim - 1` fastest axes, and a chunk of the next.
// Short axes share a tile, so that n x 3 points cost no more calls than one long line.
struct Tiling {
  // Takes axes into the tile, the first `wholeAxes` of them always.
  Tiling(const CoalescedAxes& coalesced, std::size_t widestItem, int wholeAxes);

  // Rewrites `coalesced` so that a StridedIterator from axis `ndim - 1` steps from tile to tile.
  // A tile of one operand takes at most `tileBytes`, unless that is 0.
  void cut(CoalescedAxes& coalesced, std::size_t tileBytes, TileOrder order);

  // Sets the extents to those of the tile that `iterator` is at, and returns its item count.
  std::size_t moveTo(const StridedIterator& iterator) {
    extents[ndim - 1] = std::min(chunk_, chunkedExtent_ - iterator.index(chunkAxis_) * chunk_);
    return innerItems_ * extents[ndim - 1];
  }

  int ndim = 1;
  std::array<std::size_t, kMaxDims + 1> extents;
  std::array<std::array<std::ptrdiff_t, kMaxDims + 1>, kMaxIterated> strides;

 private:
  [[nodiscard]] int findTransposedAxis(const CoalescedAxes& coalesced) const;

  std::size_t widestItem_;
  std::size_t innerItems_ = 1;
  std::size_t chunk_ = 0;
  std::size_t chunkedExtent_ = 0;
  int chunkAxis_ = 0;
};

}  // namespace numlane
