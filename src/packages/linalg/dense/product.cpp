// Accumulating column-major products, real and complex, on gemm's float64 kernel.
#include "kernels/gemm.h"
#include "packages/linalg/dense/kernels.h"

namespace numlane::dense {
namespace {

constexpr Index kStripColumns = 4;
constexpr Index kPanelBytes = 32;
// Up to this size, packing costs more than the product.
constexpr Index kMaxUnpackedSize = 3;

template <class T>
const std::byte* asBytes(const T* elements) {
  return reinterpret_cast<const std::byte*>(elements);
}

// op(matrix), from some element on.
template <class T>
struct Operand {
  const T* data;
  Index rowStride;
  Index columnStride;
  bool isConjugated;

  Operand(View<T> matrix, Op op, Index row, Index column)
      : rowStride(op == Op::None ? 1 : matrix.stride),
        columnStride(op == Op::None ? matrix.stride : 1),
        isConjugated(op == Op::Adjoint) {
    data = matrix.data + row * rowStride + column * columnStride;
  }

  T operator()(Index row, Index column) const {
    const T element = data[row * rowStride + column * columnStride];
    return isConjugated ? conj(element) : element;
  }
};

// A complex column is packed as itself and i times itself, to be multiplied by the real and the
// imaginary part of an element of b. That makes the complex product a real one of twice the depth.
template <class T>
void packPanels(T* target, Operand<T> a, Index rowCount, Index depth) {
  constexpr Index kPanelRows = kPanelBytes / sizeof(T);
  for (Index row = 0; row < rowCount; row += kPanelRows) {
    Index rows[kPanelRows];  // missing rows repeat the last one, and are not stored
    for (Index i = 0; i < kPanelRows; ++i) rows[i] = std::min(row + i, rowCount - 1);
    for (Index k = 0; k < depth; ++k, target += kPanelRows * kComponentCount<T>) {
      for (Index i = 0; i < kPanelRows; ++i) {
        const T element = target[i] = a(rows[i], k);
        if constexpr (kIsComplex<T>) target[kPanelRows + i] = {-element.im, element.re};
      }
    }
  }
}

}  // namespace

template <class T>
void addProduct(View<T> c, double weight, View<T> a, Op opA, View<T> b, Op opB) {
  constexpr Index kComponents = kComponentCount<T>;
  constexpr Index kElementBytes = sizeof(T);
  // A strip of b stays in the L1 cache, and a packed block of a in the L2.
  constexpr Index kBlockDepth = 256 / kComponents;
  constexpr Index kBlockRows = 128 / kComponents;
  const Index totalDepth = opA == Op::None ? a.columns : a.rows;
  if (c.rows == 0 || c.columns == 0 || totalDepth == 0) return;
  if (std::max({c.rows, c.columns, totalDepth}) <= kMaxUnpackedSize) {
    const Operand<T> left(a, opA, 0, 0);
    const Operand<T> right(b, opB, 0, 0);
    for (Index j = 0; j < c.columns; ++j) {
      for (Index i = 0; i < c.rows; ++i) {
        T sum{0};
#pragma clang loop vectorize(disable) unroll(disable)
        for (Index k = 0; k < totalDepth; ++k) sum += left(i, k) * right(k, j);
        c(i, j) += weight * sum;
      }
    }
    return;
  }
  const Index maxDepth = std::min(totalDepth, kBlockDepth);
  const Workspace<T> packedA((std::min(c.rows, kBlockRows) + 3) * maxDepth * kComponents);
  const Workspace<T> packedB(kStripColumns * maxDepth);

  for (Index k = 0; k < totalDepth; k += kBlockDepth) {
    const Index depth = std::min(kBlockDepth, totalDepth - k);
    for (Index row = 0; row < c.rows; row += kBlockRows) {
      const Index rowCount = std::min(kBlockRows, c.rows - row);
      packPanels(packedA.data(), Operand<T>(a, opA, row, k), rowCount, depth);
      for (Index column = 0; column < c.columns; column += kStripColumns) {
        const Index columnCount = std::min(kStripColumns, c.columns - column);
        const Operand<T> strip(b, opB, k, column);
        MatrixView factors{asBytes(strip.data), strip.columnStride * kElementBytes, sizeof(double)};
        if (opB != Op::None) {
          for (Index j = 0; j < columnCount; ++j)
            for (Index i = 0; i < depth; ++i) packedB[j * depth + i] = strip(i, j);
          factors = {asBytes(packedB.data()), depth * kElementBytes, sizeof(double)};
        }
        // A column-major product is the row-major one of the transposes, in the other order.
        addStrip({.product = reinterpret_cast<std::byte*>(&c(row, column)),
                  .productRowBytes = static_cast<std::size_t>(c.stride) * sizeof(T),
                  .a = factors,
                  .b = asBytes(packedA.data()),
                  .bRowStride = kPanelBytes,
                  .bPanelStride = static_cast<std::size_t>(depth * kComponents) * kPanelBytes,
                  .shape = {static_cast<std::size_t>(columnCount),
                            static_cast<std::size_t>(depth) * kComponents,
                            static_cast<std::size_t>(rowCount) * kComponents},
                  .weight = weight});
      }
    }
  }
}

template void addProduct(View<double>, double, View<double>, Op, View<double>, Op);
template void addProduct(View<Complex>, double, View<Complex>, Op, View<Complex>, Op);

}  // namespace numlane::dense
