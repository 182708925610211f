#include "sparse_layout.h"

#include <cstdlib>

namespace numlane::binding {

SparseLayout::SparseLayout(const Array& array) : blockBytes(array.itemSize()) {
  constexpr std::int64_t kMaxBlockBytes = 1 << 30;
  constexpr std::int64_t kCostPerBlock = 32;
  for (int axis = 0; axis < array.ndim(); ++axis) {
    if (array.shape(axis) == 1 || array.stride(axis) == 0) continue;
    lengths_.push_back(array.shape(axis));
    strides_.push_back(std::abs(array.stride(axis)));
  }
  const auto removeAxis = [&](int axis) {
    lengths_.erase(axis);
    strides_.erase(axis);
  };
  for (int axis = 0; axis < lengths_.size(); ++axis) {
    if (strides_[axis] != blockBytes || lengths_[axis] * blockBytes > kMaxBlockBytes) continue;
    blockBytes *= static_cast<int>(lengths_[axis]);
    removeAxis(std::exchange(axis, -1));
  }
  if (!lengths_.empty()) {
    const auto longest = static_cast<int>(std::ranges::max_element(lengths_) - lengths_.begin());
    blockCount = static_cast<int>(lengths_[longest]);
    blockStride = strides_[longest];
    removeAxis(longest);
  }
  lineCount = lengths_.product();
  // JS copies a short block a word at a time, which is several times slower than in bulk.
  const std::int64_t blockCost =
      std::min(kCostPerBlock + 4 * std::int64_t{blockBytes}, 1024 + std::int64_t{blockBytes});
  cost = lineCount * (kBytesPerExternalAccess + blockCount * blockCost);
}

std::int64_t SparseLayout::getLineStart(std::int64_t line) const {
  std::int64_t start = 0;
  for (int axis = lengths_.size() - 1; axis >= 0; line /= lengths_[axis--])
    start += line % lengths_[axis] * strides_[axis];
  return start;
}

}  // namespace numlane::binding
