#include "packages/spatial/region.h"

#include <bit>
#include <numeric>

#include "packages/spatial/distance_evaluator.h"

namespace numlane::spatial {
namespace {

// A region gives one bit for each point that it holds, and for each box that it touches or covers.
template <class DistanceEvaluator>
struct Ball {
  using Item = DistanceEvaluator::Item;

  DistanceEvaluator evaluator;
  double limit;

  [[nodiscard]] HWY_INLINE unsigned containsPoints(const Item* block) const {
    return lanesAtMost(evaluator.toPoints(block), splat(limit));
  }
  [[nodiscard]] HWY_INLINE unsigned intersectsBoxes(const Item* boxes) const {
    return lanesAtMost(evaluator.toBoxes(boxes), splat(limit));
  }
  [[nodiscard]] HWY_INLINE unsigned containsBoxes(const Item* boxes) const {
    return lanesAtMost(evaluator.toFarCorners(boxes), splat(limit));
  }
};

template <class T>
struct Box {
  using Item = T;

  const double* lowest;
  const double* highest;
  std::size_t dimensions;

  [[nodiscard]] unsigned containsPoints(const T* block) const {
    return between(block, block, kBlock);
  }
  [[nodiscard]] unsigned intersectsBoxes(const T* boxes) const {
    return between(boxes + kBlock, boxes, 2 * kBlock);
  }
  [[nodiscard]] unsigned containsBoxes(const T* boxes) const {
    return between(boxes, boxes + kBlock, 2 * kBlock);
  }

 private:
  // The lanes in which `above` is at least `lowest`, and `below` at most `highest`, on every axis.
  HWY_INLINE unsigned between(const T* above, const T* below, std::size_t step) const {
    Block excess = makeBlock([](std::size_t) { return splat(0); });
    for (std::size_t axis = 0; axis < dimensions; ++axis, above += step, below += step) {
      const Pair low = splat(lowest[axis]);
      const Pair high = splat(highest[axis]);
      unrolled<kPairs>([&](std::size_t i) {
        excess[i] = hn::Max(excess[i],
                            hn::Max(low - loadPair(above + 2 * i), loadPair(below + 2 * i) - high));
      });
    }
    return lanesAtMost(excess, splat(0));
  }
};

constexpr std::size_t kMaxRanked = 96;

// The rank of an index is the number of those below it, which takes no branch to count.
void sortByRank(std::uint32_t* indices, std::size_t count) {
  const Tag<std::int32_t> d;
  alignas(16) std::int32_t keys[kMaxRanked];
  for (std::size_t i = 0; i < count; i += 4)
    store(bitCast<std::int32_t>(load(indices + i)), keys + i);
  for (std::size_t first = 0; first < count; first += kBlock) {
    const auto front = load(keys + first);
    const auto back = first + 4 < count ? load(keys + first + 4) : front;
    auto frontRanks = hn::Zero(d);
    auto backRanks = hn::Zero(d);
    for (std::size_t i = 0; i < count; ++i) {
      const auto key = hn::Set(d, keys[i]);
      frontRanks = frontRanks - hn::VecFromMask(d, key < front);
      backRanks = backRanks - hn::VecFromMask(d, key < back);
    }
    alignas(16) std::int32_t ranks[kBlock];
    store(frontRanks, ranks);
    store(backRanks, ranks + 4);
    for (std::size_t lane = 0; lane < std::min(kBlock, count - first); ++lane)
      indices[ranks[lane]] = static_cast<std::uint32_t>(keys[first + lane]);
  }
}

void sortByDigit(const std::uint32_t* from, std::uint32_t* to, std::size_t count, unsigned shift) {
  std::array<std::uint32_t, 256> starts{};
  for (std::size_t i = 0; i < count; ++i) ++starts[from[i] >> shift & 255U];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::size_t i = 0; i < count; ++i) to[starts[from[i] >> shift & 255U]++] = from[i];
}

}  // namespace

RegionSearch::RegionSearch(const Tree& tree, double p) : tree_(tree), p_(p) {
  matches_.reserve(32);
}

[[gnu::always_inline]] inline void RegionSearch::add(Match match, std::size_t points) {
  matches_.push_back(match);
  count_ += points;
}

