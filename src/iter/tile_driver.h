#pragma once

#include <optional>

#include "iter/buffered_operand.h"

namespace numlane {

// Steps through several operands tile by tile, and presents each tile as consecutive items.
// Construct it, attach each operand, and then call `start` and `runTile`.
class TileDriver {
 public:
  // `rowAxes` is 1 if the first axis runs along the inputs' rows, of which an output has one item
  // each, and otherwise 0. The outputs follow the `inputCount` inputs.
  TileDriver(CoalescedAxes& axes, std::size_t widestItem, int inputCount, int rowAxes = 0)
      : axes_(axes),
        tiling_(axes, widestItem, rowAxes),
        inputCount_(inputCount),
        rowAxes_(rowAxes) {}

  // `scratch` holds a tile of the operand, and its padding.
  void attach(int operand, DType operandDType, DType loopDType, std::byte* scratch) {
    const bool isInput = operand < inputCount_;
    operands_[operand].attach(tiling_, operand, operandDType, loopDType, isInput ? 0 : rowAxes_,
                              isInput ? rowAxes_ : 0);
    operands_[operand].scratch = scratch;
    needsScratch_ |= operands_[operand].needsTileScratch();
  }

  [[nodiscard]] bool isBroadcast(int operand) const { return operands_[operand].isBroadcast(); }
  // True if some operand is gathered or cast, so that tiles must fit its scratch memory.
  [[nodiscard]] bool needsScratch() const { return needsScratch_; }

  // A tile takes at most `tileBytes` of each operand, unless that is 0. `staging` is as large as an
  // operand's scratch memory, and is needed only for a strided cast.
  void start(const Pointers& origins, std::size_t tileBytes, std::byte* staging,
             TileOrder order = TileOrder::Any) {
    rowLength_ = rowAxes_ == 0 ? 1 : axes_.extents[0];
    staging_ = staging;
    tiling_.cut(axes_, tileBytes, order);
    tiles_.emplace(axes_, tiling_.ndim - 1, origins);
  }

  // Calls `body(data, count)`, with the address of each operand's items and the number of output
  // items. Returns false after the last tile.
  template <class Body>
  bool runTile(Body&& body) {
    const std::size_t items = tiling_.moveTo(*tiles_);
    const std::size_t count = rowAxes_ == 0 ? items : items / rowLength_;
    for (int i = 0; i < inputCount_; ++i)
      data_[i] = operands_[i].read(tiles_->pointer(i), items, staging_);
    for (int i = inputCount_; i < axes_.operands; ++i)
      data_[i] = operands_[i].beginWrite(tiles_->pointer(i));
    body(data_, count);
    for (int i = inputCount_; i < axes_.operands; ++i)
      operands_[i].finishWrite(tiles_->pointer(i), count, staging_);
    return tiles_->advance();
  }

 private:
  CoalescedAxes& axes_;
  Tiling tiling_;
  int inputCount_;
  int rowAxes_;
  bool needsScratch_ = false;
  std::size_t rowLength_ = 1;
  std::byte* staging_ = nullptr;
  std::optional<StridedIterator> tiles_;
  Pointers data_{};
  std::array<BufferedOperand, kMaxIterated> operands_;
};

}  // namespace numlane
