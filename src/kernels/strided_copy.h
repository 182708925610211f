#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "kernels/bytes.h"

namespace numlane {

// Items in memory: the address of the first, and the byte stride of each axis, fastest first.
struct Strided {
  std::byte* data;
  const std::ptrdiff_t* strides;
};

// Copies items of 1, 2, 4, 8 or 16 bytes between any two layouts that do not overlap.
// `ndim` is at least 1. Like a kernel, it may read past the end of the source.
void copyStrided(Strided target, Strided source, const std::size_t* extents, int ndim,
                 std::size_t width);

// Makes a copy start from the other end of an axis.
inline void reverseDirection(CopyAxis& axis, std::byte*& target, const std::byte*& source) {
  const auto last = static_cast<std::ptrdiff_t>(axis.extent - 1);
  target += last * axis.targetStride;
  source += last * axis.sourceStride;
  axis = {axis.extent, -axis.targetStride, -axis.sourceStride};
}

// As copyStrided, for a whole array: it accepts the axes in any order, and chooses the loop order.
class CopyPlan {
 public:
  explicit CopyPlan(int width) : width_(width) {}

  // No extent is 0, and their product is at most kMaxElements. Adding the slowest axis first is
  // cheapest.
  void addAxis(std::int64_t extent, std::int64_t targetStride, std::int64_t sourceStride) {
    if (extent == 1) return;
    axes_[ndim_++] = {static_cast<std::size_t>(extent), static_cast<std::ptrdiff_t>(targetStride),
                      static_cast<std::ptrdiff_t>(sourceStride)};
  }
  // A plan runs once.
  void run(std::byte* target, const std::byte* source);

 private:
  void sortAndCoalesce();
  void choosePlane();
  void copyFrom(int axis, std::byte* target, const std::byte* source) const;

  std::size_t width_;
  int ndim_ = 0;
  std::array<CopyAxis, kMaxDims> axes_;  // slowest first
};

}  // namespace numlane
