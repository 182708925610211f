#include "kernels/gemm.h"

#include <bit>
#include <cstring>

#include "core/element.h"
#include "kernels/simd.h"
#include "kernels/strided_copy.h"

namespace numlane {
namespace {

// A tile of the product stays in registers: 8 of the 15 that engines have on x86-64.
constexpr std::size_t kTileRows = 4;
constexpr std::size_t kPanelBytes = 32;
// A strip of `a` of this depth stays in the L1 cache, and a packed block of `b` in the L2.
constexpr std::size_t kBlockDepth = 256;
constexpr std::size_t kBlockRowBytes = 1024;
constexpr std::size_t kPackedRows = 16;

template <class T>
HWY_INLINE const T* itemsAt(const std::byte* bytes) {
  return reinterpret_cast<const T*>(bytes);
}

template <class T>
HWY_INLINE Vector<T> splatAt(const T* item) {
  T value;
  std::memcpy(&value, item, sizeof value);
  return hn::Set(Tag<T>(), value);
}

// Copies a block into C order.
void pack(std::byte* target, std::size_t targetRowBytes, MatrixView source, std::size_t rows,
          std::size_t columns, std::size_t width) {
  const std::array extents{columns, rows};
  const std::array targetStrides{static_cast<std::ptrdiff_t>(width),
                                 static_cast<std::ptrdiff_t>(targetRowBytes)};
  const std::array sourceStrides{source.columnStride, source.rowStride};
  copyStrided({target, targetStrides.data()},
              {const_cast<std::byte*>(source.data), sourceStrides.data()}, extents.data(), 2,
              width);
}

template <class T>
HWY_INLINE void storeRow(T* out, Vector<T> left, Vector<T> right, std::size_t count,
                         double weight) {
  if (weight != 0) {
    if constexpr (std::is_same_v<T, double>) {
      left *= hn::Set(Tag<T>(), weight);
      right *= hn::Set(Tag<T>(), weight);
    }
    left += load(out);
    right += load(out + kLanes<T>);
  }
  if (count >= kLanes<T>) {
    store(left, out);
    left = right;
    out += kLanes<T>;
    count -= kLanes<T>;
  }
  if (count >= kLanes<T>) store(left, out);
  else if (count > 0) hn::StoreN(left, Tag<T>(), out, count);
}

// With kPacked, the strides are constants, which saves instructions in the inner loop.
template <class T, bool kPacked>
[[gnu::noinline]] void multiplyPanels(const Strip& strip) {
  const auto [rows, depth, columns] = strip.shape;
  const std::ptrdiff_t aStep = kPacked ? sizeof(T) : strip.a.columnStride;
  const std::ptrdiff_t bStep = kPacked ? kPanelBytes : strip.bRowStride;
  const std::byte* panel = strip.b;
  for (std::size_t column = 0; column < columns;
       column += 2 * kLanes<T>, panel += strip.bPanelStride) {
    const std::byte* a[kTileRows];
    Vector<T> sums[kTileRows][2];
    unrolled<kTileRows>([&](std::size_t i) {
      // Missing rows repeat the last one, and are not stored.
      a[i] = strip.a.from(std::min(i, rows - 1), 0).data;
      sums[i][0] = sums[i][1] = hn::Zero(Tag<T>());
    });
    const std::byte* b = panel;
    std::ptrdiff_t offset = 0;
    // V8 does all of a loop's loads before its arithmetic, so unrolling would spill registers.
#pragma clang loop unroll(disable)
    for (std::size_t k = 0; k < depth; ++k, b += bStep, offset += aStep) {
      const auto left = load(itemsAt<T>(b));
      const auto right = load(itemsAt<T>(b) + kLanes<T>);
      unrolled<kTileRows>([&](std::size_t i) {
        const auto factor = splatAt(itemsAt<T>(a[i] + offset));
        sums[i][0] += factor * left;
        sums[i][1] += factor * right;
      });
    }
    unrolled<kTileRows>([&](std::size_t i) __attribute__((always_inline)) {
      if (i >= rows) return;
      storeRow(reinterpret_cast<T*>(strip.product + i * strip.productRowBytes) + column, sums[i][0],
               sums[i][1], columns - column, strip.weight);
    });
  }
}

template <class T>
void multiplyStrip(const Strip& strip) {
  if (strip.a.columnStride == sizeof(T) && strip.bRowStride == kPanelBytes)
    multiplyPanels<T, true>(strip);
  else multiplyPanels<T, false>(strip);
}

void packPanels(std::byte* target, MatrixView b, std::size_t depth, std::size_t columns,
                std::size_t width) {
  const std::size_t panelColumns = kPanelBytes / width;
  for (std::size_t column = 0; column < columns;
       column += panelColumns, target += depth * kPanelBytes) {
    const MatrixView panel = b.from(0, column);
    if (columns - column < panelColumns)
      std::memset(target, 0, depth * kPanelBytes);  // stale subnormals are slow
    if (columns - column < panelColumns || !std::cmp_equal(b.columnStride, width)) {
      pack(target, kPanelBytes, panel, depth, std::min(panelColumns, columns - column), width);
      continue;
    }
    for (std::size_t k = 0; k < depth; ++k) {
      const auto* row = itemsAt<std::uint8_t>(panel.from(k, 0).data);
      unrolled<2>([&](std::size_t i) {
        store(load(row + 16 * i),
              reinterpret_cast<std::uint8_t*>(target) + k * kPanelBytes + 16 * i);
      });
    }
  }
}

using StripKernel = void (*)(const Strip&);

void multiplyBlocks(std::byte* product, MatrixView a, MatrixView b, const ProductShape& shape,
                    std::size_t width, StripKernel multiply) {
  const auto [rows, depth, columns] = shape;
  const std::size_t rowBytes = columns * width;
  const bool packsA = depth > 1 && columns > 32 && !std::cmp_equal(a.columnStride, width);
  const bool packsB =
      (columns > 1 && !std::cmp_equal(b.columnStride, width)) ||
      (std::cmp_greater(std::abs(b.rowStride), 4 * kPanelBytes) && depth * rowBytes > 8192);
  const std::size_t blockDepth = std::min(depth, kBlockDepth);
  const std::size_t blockColumns = std::min(columns, kBlockRowBytes / width);
  const std::size_t aBytes = packsA ? kPackedRows * blockDepth * width : 0;
  const std::size_t bBytes = packsB ? blockDepth * (blockColumns * width + kPanelBytes) : 0;
  Scratch onStack;
  const BufferRef onHeap = aBytes + bBytes > kTileBytes
                               ? Buffer::allocate(static_cast<std::int64_t>(aBytes) + bBytes)
                               : BufferRef();
  std::byte* const packedA = onHeap.get() != nullptr ? onHeap->at(0) : onStack.bytes;
  std::byte* const packedB = packedA + aBytes;

  for (std::size_t column = 0; column < columns; column += blockColumns) {
    for (std::size_t k = 0; k < depth; k += blockDepth) {
      Strip strip{nullptr,
                  rowBytes,
                  a,
                  b.from(k, column).data,
                  b.rowStride,
                  kPanelBytes,
                  {0, std::min(blockDepth, depth - k), std::min(blockColumns, columns - column)},
                  k > 0 ? 1.0 : 0.0};
      const std::size_t stripBytes = strip.shape.depth * width;
      const MatrixView packed{packedA, static_cast<std::ptrdiff_t>(stripBytes),
                              static_cast<std::ptrdiff_t>(width)};
      if (packsB) {
        packPanels(packedB, b.from(k, column), strip.shape.depth, strip.shape.columns, width);
        strip.b = packedB;
        strip.bRowStride = kPanelBytes;
        strip.bPanelStride = strip.shape.depth * kPanelBytes;
      }
      for (std::size_t row = 0; row < rows; row += kTileRows) {
        if (packsA && row % kPackedRows == 0) {
          pack(packedA, stripBytes, a.from(row, k), std::min(kPackedRows, rows - row),
               strip.shape.depth, width);
        }
        strip.a = packsA ? packed.from(row % kPackedRows, 0) : a.from(row, k);
        strip.product = product + row * rowBytes + column * width;
        strip.shape.rows = std::min(kTileRows, rows - row);
        multiply(strip);
      }
    }
  }
}

// The sums of the products of kRows rows with a vector, all of consecutive items.
template <class T, std::size_t kRows>
HWY_INLINE void dotRows(T* out, MatrixView rows, const T* vector, std::size_t depth) {
  constexpr std::size_t kVectors = kRows == 1 ? 4 : 2;
  const Tag<T> d;
  const T* row[kRows];
  Vector<T> sums[kRows][kVectors];
  unrolled<kRows>([&](std::size_t i) {
    row[i] = itemsAt<T>(rows.from(i, 0).data);
    unrolled<kVectors>([&](std::size_t j) { sums[i][j] = hn::Zero(d); });
  });
  std::size_t k = 0;
#pragma clang loop unroll(disable)
  for (; k + kVectors * kLanes<T> <= depth; k += kVectors * kLanes<T>) {
    unrolled<kVectors>([&](std::size_t j) {
      const auto factor = load(vector + k + j * kLanes<T>);
      unrolled<kRows>(
          [&](std::size_t i) { sums[i][j] += factor * load(row[i] + k + j * kLanes<T>); });
    });
  }
#pragma clang loop unroll(disable)
  for (; k < depth; k += kLanes<T>) {
    const auto inBounds = hn::FirstN(d, std::min(depth - k, kLanes<T>));
    const auto factor = hn::IfThenElseZero(inBounds, load(vector + k));
    unrolled<kRows>([&](std::size_t i) {
      sums[i][0] += factor * hn::IfThenElseZero(inBounds, load(row[i] + k));
    });
  }
  unrolled<kRows>([&](std::size_t i) {
    unrolled<kVectors - 1>([&](std::size_t j) { sums[i][0] += sums[i][j + 1]; });
    out[i] = hn::ReduceSum(d, sums[i][0]);
  });
}

// dotRows with pairwise summation, so that the rounding error grows with log(depth).
template <class T, std::size_t kRows>
void dotRowsPairwise(T* out, MatrixView rows, const T* vector, std::size_t depth) {
  constexpr std::size_t kMaxLeafDepth = kRows == 1 ? 4096 : 1024;
  if (depth <= kMaxLeafDepth) return dotRows<T, kRows>(out, rows, vector, depth);
  const std::size_t half = depth / 32 * 16;
  T secondHalf[kRows];
  dotRowsPairwise<T, kRows>(out, rows, vector, half);
  dotRowsPairwise<T, kRows>(secondHalf, rows.from(0, half), vector + half, depth - half);
  unrolled<kRows>([&](std::size_t i) { out[i] += secondHalf[i]; });
}

template <class T>
T dotPairwise(const T* a, const T* b, std::size_t depth) {
  T sum;
  dotRowsPairwise<T, 1>(&sum, {reinterpret_cast<const std::byte*>(a), 0, sizeof(T)}, b, depth);
  return sum;
}

// For a matrix whose rows are consecutive items.
template <class T>
void multiplyMatrixVector(T* out, MatrixView matrix, const T* vector, std::size_t rows,
                          std::size_t depth) {
  std::size_t row = 0;
  // Short rows inline the kernel, because a call would dominate their cost.
  for (; depth <= 1024 && row + 4 <= rows; row += 4)
    dotRows<T, 4>(out + row, matrix.from(row, 0), vector, depth);
  for (; row + 4 <= rows; row += 4)
    dotRowsPairwise<T, 4>(out + row, matrix.from(row, 0), vector, depth);
  for (; row < rows; ++row)
    out[row] = dotPairwise(itemsAt<T>(matrix.from(row, 0).data), vector, depth);
}

// For a matrix with contiguous columns: accumulates a multiple of each.
template <class T>
void combineColumns(T* out, MatrixView matrix, MatrixView vector, std::size_t rows,
                    std::size_t depth) {
  std::memset(out, 0, rows * sizeof(T));
  const auto addColumns = [&]<std::size_t kColumns>(std::size_t first) {
    const T* column[kColumns];
    Vector<T> factors[kColumns];
    unrolled<kColumns>([&](std::size_t j) {
      column[j] = itemsAt<T>(matrix.from(0, first + j).data);
      factors[j] = splatAt(itemsAt<T>(vector.from(first + j, 0).data));
    });
    const auto sumAt = [&](std::size_t i) {
      auto sum = load(out + i);
      unrolled<kColumns>([&](std::size_t j) { sum += factors[j] * load(column[j] + i); });
      return sum;
    };
    std::size_t i = 0;
#pragma clang loop unroll(disable)
    for (; i + kLanes<T> <= rows; i += kLanes<T>) store(sumAt(i), out + i);
    if (i < rows) hn::StoreN(sumAt(i), Tag<T>(), out + i, rows - i);
  };
  std::size_t k = 0;
  for (; k + 6 <= depth; k += 6) addColumns.template operator()<6>(k);
  for (; k + 3 <= depth; k += 3) addColumns.template operator()<3>(k);
  if (depth - k == 2) addColumns.template operator()<2>(k);
  if (depth - k == 1) addColumns.template operator()<1>(k);
}

// Splits the depth in halves down to `maxLeafDepth`, and adds the partial products pairwise.
// `scratch` holds one product for each level of the recursion.
template <class T>
void multiplyHalves(Gemm kernel, std::size_t maxLeafDepth, T* out, T* scratch, MatrixView a,
                    MatrixView b, const ProductShape& shape) {
  const auto [rows, depth, columns] = shape;
  if (depth <= maxLeafDepth) return kernel(reinterpret_cast<std::byte*>(out), a, b, shape);
  const std::size_t half = depth / 2;
  const std::size_t size = rows * columns;
  multiplyHalves(kernel, maxLeafDepth, out, scratch, a, b, {rows, half, columns});
  multiplyHalves(kernel, maxLeafDepth, scratch, scratch + size, a.from(0, half), b.from(half, 0),
                 {rows, depth - half, columns});
  for (std::size_t i = 0; i < size; ++i) out[i] += scratch[i];
}

// Runs a kernel that sums sequentially, so that its rounding error grows with log(depth).
template <class T>
void multiplyPairwise(Gemm kernel, std::size_t maxLeafDepth, std::byte* product, MatrixView a,
                      MatrixView b, const ProductShape& shape) {
  if (std::is_integral_v<T> || shape.depth <= maxLeafDepth) return kernel(product, a, b, shape);
  const std::int64_t levelCount = std::bit_width((shape.depth - 1) / maxLeafDepth);
  const BufferRef scratch = Buffer::allocate(
      levelCount * static_cast<std::int64_t>(shape.rows * shape.columns * sizeof(T)));
  multiplyHalves(kernel, maxLeafDepth, reinterpret_cast<T*>(product),
                 reinterpret_cast<T*>(scratch->at(0)), a, b, shape);
}

template <class T>
void multiplyByColumns(std::byte* product, MatrixView a, MatrixView b, const ProductShape& shape) {
  combineColumns(reinterpret_cast<T*>(product), a, b, shape.rows, shape.depth);
}

template <class T>
void multiplyByTiles(std::byte* product, MatrixView a, MatrixView b, const ProductShape& shape) {
  multiplyBlocks(product, a, b, shape, sizeof(T), multiplyStrip<T>);
}

template <class T>
void gemm(std::byte* product, MatrixView a, MatrixView b, const ProductShape& shape) {
  const auto [rows, depth, columns] = shape;
  if (rows == 1 && columns > 1)
    return gemm<T>(product, b.transposed(), a.transposed(), {columns, depth, 1});
  constexpr std::ptrdiff_t kWidth = sizeof(T);
  auto* out = reinterpret_cast<T*>(product);
  // Where rows and columns are both contiguous, as in a convolution, short rows vectorize poorly.
  const bool hasContiguousColumns = columns == 1 && a.rowStride == kWidth && rows > 1;
  if (columns == 1 && a.columnStride == kWidth && b.rowStride == kWidth &&
      !(hasContiguousColumns && depth < 64)) {
    return multiplyMatrixVector(out, a, itemsAt<T>(b.data), rows, depth);
  }
  if (hasContiguousColumns)
    return multiplyPairwise<T>(multiplyByColumns<T>, 512, product, a, b, shape);
  // As in the covariance of a few variables, where a tile would be mostly empty.
  if (columns < 4 && depth >= 64 && a.columnStride == kWidth && b.rowStride == kWidth) {
    for (std::size_t i = 0; i < rows * columns; ++i)
      out[i] = dotPairwise(itemsAt<T>(a.from(i / columns, 0).data),
                           itemsAt<T>(b.from(0, i % columns).data), depth);
    return;
  }
  multiplyPairwise<T>(multiplyByTiles<T>, 16 * kBlockDepth, product, a, b, shape);
}

}  // namespace

void addStrip(const Strip& strip) { multiplyStrip<double>(strip); }

Gemm getGemmKernel(DType dtype) {
  return withDType<kGemmDTypes>(dtype,
                                []<DType kDType>() -> Gemm { return gemm<Element<kDType>>; });
}

}  // namespace numlane
