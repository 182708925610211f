#include "packages/spatial/batch.h"

#include <bit>
#include <numeric>

#include "core/error.h"
#include "packages/spatial/distance_evaluator.h"

namespace numlane::spatial {
namespace {

constexpr std::size_t kMinQueries = 256;
constexpr std::size_t kMinTreeBytes = 1 << 20;
// The nodes above this many cells fit in the cache, and so do the points of one.
constexpr std::size_t kMaxCells = 8192;

// Follows the nearest child from the root to a level. Going level by level lets the descents of
// several queries overlap.
template <class DistanceEvaluator>
void findCells(const Tree& tree, DistanceEvaluator evaluator, const double* points,
               std::size_t lastLevel, std::span<std::uint32_t> cells) {
  constexpr std::size_t kGroup = 64;
  for (std::size_t first = 0; first < cells.size(); first += kGroup) {
    for (std::size_t level = tree.height(); level > lastLevel; --level) {
      for (std::size_t i = first; i < std::min(first + kGroup, cells.size()); ++i) {
        evaluator.point = points + i * tree.dimensions();
        const Block bounds =
            evaluator.toBoxes(tree.boxes<typename DistanceEvaluator::Item>(level, cells[i]));
        cells[i] = cells[i] * kBlock + std::countr_zero(lanesAtMost(bounds, reduceMin(bounds)));
      }
    }
  }
}

}  // namespace

void checkSearchOptions(double p, double eps, std::int64_t workers) {
  if (!(p >= 1)) fail(ErrorKind::Value, "p must be at least 1, but got {}", p);
  if (!(eps >= 0)) fail(ErrorKind::Value, "eps must be at least 0, but got {}", eps);
  if (workers < 1 && workers != -1)
    fail(ErrorKind::Value, "workers must be -1 or positive, but got {}", workers);
}

Batch::Batch(const Tree& tree, const Queries& queries)
    : size_(queries.count), dimensions_(tree.dimensions()), points_(queries.rows) {
  if (size_ >= kMinQueries && tree.header().getSerializedBytes() >= std::int64_t{kMinTreeBytes})
    reorder(tree);
}

void Batch::reorder(const Tree& tree) {
  std::size_t level = 0;
  while (tree.getNodeCount(level) > std::min(kMaxCells, size_)) ++level;
  std::vector<std::uint32_t> cells(size_);
  const auto find = [&](auto evaluator) { findCells(tree, evaluator, points_, level, cells); };
  if (tree.dtype() == DType::Float32) withEuclideanEvaluator<float>(dimensions_, find);
  else withEuclideanEvaluator<double>(dimensions_, find);

  std::vector<std::uint32_t> starts(tree.getNodeCount(level) + 1);
  for (const std::uint32_t cell : cells) ++starts[cell + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  order_.resize(size_);
  const auto length = static_cast<std::int64_t>(size_ * std::uint64_t{dimensions_});
  auto* sorted = reordered_.emplace(Array::empty({length}, DType::Float64)).mutableData<double>();
  for (std::size_t row = 0; row < size_; ++row) {
    const std::size_t slot = starts[cells[row]]++;
    order_[slot] = static_cast<std::uint32_t>(row);
    for (std::size_t axis = 0; axis < dimensions_; ++axis)
      sorted[slot * dimensions_ + axis] = points_[row * dimensions_ + axis];
  }
  points_ = sorted;
}

}  // namespace numlane::spatial