template <class Region>
void RegionSearch::visit(const Region& region, std::size_t level, std::size_t node) {
  using T = Region::Item;
  const T* boxes = tree_.boxes<T>(level, node);
  unsigned activeLanes = region.intersectsBoxes(boxes) & tree_.childLanes(level, node);
  // A region that touches only one or two boxes seldom covers one.
  const unsigned covered = std::popcount(activeLanes) > 2 ? region.containsBoxes(boxes) : 0;
  for (; activeLanes != 0; activeLanes &= activeLanes - 1) {
    const unsigned lane = std::countr_zero(activeLanes);
    const std::size_t child = node * kBlock + lane;
    const bool isCovered = (covered >> lane & 1U) != 0;
    if (level > 1 && !isCovered) {
      visit(region, level - 1, child);
      continue;
    }
    const auto [first, end] = tree_.getSpan(level - 1, child);
    if (isCovered) {
      add({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end), 0}, end - first);
      continue;
    }
    for (std::size_t position = first; position < end; position += kBlock) {
      const unsigned lanes =
          region.containsPoints(tree_.block<T>(position)) & tree_.pointLanes(position);
      if (lanes != 0) add({static_cast<std::uint32_t>(position), 0, lanes}, std::popcount(lanes));
    }
  }
}

template <class Region>
void RegionSearch::find(const Region& region) {
  matches_.clear();
  count_ = 0;
  if (tree_.size() != 0) visit(region, tree_.height(), 0);
}

void RegionSearch::findInBall(const double* center, double radius) {
  const auto search = [&](auto evaluator, double limit) {
    evaluator.point = center;
    find(Ball<decltype(evaluator)>{evaluator, limit});
  };
  bool isInRange = true;
  // A ball of radius 0 is the same for every p, and Chebyshev has no powers to underflow.
  withEvaluator(tree_, radius == 0 ? HUGE_VAL : p_, [&](auto evaluator) {
    const double limit = radius >= 0 ? evaluator.toTotal(radius) : -1;
    isInRange = !(radius > 0) || std::isinf(radius) || std::isinf(p_) ||
                (limit >= kMinAccurateTotal && limit < HUGE_VAL);
    if (isInRange) search(evaluator, limit);
  });
  if (!isInRange)
    withNorm(tree_, ScaledMinkowski{{p_}, radius}, [&](auto evaluator) { search(evaluator, 1); });
}

void RegionSearch::findInBox(const double* lowest, const double* highest) {
  if (tree_.dtype() == DType::Float32) find(Box<float>{lowest, highest, tree_.dimensions()});
  else find(Box<double>{lowest, highest, tree_.dimensions()});
}

void RegionSearch::writeIndices(std::uint32_t* indices) const {
  const std::uint32_t* treeIndices = tree_.indices();
  for (const auto [first, end, lanes] : matches_) {
    if (lanes == 0) {
      for (std::size_t i = 0; i < end - first; i += 4)
        store(load(treeIndices + first + i), indices + i);
      indices += end - first;
      continue;
    }
    unrolled<kBlock>([&](std::size_t lane) {
      *indices = treeIndices[first + lane];
      indices += lanes >> lane & 1U;
    });
  }
}

double RegionSearch::weight(const std::vector<double>& sums) const {
  const std::size_t leaves = sums.size() / 2;
  double total = 0;
  for (const auto [first, end, lanes] : matches_) {
    for (unsigned left = lanes; left != 0; left &= left - 1)
      total += sums[leaves + first + std::countr_zero(left)];
    for (std::size_t low = leaves + first, high = leaves + end; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) total += sums[low++];
      if (high % 2 == 1) total += sums[--high];
    }
  }
  return total;
}

void sortIndices(std::uint32_t* indices, std::size_t count, std::size_t limit,
                 std::vector<std::uint32_t>& scratch) {
  if (count <= kMaxRanked) return sortByRank(indices, count);
  if (scratch.size() < count) scratch.resize(count);
  std::uint32_t* from = indices;
  std::uint32_t* to = scratch.data();
  for (unsigned shift = 0; shift < 32 && (limit - 1) >> shift != 0; shift += 8) {
    sortByDigit(from, to, count, shift);
    std::swap(from, to);
  }
  if (from != indices) std::copy_n(from, count, indices);
}

}  // namespace numlane::spatial
