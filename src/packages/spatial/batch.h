#pragma once

#include <vector>

#include "packages/spatial/tree.h"

// What the tree's queries have in common.
namespace numlane::spatial {

void checkSearchOptions(double p, double eps = 0, std::int64_t workers = 1);

// A batch of queries, in an order that keeps the tree's nodes in the cache when the batch and the
// tree are large.
class Batch {
 public:
  Batch(const Tree& tree, const Queries& queries);

  [[nodiscard]] std::size_t size() const { return size_; }
  // The row in the caller's batch of the query that is answered i-th, and its coordinates.
  [[nodiscard]] std::size_t row(std::size_t i) const { return order_.empty() ? i : order_[i]; }
  [[nodiscard]] const double* point(std::size_t i) const { return points_ + i * dimensions_; }

 private:
  void reorder(const Tree& tree);

  std::size_t size_;
  std::size_t dimensions_;
  const double* points_;
  std::vector<std::uint32_t> order_;
  std::optional<Array> reordered_;
};

}  // namespace numlane::spatial
