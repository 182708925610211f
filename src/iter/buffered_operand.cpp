#include "iter/buffered_operand.h"

#include "kernels/bytes.h"
#include "kernels/cast.h"
#include "kernels/strided_copy.h"

namespace numlane {

void BufferedOperand::attach(const Tiling& tiling, int operand, DType operandDType, DType loopDType,
                             int firstAxis, int itemAxes) {
  extents_ = tiling.extents.data() + firstAxis;
  strides_ = tiling.strides[operand].data() + firstAxis;
  ndim_ = tiling.ndim - firstAxis;
  itemAxes_ = itemAxes;
  operandDType_ = operandDType;
  loopDType_ = loopDType;
  isContiguous_ = true;
  isBroadcast_ = true;
  std::size_t stride = itemSize(operandDType);
  for (int axis = 0; axis < ndim_; stride *= extents_[axis++]) {
    contiguousStrides_[axis] = static_cast<std::ptrdiff_t>(stride);
    isContiguous_ &= extents_[axis] == 1 || strides_[axis] == contiguousStrides_[axis];
    isBroadcast_ &= axis < itemAxes || strides_[axis] == 0;
  }
  isBroadcast_ &= !isContiguous_;
  isDirect_ = isContiguous_ && castIsCopy(operandDType, loopDType);
}

void BufferedOperand::gather(std::byte* tile, std::size_t items, std::byte* staging) {
  cachedTile_ = tile;
  cachedItems_ = items;
  const int ndim = isBroadcast_ ? itemAxes_ : ndim_;
  if (isBroadcast_) items = itemAxes_ == 0 ? 1 : extents_[0];
  const bool casts = !castIsCopy(operandDType_, loopDType_);
  if (!isContiguous_ && ndim > 0) {
    std::byte* gathered = casts ? staging : scratch;
    copyStrided({gathered, contiguousStrides_.data()}, {tile, strides_}, extents_, ndim,
                itemSize(operandDType_));
    tile = gathered;
  }
  if (casts) {
    castItems(scratch, loopDType_, tile, operandDType_, items);
    tile = scratch;
  }
  if (!isBroadcast_) return;
  const std::size_t width = itemSize(loopDType_);
  if (items == 1) fillPadding(scratch, tile, width);
  else repeatItem(items * width);
}

void BufferedOperand::repeatItem(std::size_t itemBytes) {
  const std::size_t needed = std::max(kPaddingBytes, 4 * itemBytes);
  for (std::size_t filled = itemBytes; filled < needed; filled *= 2)
    copyBytes(scratch + filled, scratch, filled);
}

void BufferedOperand::scatter(std::byte* tile, std::size_t items, std::byte* staging) const {
  std::byte* source = scratch;
  if (!castIsCopy(loopDType_, operandDType_)) {
    source = isContiguous_ ? tile : staging;
    castItems(source, operandDType_, scratch, loopDType_, items);
  }
  if (!isContiguous_)
    copyStrided({tile, strides_}, {source, contiguousStrides_.data()}, extents_, ndim_,
                itemSize(operandDType_));
}

}  // namespace numlane
