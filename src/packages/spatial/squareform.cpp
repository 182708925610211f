#include <algorithm>
#include <cmath>

#include "core/views.h"
#include "iter/convert.h"
#include "kernels/bytes.h"
#include "kernels/count_true.h"
#include "packages/spatial/metric.h"
#include "registry/operator.h"
#include "ufunc/loops/comparison.h"

namespace numlane::spatial {
namespace {

// Calls `use(matrixOffset, vectorOffset, bytes)` for the part of each row above the diagonal.
template <class Use>
void forEachUpperRow(const Array& matrix, Use use) {
  const std::size_t side = getLength(matrix, 0);
  const auto width = static_cast<std::size_t>(matrix.itemSize());
  for (std::size_t row = 0, done = 0; row + 1 < side; ++row) {
    const std::size_t bytes = (side - 1 - row) * width;
    use((row * side + row + 1) * width, done, bytes);
    done += bytes;
  }
}

// Fills the lower triangle from the upper, in bands narrow enough to stay in the cache.
template <class T>
void mirror(T* items, std::size_t side) {
  constexpr std::size_t kBand = 16;
  for (std::size_t first = 0; first < side; first += kBand) {
    for (std::size_t row = first; row < side; ++row) {
      const std::size_t end = std::min(first + kBand, row);
      for (std::size_t column = first; column < end; ++column)
        items[row * side + column] = items[column * side + row];
    }
  }
  for (std::size_t i = 0; i < side; ++i) items[i * side + i] = T{};
}

Array toMatrix(const Array& vector) {
  const std::int64_t length = vector.size();
  const auto side = static_cast<std::int64_t>(std::sqrt(2 * static_cast<double>(length))) + 1;
  if (side * (side - 1) != 2 * length) {
    fail(ErrorKind::Value, "a 1-d X must have n (n - 1) / 2 elements for some n, but has {}",
         length);
  }
  Array matrix = Array::empty({side, side}, vector.dtype());
  if (matrix.isSpec()) return matrix;
  std::byte* target = matrix.mutableData();
  forEachUpperRow(matrix, [&](std::size_t inMatrix, std::size_t inVector, std::size_t bytes) {
    copyBytes(target + inMatrix, vector.data() + inVector, bytes);
  });
  withDType<kWidths>(getDTypeOfWidth(matrix.itemSize()), [&]<DType kDType>() {
    mirror(matrix.mutableData<Element<kDType>>(), getLength(matrix, 0));
  });
  return matrix;
}

void requireNoneTrue(const Array& violations, const char* pattern) {
  const Array truths = convert(violations, DType::Bool);
  const std::int64_t count =
      countTrue(truths.data<std::uint8_t>(), static_cast<std::size_t>(truths.size()));
  if (count != 0) fail(ErrorKind::Value, pattern, count);
}

Array toVector(const Array& matrix, bool checks) {
  const std::int64_t side = matrix.shape(0);
  if (matrix.shape(1) != side)
    fail(ErrorKind::Value, "a 2-d X must be square, but has shape {}", matrix.shape());
  Array vector = Array::empty({side * (side - 1) / 2}, matrix.dtype());
  if (vector.isSpec()) return vector;
  if (checks) {
    requireNoneTrue(notEqual(matrix, reverseAxes(matrix)),
                    "X must be symmetric, but {} elements differ from its transpose");
    requireNoneTrue(copyOf(sliceAxis(flatten(matrix), 0, {0, side, side + 1})),
                    "the diagonal of X must be zero, but {} of its elements are not");
  }
  std::byte* target = vector.mutableData();
  forEachUpperRow(matrix, [&](std::size_t inMatrix, std::size_t inVector, std::size_t bytes) {
    copyBytes(target + inVector, matrix.data() + inMatrix, bytes);
  });
  return vector;
}

Array squareform(const Array& given, std::string_view force, bool checks) {
  const Array x = contiguous(withAtLeastDims(given, 1));
  const std::string direction = toLowerCase(force);
  if (x.ndim() > 2 || direction == (x.ndim() == 1 ? "tovector" : "tomatrix")) {
    fail(ErrorKind::Value, "X must be {}, but has shape {}",
         x.ndim() > 2    ? "1-d or 2-d"
         : x.ndim() == 1 ? "2-d for 'tovector'"
                         : "1-d for 'tomatrix'",
         x.shape());
  }
  return x.ndim() == 1 ? toMatrix(x) : toVector(x, checks);
}

const Operator kSquareform{
    "spatial.squareform(X, force='no', checks=True)",
    squareform,
    {.doc = "A condensed vector of distances as a square matrix, or the reverse."}};

}  // namespace
}  // namespace numlane::spatial
