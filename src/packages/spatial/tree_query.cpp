// KDTree.query: the nearest neighbors, by a depth-first search that takes near boxes first.
#include <bit>
#include <cfloat>

#include "packages/spatial/batch.h"
#include "packages/spatial/candidate_buffer.h"
#include "packages/spatial/distance_evaluator.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

struct Options {
  double eps;
  double p;
  double upperBound;
};

// The requested ranks, counted from 0.
class Ranks {
 public:
  explicit Ranks(const Argument& k) {
    if (k.isAbsent()) fail(ErrorKind::Value, "k must be an integer or a list, but got null");
    if (k.is(Value::Kind::Number) || (k.is(Value::Kind::Array) && k.array().ndim() == 0)) {
      count = neighborCount = requirePositive(k.integer());
      return;
    }
    listed_ = k.integers();
    if (listed_.empty()) fail(ErrorKind::Value, "k must list at least one rank, but is empty");
    count = static_cast<std::int64_t>(listed_.size());
    for (const std::int64_t rank : listed_)
      neighborCount = std::max(neighborCount, requirePositive(rank));
  }

  [[nodiscard]] bool hasAxis() const { return count > 1 || !listed_.empty(); }
  std::int64_t operator[](std::size_t i) const {
    return listed_.empty() ? static_cast<std::int64_t>(i) : listed_[i] - 1;
  }

  std::int64_t count = 0;
  std::int64_t neighborCount = 0;  // the number of neighbors to find

 private:
  static std::int64_t requirePositive(std::int64_t k) {
    if (k < 1) fail(ErrorKind::Value, "k must be at least 1, but got {}", k);
    return k;
  }

  std::vector<std::int64_t> listed_;
};

// Neighbors are ranked by the distances that the caller sees, but filtered by their totals. Totals
// that differ slightly can finish as one distance, so each filter leaves a margin.
template <class DistanceEvaluator>
class Search {
 public:
  Search(const Tree& tree, DistanceEvaluator evaluator, const Options& options,
         NeighborList nearest)
      : tree_(tree),
        evaluator_(evaluator),
        nearest_(nearest),
        margin_(1 + 0x1p-40 * (std::isinf(options.p) ? 1 : std::min(options.p, 0x1p30))),
        epsFactor_(options.eps == 0 ? 1
                                    : std::max(1 / evaluator.toTotal(1 + options.eps), DBL_MIN)) {
    // The upper bound itself is excluded.
    const double total = options.upperBound > 0 ? evaluator.toTotal(options.upperBound) : 0;
    maxTotal_ = total == 0 ? -1 : std::bit_cast<double>(std::bit_cast<std::uint64_t>(total) - 1);
    isBoundTooSmall_ = options.upperBound > 0 && total < kMinAccurateTotal;
    isBoundInfinite_ = std::isinf(total);
  }

  const NeighborList& findNeighbors(const double* point) {
    evaluator_.point = point;
    nearest_.clear();
    hasUnderflow_ = isBoundTooSmall_;
    pointLimit_ = boxLimit_ = maxTotal_;
    tieThreshold_ = kInfinity;
    candidates_.reset(usesCandidateBuffer() ? nearest_.capacity() : 1);
    if (tree_.size() != 0) visit(tree_.height(), 0);
    flushCandidates();
    hasOverflow_ = isBoundInfinite_ && !nearest_.isFull();
    nearest_.finish();
    return nearest_;
  }

  // Whether overflow or underflow of a total may have changed the last result.
  [[nodiscard]] bool hasRangeError() const { return hasOverflow_ || hasUnderflow_; }

 private:
  using T = DistanceEvaluator::Item;

  [[nodiscard]] bool usesCandidateBuffer() const {
    return nearest_.capacity() <= CandidateBuffer::kMaxNeighbors;
  }

  [[gnu::noinline]] void flushCandidates() {
    candidates_.flushCandidates(pointLimit_, tree_.indices(), nearest_,
                                [&](double total) { return evaluator_.toDistance(total); });
  }

