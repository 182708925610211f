#pragma once

#include <algorithm>
#include <array>

#include "packages/spatial/metric.h"

namespace numlane::spatial {

// The distances from the rows of one table to some rows of another, which are called columns after
// their axis in the result. Each lane takes one pair and accumulates its coordinates in order, in
// float64, so a distance never depends on what is computed beside it.
class Pairwise {
 public:
  // Both tables come from Metric::prepare, and have at least one row.
  Pairwise(const Metric& metric, const Array& rows, const Array& columns);

  // The distances from a row to at most kBlock columns. They are valid until the next call.
  const double* computeDistances(std::size_t row, std::span<const std::uint32_t> columns);

  // Calls `use(row, firstColumn, distances)` until all pairs are covered, or only those whose
  // column comes after their row. Each row gets its columns in order.
  template <class Use>
  void forEachStrip(bool isUpperTriangle, Use use) {
    for (std::size_t first = 0; first < columnCount_; first += capacity_) {
      const std::size_t end = std::min(first + capacity_, columnCount_);
      pack(first, end);
      const std::size_t rows = isUpperTriangle ? end - 1 : rowCount_;
      for (std::size_t row = 0; row < rows; row += 2) {
        const std::size_t count = std::min<std::size_t>(2, rows - row);
        run(row, count, isUpperTriangle && row > first ? (row - first) / kBlock : 0);
        for (std::size_t i = 0; i < count; ++i) {
          const std::size_t from = isUpperTriangle ? std::max(first, row + i + 1) : first;
          use(row + i, from,
              std::span<const double>(results_ + i * capacity_ + (from - first), end - from));
        }
      }
    }
  }

  // What a kernel works on: one or two rows, against blocks of columns.
  struct Strip {
    const double* rows;
    const double* rowNorms;
    const double* blocks;
    const double* columnNorms;
    std::size_t blockCount;
    std::size_t dimensions;
    const double* weights;
    double parameter;  // p, or the total weight
    double* results;
    std::size_t resultStride;
  };
  using Kernel = void (*)(const Strip&);

 private:
  void pack(std::size_t first, std::size_t end);
  void packRun(const Array& table, std::size_t first, std::size_t end, std::size_t block);
  void packBlock(const Array& table, std::span<const std::uint32_t> members, std::size_t block);
  void run(std::size_t row, std::size_t count, std::size_t firstBlock);

  const Metric& metric_;
  Array rows_;
  const Array& columns_;
  std::size_t rowCount_;
  std::size_t columnCount_;
  std::size_t capacity_;  // of packed columns
  std::size_t blockCount_ = 0;
  std::array<Kernel, 2> kernels_;  // for one row, and for two if there is one
  Strip fullStrip_;
  Array scratch_;
  double* results_;
  // A row's product with itself, for the metrics made of products; for angles, its root.
  double* rowNorms_;
  double* columnNorms_;
  double* blocks_;
};

}  // namespace numlane::spatial
