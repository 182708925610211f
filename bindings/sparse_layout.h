#pragma once

#include "core/array.h"

namespace numlane::binding {

// The elements of an array as lines of evenly spaced blocks of contiguous bytes, so that a column
// can be copied without the gaps between its elements. Offsets count from the array's lowest byte.
class SparseLayout {
 public:
  // `array` is not empty.
  explicit SparseLayout(const Array& array);

  [[nodiscard]] std::int64_t getLineStart(std::int64_t line) const;

  int blockBytes;
  int blockCount = 1;  // of each line
  std::int64_t blockStride = 0;
  std::int64_t lineCount;
  // The length of a contiguous span that takes as long to copy.
  std::int64_t cost;

 private:
  // The axes that repeat the line.
  Dims lengths_;
  Dims strides_;
};

}  // namespace numlane::binding
