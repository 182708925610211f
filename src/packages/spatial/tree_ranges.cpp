// The tree's queries for everything within a distance, or within a box.
#include <cmath>

#include "core/views.h"
#include "iter/convert.h"
#include "kernels/bytes.h"
#include "packages/spatial/batch.h"
#include "packages/spatial/region.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

// One list of indices for each query of a batch, encoded for
// js/src/packages/spatial/index-lists.ts: the number of batch axes, their lengths, where each list
// starts and ends, and the indices.
class IndexLists {
 public:
  IndexLists(const Tree& tree, const Dims& shape)
      : points_(tree.size()),
        bounds_(1 + static_cast<std::size_t>(shape.size())),
        used_(bounds_ + 2 * static_cast<std::size_t>(shape.product())),
        encoded_(Array::empty({static_cast<std::int64_t>(bounds_) + 2 * shape.product() + 48},
                              DType::UInt32)),
        words_(encoded_.mutableData<std::uint32_t>()) {
    words_[0] = shape.size();
    std::ranges::copy(shape, words_ + 1);
  }

  // Keeps only the indices from `minIndex` up.
  void set(std::size_t row, const RegionSearch& found, bool sorted, std::size_t minIndex = 0) {
    reserveWords(found.count() + kBlock);
    std::uint32_t* list = words_ + used_;
    found.writeIndices(list);
    std::size_t count = found.count();
    if (minIndex != 0)
      count =
          std::remove_if(list, list + count, [&](auto index) { return index < minIndex; }) - list;
    if (sorted) sortIndices(list, count, points_, scratch_);
    words_[bounds_ + 2 * row] = static_cast<std::uint32_t>(used_);
    used_ += count;
    words_[bounds_ + 2 * row + 1] = static_cast<std::uint32_t>(used_);
  }

  std::span<const std::uint32_t> operator[](std::size_t row) const {
    return {words_ + words_[bounds_ + 2 * row], words_ + words_[bounds_ + 2 * row + 1]};
  }
  [[nodiscard]] const Array& encoded() const { return encoded_; }

 private:
  void reserveWords(std::size_t words) {
    const auto requiredWords = static_cast<std::int64_t>(used_) + static_cast<std::int64_t>(words);
    if (requiredWords <= encoded_.shape(0)) return;
    const Array larger =
        Array::empty({std::max(requiredWords, 2 * encoded_.shape(0))}, DType::UInt32);
    copyBytes(larger.mutableData(), encoded_.data(), 4 * used_);
    encoded_ = larger;
    words_ = encoded_.mutableData<std::uint32_t>();
  }

  std::size_t points_;
  std::size_t bounds_;
  std::size_t used_;
  Array encoded_;
  std::uint32_t* words_;
  std::vector<std::uint32_t> scratch_;
};

Array toFloat64(const Array& array, std::string_view name) {
  requireReal(array, name);
  return convert(array, DType::Float64, Order::C);
}

Value queryBallPoint(const Array& state, const Array& x, Argument r, double p, double eps,
                     std::int64_t workers, std::optional<bool> returnSorted, bool returnLength) {
  const Tree tree(state);
  const Queries queries(x, tree.dimensions(), "x");
  checkSearchOptions(p, eps, workers);
  std::optional<Array> radii;
  if (!r.is(Value::Kind::Number))
    radii.emplace(toFloat64(broadcastTo(r.array(), queries.shape), "r"));
  const auto forEachBall = [&](auto use) {
    const double* each = radii ? radii->data<double>() : nullptr;
    const Batch batch(tree, queries);
    RegionSearch search(tree, p);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      search.findInBall(batch.point(i), each != nullptr ? each[batch.row(i)] : r.value.number);
      use(batch.row(i), search);
    }
  };
  if (returnLength) {
    const Array lengths = Array::empty(queries.shape, DType::Int64);
    if (lengths.isSpec()) return lengths;
    auto* counts = lengths.mutableData<std::int64_t>();
    forEachBall([&](std::size_t row, const RegionSearch& found) {
      counts[row] = static_cast<std::int64_t>(found.count());
    });
    return scalarIfZeroDim(lengths);
  }
  IndexLists lists(tree, queries.shape);
  forEachBall([&](std::size_t row, const RegionSearch& found) {
    lists.set(row, found, returnSorted.value_or(true));
  });
  return lists.encoded();
}