  void visit(std::size_t level, std::size_t node) {
    const Block totals = evaluator_.toBoxes(tree_.boxes<T>(level, node));
    alignas(16) double bounds[kBlock];
    storeBlock(totals, bounds);
    const std::uint32_t* lowestIndices = tree_.lowestIndices(level, node);
    unsigned activeLanes = tree_.childLanes(level, node);
    unsigned lane = std::countr_zero(lanesAtMost(totals, reduceMin(totals)));
    if (bounds[lane] > boxLimit_) return;
    for (;; lane = findNearestLane(activeLanes, bounds, lowestIndices)) {
      // Without this test, a query would visit every copy of a duplicated point.
      if (bounds[lane] < tieThreshold_ || precedesWorst(bounds[lane], lowestIndices[lane])) {
        if (level == 1) scan(node * kBlock + lane);
        else visit(level - 1, node * kBlock + lane);
      }
      activeLanes &= ~(1U << lane) & lanesAtMost(loadBlock(bounds), splat(boxLimit_));
      if (activeLanes == 0) return;
    }
  }

  // A total near 0 is accurate only if the point equals the query.
  [[gnu::noinline]] void checkUnderflow(const T* block, unsigned lane) {
    for (std::size_t axis = 0; axis < evaluator_.dimensions; ++axis)
      hasUnderflow_ |= block[axis * kBlock + lane] != evaluator_.point[axis];
  }

  bool precedesWorst(double bound, std::uint32_t index) {
    flushCandidates();
    return !nearest_.isFull() || Neighbor{evaluator_.toDistance(bound), index} < nearest_.worst();
  }

  // By the bound's leading bits and then by index, packed into one integer to avoid branches.
  static HWY_INLINE unsigned findNearestLane(unsigned activeLanes, const double* bounds,
                                             const std::uint32_t* lowestIndices) {
    std::uint64_t minimum = ~std::uint64_t{0};
    for (; activeLanes != 0; activeLanes &= activeLanes - 1) {
      const unsigned lane = std::countr_zero(activeLanes);
      const std::uint64_t leading = std::bit_cast<std::uint64_t>(bounds[lane]) >> 32U << 32U;
      minimum = std::min(minimum, leading | (lowestIndices[lane] & ~7U) | lane);
    }
    return minimum & 7U;
  }

  HWY_INLINE void scan(std::size_t leaf) {
    const std::size_t first = leaf * tree_.leafPoints();
    const std::size_t end = std::min(first + tree_.leafPoints(), tree_.size());
    for (std::size_t position = first; position < end; position += kBlock) {
      const Block totals = evaluator_.toPoints(tree_.block<T>(position));
      Pair limit = splat(pointLimit_);
      if (nearest_.capacity() == 1)
        limit = hn::Min(limit, reduceMin(totals) * splat(margin_) + splat(DBL_MIN));
      unsigned nearLanes = lanesAtMost(totals, limit) & tree_.pointLanes(position);
      if (nearLanes == 0) continue;
      alignas(16) double lanes[kBlock];
      storeBlock(totals, lanes);
      for (; nearLanes != 0; nearLanes &= nearLanes - 1) {
        const unsigned lane = std::countr_zero(nearLanes);
        if (lanes[lane] < kMinAccurateTotal) checkUnderflow(tree_.block<T>(position), lane);
        candidates_.add(lanes[lane], position + lane);
      }
      if (!usesCandidateBuffer() || !candidates_.hasCapacityForBlock()) flushCandidates();
      if (usesCandidateBuffer()) tightenLimits(candidates_.kthTotal());
      else if (nearest_.isFull()) tightenLimits(evaluator_.toTotal(nearest_.worst().distance));
    }
  }

  // `total` is that of the k-th neighbor so far, or infinity.
  HWY_INLINE void tightenLimits(double total) {
    const Pair widened = splat(total * margin_ + DBL_MIN);
    pointLimit_ = hn::GetLane(hn::Min(widened, splat(maxTotal_)));
    boxLimit_ = hn::GetLane(hn::Min(widened * splat(epsFactor_), splat(maxTotal_)));
    tieThreshold_ = total * (2 - margin_);
  }

