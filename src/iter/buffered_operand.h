#pragma once

#include "iter/tiling.h"
#include "kernels/kernel.h"

namespace numlane {

// Presents one operand's tiles to a kernel as consecutive items of the kernel's dtype, gathering
// and casting through scratch memory only where it has to.
class BufferedOperand {
 public:
  // The tiling's first `firstAxis` axes do not belong to this operand. An input's item spans its
  // first `itemAxes` axes: one where the kernel takes rows, and otherwise none.
  void attach(const Tiling& tiling, int operand, DType operandDType, DType loopDType, int firstAxis,
              int itemAxes);

  // True if every item of a tile is the same one.
  [[nodiscard]] bool isBroadcast() const { return isBroadcast_; }
  [[nodiscard]] bool needsTileScratch() const { return !isDirect_ && !isBroadcast_; }

  // `staging` is used only during the call, so all operands can share one.
  std::byte* read(std::byte* tile, std::size_t items, std::byte* staging) {
    if (isDirect_) return tile;
    // A broadcast operand has the same tile many times.
    if (tile != cachedTile_ || items > cachedItems_) gather(tile, items, staging);
    return scratch;
  }

  [[nodiscard]] std::byte* beginWrite(std::byte* tile) const { return isDirect_ ? tile : scratch; }
  void finishWrite(std::byte* tile, std::size_t items, std::byte* staging) const {
    if (!isDirect_) scatter(tile, items, staging);
  }

  std::byte* scratch = nullptr;  // a tile and its padding, or more for long rows

 private:
  void gather(std::byte* tile, std::size_t items, std::byte* staging);
  void scatter(std::byte* tile, std::size_t items, std::byte* staging) const;
  void repeatItem(std::size_t itemBytes);

  const std::size_t* extents_;
  const std::ptrdiff_t* strides_;
  std::array<std::ptrdiff_t, kMaxDims + 1> contiguousStrides_;
  int ndim_;
  int itemAxes_;
  DType operandDType_;
  DType loopDType_;
  bool isContiguous_;
  bool isDirect_;
  bool isBroadcast_;
  const std::byte* cachedTile_ = nullptr;
  std::size_t cachedItems_ = 0;
};

}  // namespace numlane