Array queryBox(const Array& state, const Array& lowest, const Array& highest) {
  const Tree tree(state);
  const std::size_t dimensions = tree.dimensions();
  const Queries lows(lowest, dimensions, "lowest", true);
  const Queries highs(highest, dimensions, "highest", true);
  if (lows.shape != highs.shape) {
    Dims shape = lowest.shape();
    broadcastInto(shape, highest.shape());
    return queryBox(state, broadcastTo(lowest, shape), broadcastTo(highest, shape));
  }
  IndexLists lists(tree, lows.shape);
  for (std::size_t i = 0; i < lows.count * dimensions; ++i) {
    if (!(lows.rows[i] <= highs.rows[i])) {
      fail(ErrorKind::Value, "lowest must be at most highest, but got {} and {}", lows.rows[i],
           highs.rows[i]);
    }
  }
  RegionSearch search(tree, 2);
  for (std::size_t row = 0; row < lows.count; ++row) {
    search.findInBox(lows.rows + row * dimensions, highs.rows + row * dimensions);
    lists.set(row, search, true);
  }
  return lists.encoded();
}

void requireSameDimensions(const Tree& tree, const Tree& other) {
  if (tree.dimensions() != other.dimensions()) {
    fail(ErrorKind::Value, "other must have the dimension m of this tree, {}, but has {}",
         tree.header().dimensions, other.header().dimensions);
  }
}

// In the tree's own order, in which consecutive searches visit the same nodes.
template <class Use>
void forEachPoint(const Tree& tree, Use use) {
  std::vector<double> point(tree.size() == 0 ? 0 : tree.dimensions());
  for (std::size_t position = 0; position < tree.size(); ++position) {
    tree.readPoint(position, point.data());
    use(tree.indices()[position], point.data());
  }
}

IndexLists findBallNeighbors(const Tree& tree, const Tree& other, double r, double p,
                             bool isUpperTriangle) {
  IndexLists lists(other, {tree.header().points});
  RegionSearch search(other, p);
  forEachPoint(tree, [&](std::size_t index, const double* point) {
    search.findInBall(point, r);
    lists.set(index, search, true, isUpperTriangle ? index + 1 : 0);
  });
  return lists;
}

Array queryBallTree(const Array& state, const Array& otherState, double r, double p, double eps) {
  const Tree tree(state);
  const Tree other(otherState);
  requireSameDimensions(tree, other);
  checkSearchOptions(p, eps);
  return findBallNeighbors(tree, other, r, p, false).encoded();
}

// Also returns whether JS must convert the pairs to lists.
Value queryPairs(const Array& state, double r, double p, double eps, std::string_view outputType) {
  const Tree tree(state);
  checkSearchOptions(p, eps);
  if (outputType != "set" && outputType != "ndarray")
    fail(ErrorKind::Value, "output_type must be 'set' or 'ndarray', but got '{}'", outputType);
  const IndexLists lists = findBallNeighbors(tree, tree, r, p, true);
  std::int64_t count = 0;
  for (std::size_t i = 0; i < tree.size(); ++i) count += std::ssize(lists[i]);
  const Array pairs = Array::empty({count, 2}, DType::Int64);
  auto* next = pairs.mutableData<std::int64_t>();
  for (std::size_t i = 0; i < tree.size(); ++i) {
    for (const std::uint32_t j : lists[i]) {
      *next++ = static_cast<std::int64_t>(i);
      *next++ = j;
    }
  }
  return std::vector<Value>{pairs, outputType == "set"};
}

using Weights = std::array<std::optional<Array>, 2>;

// A pair has the weights of each tree, or null. One array serves a tree that is counted with
// itself.
Weights readWeights(const Argument& weights, bool isOneTree) {
  if (weights.isAbsent()) return {};
  std::vector<Value>& items = weights.value.items;
  if (weights.is(Value::Kind::List) && items.size() == 2 && items[0].kind != Value::Kind::Number) {
    Weights pair;
    for (std::size_t i = 0; i < 2; ++i) {
      if (!items[i].isAbsent()) pair[i] = Argument{items[i], weights.name}.array();
    }
    return pair;
  }
  const Array& given = weights.array();
  if (given.ndim() == 2 && given.shape(0) == 2)
    return {pickAxis(given, 0, 0), pickAxis(given, 0, 1)};
  if (!isOneTree)
    fail(ErrorKind::Value,
         "weights must be a pair for two different trees, but is one array of shape {}",
         given.shape());
  return {given, given};
}

Array getTreeWeights(const Tree& tree, const std::optional<Array>& weights) {
  const Dims shape{tree.header().points};
  if (!weights) return filled(shape, DType::Float64, 1);
  if (weights->shape() != shape)
    fail(ErrorKind::Value, "weights must have shape {}, but have shape {}", shape,
         weights->shape());
  return toFloat64(*weights, "weights");
}

// See RegionSearch::weight.
std::vector<double> buildSegmentTree(const Tree& tree, const double* weights) {
  const std::size_t size = tree.size();
  std::vector<double> sums(2 * size);
  for (std::size_t i = 0; i < size; ++i) sums[size + i] = weights[tree.indices()[i]];
  for (std::size_t i = size; i-- > 1;) sums[i] = sums[2 * i] + sums[2 * i + 1];
  return sums;
}

