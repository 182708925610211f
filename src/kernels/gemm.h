#pragma once

#include <cstddef>

#include "core/dtype.h"

// The one matrix-product kernel.
namespace numlane {

// Strides are in bytes.
struct MatrixView {
  const std::byte* data;
  std::ptrdiff_t rowStride;
  std::ptrdiff_t columnStride;

  [[nodiscard]] MatrixView transposed() const { return {data, columnStride, rowStride}; }
  [[nodiscard]] MatrixView from(std::size_t row, std::size_t column) const {
    const auto offset = static_cast<std::ptrdiff_t>(row) * rowStride +
                        static_cast<std::ptrdiff_t>(column) * columnStride;
    return {data + offset, rowStride, columnStride};
  }
};

// (rows x depth) times (depth x columns). None of them is zero.
struct ProductShape {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
};

// Up to 4 rows of a product, over one block of depth and of columns.
struct Strip {
  std::byte* product;
  std::size_t productRowBytes;
  MatrixView a;
  const std::byte* b;  // panels that are 32 bytes wide
  std::ptrdiff_t bRowStride;
  std::size_t bPanelStride;
  ProductShape shape;
  // If not 0, the result times `weight` is added to `product` instead of overwriting it.
  double weight;
};

// For float64.
void addStrip(const Strip& strip);

// Writes a times b, in C order. Like any kernel, it may read past the end of its inputs.
using Gemm = void (*)(std::byte* product, MatrixView a, MatrixView b, const ProductShape& shape);

inline constexpr DTypeSet kGemmDTypes =
    setOf(DType::UInt32, DType::UInt64, DType::Float32, DType::Float64);
Gemm getGemmKernel(DType dtype);

}  // namespace numlane
