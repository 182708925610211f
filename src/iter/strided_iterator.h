#pragma once

#include <array>
#include <cstddef>

#include "core/array.h"
#include "kernels/kernel.h"

namespace numlane {

// A loop has kMaxOperands at most, but a Pipeline has more.
inline constexpr int kMaxIterated = 16;

// The axes along which several operands advance together, fastest first.
struct CoalescedAxes {
  // Broadcasts the operands to `shape`, orders the axes as `axisOrder` (slowest first) does, drops
  // those of length 1, and merges neighbors that every operand crosses evenly. One axis is left at
  // least.
  CoalescedAxes(const Dims& shape, Arrays arrays, const Dims& axisOrder);

  void swapAxes(int a, int b);
  // Adds a fastest axis, whose strides the caller then sets.
  void prependAxis(std::size_t extent);

  int operands;
  int ndim = 0;
  std::array<std::size_t, kMaxDims + 1> extents;
  std::array<std::array<std::ptrdiff_t, kMaxDims + 1>, kMaxIterated> strides;
};

using Pointers = std::array<std::byte*, kMaxIterated>;

// Steps through coalesced axes from `firstAxis` outward, moving one pointer for each operand.
class StridedIterator {
 public:
  StridedIterator(const CoalescedAxes& coalesced, int firstAxis, const Pointers& start);

  // Returns false once every position has been visited.
  bool advance() {
    for (int axis = firstAxis_; axis < coalesced_.ndim; ++axis) {
      const bool wraps = ++index_[axis] == coalesced_.extents[axis];
      const auto steps = static_cast<std::ptrdiff_t>(wraps ? 1 - index_[axis] : 1);
      for (int i = 0; i < coalesced_.operands; ++i)
        pointers_[i] += steps * coalesced_.strides[i][axis];
      if (!wraps) return true;
      index_[axis] = 0;
    }
    return false;
  }

  [[nodiscard]] std::byte* pointer(int operand) const { return pointers_[operand]; }
  [[nodiscard]] std::size_t index(int axis) const { return index_[axis]; }

 private:
  const CoalescedAxes& coalesced_;
  int firstAxis_;
  Pointers pointers_;
  std::array<std::size_t, kMaxDims + 1> index_;
};

}  // namespace numlane
