#pragma once

#include <cstring>

#include "kernels/cast.h"

namespace numlane {

// Rounds a double to a float dtype. Applied after each step, it gives that dtype's arithmetic,
// because a sum, product or quotient that is rounded first to double comes out the same.
struct Rounder {
  DType dtype;

  double operator()(double value) const {
    if (dtype == DType::Float64) return value;
    return dtype == DType::Float32 ? static_cast<float>(value) : throughCast(value);
  }

 private:
  [[nodiscard, gnu::noinline]] double throughCast(double value) const {
    alignas(16) std::byte items[16 + kPaddingBytes];
    std::memcpy(items, &value, sizeof value);
    castItems(items + 16, dtype, items, DType::Float64, 1);
    castItems(items, DType::Float64, items + 16, dtype, 1);
    std::memcpy(&value, items, sizeof value);
    return value;
  }
};

}  // namespace numlane