// `measure(index, found)` is what one point of `tree` adds to the total of one radius.
template <class Total, class Measure>
Array accumulateByRadius(const Tree& tree, RegionSearch& search, const Array& radii,
                         bool cumulative, Measure measure) {
  Array result = filled(radii.shape(), dtypeOf<Total>(), 0);
  auto* totals = result.mutableData<Total>();
  const std::span each(radii.data<double>(), static_cast<std::size_t>(radii.size()));
  forEachPoint(tree, [&](std::size_t index, const double* point) {
    std::size_t countBefore = 0;
    Total before = 0;
    for (std::size_t i = 0; i < each.size(); ++i) {
      search.findInBall(point, each[i]);
      if (search.count() == countBefore) continue;  // so that an empty bin is exactly 0
      const Total within = measure(index, search);
      totals[i] += within - before;
      if (cumulative) continue;
      countBefore = search.count();
      before = within;
    }
  });
  return result;
}

Value countNeighbors(const Array& state, const Array& otherState, const Array& r, double p,
                     Argument weights, bool cumulative) {
  const Tree tree(state);
  const Tree other(otherState);
  requireSameDimensions(tree, other);
  checkSearchOptions(p);
  if (r.ndim() > 1)
    fail(ErrorKind::Value, "r must be a number or 1-d, but has shape {}", r.shape());
  const Array radii = toFloat64(r, "r");
  const auto* each = radii.data<double>();
  for (std::int64_t i = 1; !cumulative && i < radii.size(); ++i) {
    if (!(each[i - 1] <= each[i])) {
      fail(ErrorKind::Value, "r must not decrease unless cumulative, but goes from {} to {}",
           each[i - 1], each[i]);
    }
  }
  const Weights given = readWeights(weights, sameElements(state, otherState));
  RegionSearch search(other, p);
  if (!given[0] && !given[1]) {
    return scalarIfZeroDim(accumulateByRadius<std::int64_t>(
        tree, search, radii, cumulative, [](std::size_t, const RegionSearch& found) {
          return static_cast<std::int64_t>(found.count());
        }));
  }
  const Array ownWeights = getTreeWeights(tree, given[0]);
  const std::vector<double> sums =
      buildSegmentTree(other, getTreeWeights(other, given[1]).data<double>());
  return scalarIfZeroDim(accumulateByRadius<double>(
      tree, search, radii, cumulative, [&](std::size_t index, const RegionSearch& found) {
        return ownWeights.data<double>()[index] * found.weight(sums);
      }));
}

const Operator kBallPoint{
    "KDTree.query_ball_point(self: KDTree, x, r, p=2, eps=0, workers=1, return_sorted=None, "
    "return_length=False)",
    queryBallPoint,
    {.doc = "The sorted indices of the points within r of each query, or how many they are.",
     .returns = "x: Vector, r: number, -return_length => number[]; x: readonly Vector[], "
                "-return_length => number[][]; any",
     .role = Role::Method,
     .script = "packages/spatial/index-lists"}};
const Operator kBox{"KDTree.query_box(self: KDTree, lowest, highest)",
                    queryBox,
                    {.doc = "The sorted indices of the points in each box, sides included.",
                     .returns = "lowest: Vector, highest: Vector => number[]; any",
                     .role = Role::Method,
                     .script = "packages/spatial/index-lists"}};
const Operator kBallTree{
    "KDTree.query_ball_tree(self: KDTree, other: KDTree, r, p=2, eps=0)",
    queryBallTree,
    {.doc = "For each point of this tree, the sorted indices of the other tree's points within r.",
     .returns = "number[][]",
     .role = Role::Method,
     .script = "packages/spatial/index-lists"}};
const Operator kPairsWithin{
    "KDTree.query_pairs(self: KDTree, r, p=2, eps=0, output_type: 'set' | 'ndarray'='set')",
    queryPairs,
    {.doc = "The pairs [i, j] of points within r of each other, with i < j, in ascending order.",
     .returns = "output_type: 'ndarray' => NDArray; [number, number][]",
     .role = Role::Method,
     .script = "packages/spatial/pairs"}};
const Operator kCount{
    "KDTree.count_neighbors(self: KDTree, other: KDTree, r, p=2, weights: TreeWeights=None, "
    "cumulative=True)",
    countNeighbors,
    {.doc = "How many pairs, of a point from each tree, are within each r.",
     .returns = "r: number => number; NDArray",
     .role = Role::Method}};

}  // namespace
}  // namespace numlane::spatial