  const Tree& tree_;
  DistanceEvaluator evaluator_;
  NeighborList nearest_;
  double margin_;
  double epsFactor_;  // the factor by which eps shrinks the search radius
  double maxTotal_;
  double pointLimit_ = 0;
  double boxLimit_ = 0;
  double tieThreshold_ = 0;
  bool isBoundTooSmall_;
  bool isBoundInfinite_;
  bool hasUnderflow_ = false;
  bool hasOverflow_ = false;
  CandidateBuffer candidates_;
};

void runQueries(const Tree& tree, const Queries& queries, const Ranks& ranks,
                const Options& options, double* distances, std::int64_t* indices) {
  const auto capacity =
      static_cast<std::size_t>(std::min<std::int64_t>(ranks.neighborCount, tree.header().points));
  std::array<Neighbor, NeighborList::kMaxSorted> inlineStorage;
  std::vector<Neighbor> heapStorage(capacity > inlineStorage.size() ? capacity : 0);
  const NeighborList empty(heapStorage.empty() ? inlineStorage.data() : heapStorage.data(),
                           capacity);
  const Batch batch(tree, queries);
  const auto count = static_cast<std::size_t>(ranks.count);
  const auto storeResult = [&](std::size_t i, const NeighborList& nearest) {
    const std::size_t first = batch.row(i) * count;
    for (std::size_t j = 0; j < count; ++j) {
      const Neighbor neighbor = nearest.getByRank(ranks[j], tree.size());
      distances[first + j] = neighbor.distance;
      indices[first + j] = neighbor.index;
    }
  };
  std::vector<std::size_t> retries;
  withEvaluator(tree, options.p, [&](auto evaluator) __attribute__((noinline)) {
    Search search(tree, evaluator, options, empty);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      storeResult(i, search.findNeighbors(batch.point(i)));
      if (search.hasRangeError()) retries.push_back(i);
    }
  });
  if (retries.empty() || options.p == 1 || std::isinf(options.p)) return;
  withNorm(tree, StableMinkowski{{}, options.p}, [&](auto evaluator) __attribute__((noinline)) {
    Search search(tree, evaluator, options, empty);
    for (const std::size_t i : retries) storeResult(i, search.findNeighbors(batch.point(i)));
  });
}

template <class Item>
Value makePair(const Item& distances, const Item& indices) {
  Value pair;
  pair.kind = Value::Kind::List;
  pair.items.reserve(2);
  pair.items.emplace_back(distances);
  pair.items.emplace_back(indices);
  return pair;
}

Value query(const Array& state, const Array& x, Argument k, double eps, double p, double upperBound,
            std::int64_t workers) {
  const Tree tree(state);
  Queries queries(x, tree.dimensions(), "x");
  const Ranks ranks(k);
  checkSearchOptions(p, eps, workers);
  const Options options{eps, p, upperBound};
  Dims& shape = queries.shape;
  if (ranks.hasAxis()) shape.push_back(ranks.count);
  if (shape.empty() && !InferenceScope::active()) {
    double distance = 0;
    std::int64_t index = 0;
    runQueries(tree, queries, ranks, options, &distance, &index);
    return makePair(distance, static_cast<double>(index));
  }
  const Array distances = Array::empty(shape, DType::Float64);
  const Array indices = Array::empty(shape, DType::Int64);
  if (!distances.isSpec()) {
    runQueries(tree, queries, ranks, options, distances.mutableData<double>(),
               indices.mutableData<std::int64_t>());
  }
  return makePair(distances, indices);
}

const Operator kQuery{
    "KDTree.query(self: KDTree, x, k: Integers=1, eps=0, p=2, distance_upper_bound=inf, workers=1)",
    query,
    {.doc = "The distances to the k nearest points, and their indices; a missing neighbor has "
            "distance Infinity and index n.",
     .returns = "x: Vector, -k => [number, number]; x: Vector, k: 1 => [number, number]; x: "
                "readonly Vector[] => [NDArray, NDArray]; [any, any]",
     .role = Role::Method}};

}  // namespace
}  // namespace numlane::spatial
