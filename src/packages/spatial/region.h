#pragma once

#include <vector>

#include "packages/spatial/tree.h"

namespace numlane::spatial {

// Finds the points of a tree that lie in a ball or a box. Whole subtrees are taken at once, so
// counting costs only as much as the region's boundary.
class RegionSearch {
 public:
  RegionSearch(const Tree& tree, double p);

  // Each replaces what was found before. Both regions include their boundaries.
  void findInBall(const double* center, double radius);
  void findInBox(const double* lowest, const double* highest);

  [[nodiscard]] std::size_t count() const { return count_; }
  // Writes `count()` indices, and may overwrite kBlock elements beyond them.
  void writeIndices(std::uint32_t* indices) const;
  // `sums` is a segment tree of the weights in the tree's order: item i is the sum of 2i and 2i
  // + 1.
  [[nodiscard]] double weight(const std::vector<double>& sums) const;

 private:
  // Either the points of a block that `lanes` picks, or, if that is 0, a whole span.
  struct Match {
    std::uint32_t first;
    std::uint32_t end;
    unsigned lanes;
  };

  template <class Region>
  void find(const Region& region);
  template <class Region>
  void visit(const Region& region, std::size_t level, std::size_t node);
  void add(Match match, std::size_t points);

  const Tree& tree_;
  double p_;
  std::vector<Match> matches_;
  std::size_t count_ = 0;
};

// Sorts distinct indices below `limit`. It may read kBlock elements beyond them.
void sortIndices(std::uint32_t* indices, std::size_t count, std::size_t limit,
                 std::vector<std::uint32_t>& scratch);

}  // namespace numlane::spatial
